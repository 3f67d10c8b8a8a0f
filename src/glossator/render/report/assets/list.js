/* The panel's list. Only the lines in view are made, so it may be of any length. */
const LINE_REMS = 3; // as in panel.css
const SPARE_LINES = 10;
const lineHeight = () => LINE_REMS * parseFloat(getComputedStyle(page).fontSize);

function listLine(item, row) {
  const { detail } = item.card.dataset;
  const { verdict, tone } = decisionBadge(item) ?? item.card.dataset;
  const where = page.classList.contains("many") && documentName(item.article);
  const details = [detail ?? contextOf(item), where].filter(Boolean).map((text) => make("bdi", {}, text));
  const line = make(
    "div",
    { id: `line-${row}`, role: "option", ariaSelected: item === chosen, ariaPosInSet: row + 1, ariaSetSize: listed.length },
    make("span", { className: "name" }, ...headingNow(item).childNodes),
    make("span", { className: `badge ${tone}` }, verdict),
    make("span", { className: "detail" }, ...details.flatMap((part, number) => (number ? [" · ", part] : part))),
  );
  line.style.setProperty("--row", row);
  return line;
}

function drawList() {
  const list = byId("list");
  list.hidden = !listed.length;
  byId("empty").hidden = !list.hidden;
  list.style.setProperty("--count", listed.length);
  const first = Math.max(0, Math.floor(list.scrollTop / lineHeight()) - SPARE_LINES);
  const end = first + Math.ceil(list.clientHeight / lineHeight()) + 2 * SPARE_LINES;
  list.replaceChildren(...listed.slice(first, end).map((item, number) => listLine(item, first + number)));
  const selected = list.querySelector("[aria-selected=true]");
  if (selected) list.setAttribute("aria-activedescendant", selected.id);
  else list.removeAttribute("aria-activedescendant");
}

function showChosenInList() {
  const list = byId("list");
  const row = listed.indexOf(chosen);
  byId("position").textContent = row < 0 ? "" : `${grouped(row + 1)} of ${grouped(listed.length)}`;
  drawList(); // gives the list its height, so that it can scroll
  const top = Math.max(row, 0) * lineHeight();
  // The next line shows too, where there is room.
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 2 * lineHeight() - list.clientHeight));
  drawList();
}

function startList() {
  const list = byId("list");
  list.className = "glossator-list";
  list.addEventListener("scroll", drawList);
  new ResizeObserver(drawList).observe(list);
  list.addEventListener("click", ({ target }) => {
    const line = target.closest("[role=option]");
    if (!line) return;
    go(listed[line.ariaPosInSet - 1]);
    if (isPhone()) showListOnPhone(false);
  });
}
