/* Which items the list holds: their kind, a filter, a search and an order. */
const KINDS = { table: "Tables", word: "Words", link: "Links" };
const FILTERS = {
  table: { explained: "Explained", unexplained: "No passage" },
  word: { sure: "Sure", unsure: "Unsure", article: "With article", open: "To review", accepted: "Accepted", rejected: "Rejected" },
  link: { better: "Better target", weak: "Weak", supported: "Supported", unknown: "Not in the index" },
};
let listedKind = null;
let listed = [];

const picked = (group) => byId(group).querySelector(":checked").value;
const passes = (item, filter) => filter === "all" || item.tags.includes(filter) || item.state === filter;

function chip(group, value, name, count) {
  const input = make("input", { type: "radio", name: group, value });
  return make("label", {}, input, `${name} `, make("b", {}, grouped(count)));
}

function searched() {
  const words = simplified(byId("search").value).split(/\s+/).filter(Boolean);
  return items[listedKind].filter((item) => matches(item, words));
}

function countFilters() {
  const found = searched();
  for (const input of all(byId("filters"), "input")) {
    const count = found.filter((item) => passes(item, input.value)).length;
    input.parentNode.lastChild.textContent = grouped(count);
    input.parentNode.hidden = !count && !input.checked;
  }
}

function refilter() {
  const filter = picked("filters");
  listed = searched().filter((item) => passes(item, filter));
  if (byId("ranked").checked) listed.sort((one, other) => one.rank - other.rank);
  const kept = new Set(listed);
  for (const item of itemAt.values()) {
    const isFiltered = item.kind === listedKind && !kept.has(item);
    if (item.kind === "table" || !item.place || isFiltered === item.place.matches(".filtered")) continue;
    item.place.classList.toggle("filtered");
    item.place.tabIndex = isFiltered ? -1 : 0;
  }
  countFilters();
}

/* Lists every item of a kind. */
function listKind(kind) {
  const filters = Object.entries({ all: "All", ...FILTERS[kind] });
  byId("filters").replaceChildren(...filters.map(([value, name]) => chip("filter", value, name, 0)));
  byId("filters").querySelector("input").checked = true;
  byId("kinds").querySelector(`[value=${kind}]`).checked = true;
  byId("search").value = "";
  byId("search").placeholder = kind === "table" ? "Search names and cells" : `Search ${kind}s`;
  if (kind !== listedKind) byId("ranked").checked = kind === "link";
  byId("saving").hidden = kind !== "word";
  byId("list").style.setProperty("--most", items[kind].length);
  listedKind = kind;
  refilter();
}

function showListOnPhone(isShown) {
  const hadFocus = byId("finder").contains(document.activeElement);
  byId("panel").classList.toggle("listing", isShown);
  byId("show-list").ariaExpanded = isShown;
  if (hadFocus && !isShown) byId("card").focus();
  showChosenInList();
}

function startFinder() {
  const kinds = Object.keys(KINDS).filter((kind) => items[kind].length);
  byId("kinds").append(...kinds.map((kind) => chip("kind", kind, KINDS[kind], items[kind].length)));
  listKind(kinds[0]);
  byId("kinds").addEventListener("input", () => {
    listKind(picked("kinds"));
    go(listed[0]);
  });
  byId("finder").addEventListener("input", ({ target }) => {
    refilter();
    if (listed.includes(chosen) && target.id !== "ranked") showChosenInList();
    else go(listed[0]);
    announce(`${counted(listed.length, listedKind)} listed`);
  });
  byId("search").addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key) || !listed.length) return;
    event.preventDefault();
    byId("list").focus();
    go(chosen);
  });
  byId("show-list").addEventListener("click", () => showListOnPhone(!byId("panel").matches(".listing")));
}
