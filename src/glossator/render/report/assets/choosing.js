/* The chosen item: its card, its place in the text and its address, by pointer and by keyboard. */
const ADDRESS_DELAY = 100; // ms; browsers refuse to change the address as fast as a key repeats
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const LIST_STEPS = { ...STEPS, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };
let chosen = null;
let addressTimer = null;

function showCard() {
  if (!chosen) return byId("card").replaceChildren();
  const card = chosen.card.cloneNode(true);
  card.removeAttribute("id");
  card.querySelector(".heading a").replaceWith(Object.assign(headingNow(chosen), { title: "Show in the text" }));
  for (const score of all(card, ".score")) {
    const ariaLabel = `${score.textContent}: show this passage in the text`;
    score.replaceWith(make("button", { className: "score", type: "button", ariaLabel }, score.textContent));
  }
  card.querySelector(".legend")?.setAttribute("open", "");
  byId("card").replaceChildren(card);
  byId("card").scrollTop = 0;
}

/* Takes null when nothing is listed. */
function choose(item = null) {
  if (item && !listed.includes(item)) listKind(item.kind);
  chosen?.place?.removeAttribute("aria-current");
  chosen = item;
  chosen?.place?.setAttribute("aria-current", "true");
  showCard();
  light(item);
  showReview();
  showChosenInList();
}

function setAddress(address) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${address}`), ADDRESS_DELAY);
}

/* Chooses an item, and brings its place into view. */
function go(item) {
  choose(item);
  if (!item) return;
  reveal(item.place ?? item.article.firstElementChild);
  setAddress(item.address);
  showDocument(item.article);
}

function focusPlace(item) {
  (item.place?.querySelector("figcaption a") ?? item.place ?? byId("card")).focus({ preventScroll: true });
}

/* The focus follows if it is in the text. */
function step(distance) {
  const row = Math.min(Math.max(listed.indexOf(chosen) + distance, 0), listed.length - 1);
  if (row < 0) return;
  const focus = document.activeElement;
  go(listed[row]);
  if (focus.closest("main") || !focus.isConnected) focusPlace(chosen);
}

function fold(isFolded) {
  page.classList.toggle("folded", isFolded);
  byId("fold").textContent = isFolded ? "Show" : "Hide";
}

function followAddress() {
  const address = addressIn(location.hash);
  const item = itemAt.get(address);
  if (!item) return;
  history.scrollRestoration = "manual";
  if (item.kind !== "table") fold(false);
  go(item);
  focusPlace(item);
}

function onTextClick(event) {
  const item = itemAround(event.target);
  if (!item) return;
  const isOnLink = event.target.closest("a");
  if (isOnLink) {
    event.preventDefault();
    focusPlace(item);
    if (isPhone()) showListOnPhone(false);
    fold(false);
  }
  if (item !== chosen) choose(item);
  setAddress(item.address);
  if (isOnLink) reveal(item.place);
}

function onTextFocus({ target }) {
  // A press of the pointer must not move the text before its release.
  if (!target.matches(":focus-visible")) return;
  const item = itemAround(target);
  if (item && item !== chosen) {
    choose(item);
    setAddress(item.address);
  }
  reveal(target.matches("figcaption a") ? target.closest("figure") : target);
}

function onCardClick(event) {
  const passage = event.target.closest(".passages li");
  if (passage && getSelection().isCollapsed) visit(runsOf(chosen.article, passage));
  if (!event.target.closest(".heading a")) return;
  event.preventDefault();
  go(chosen);
  focusPlace(chosen);
}

function onNavigationKey(event) {
  const { target, key } = event;
  const isInList = target.id === "list";
  const item = target.matches("a") && itemAround(target);
  const distance = (isInList ? LIST_STEPS : item ? STEPS : {})[key];
  if (distance) {
    if (item && item !== chosen) choose(item);
    const isMirrored = item && target.matches(":dir(rtl)") && /Left|Right/.test(key);
    step(isMirrored ? -distance : distance);
  } else if (key === "Enter" && isInList && chosen) {
    go(chosen);
    if (isPhone()) showListOnPhone(false);
    focusPlace(chosen);
  } else if (key === "/" || (key === "Escape" && target.closest("main"))) {
    fold(false);
    showListOnPhone(true);
    byId(key === "/" ? "search" : "list").focus();
  } else return;
  event.preventDefault();
}

function startChoosing() {
  const main = document.querySelector("main");
  main.addEventListener("click", onTextClick);
  main.addEventListener("focusin", onTextFocus);
  byId("card").addEventListener("click", onCardClick);
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("fold").addEventListener("click", () => {
    const place = chosen?.place;
    const wasInView = place && isInView(place);
    fold(!page.matches(".folded"));
    showChosenInList();
    if (wasInView) reveal(place);
  });
  addEventListener("hashchange", followAddress);
  choose(listed[0]);
  followAddress();
}
