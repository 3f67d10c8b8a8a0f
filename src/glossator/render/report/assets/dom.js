/* Short ways to find, make and show elements. */
const page = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (root, selector) => [...root.querySelectorAll(selector)];
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const isPhone = () => matchMedia("(max-width: 52rem)").matches;

/* Strings among the children are text, never markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function announce(message) {
  byId("announcement").textContent = message;
}

/* The part of the window that neither the menu nor the sheet covers. */
function clearView() {
  const sheet = byId("panel").getBoundingClientRect();
  return {
    top: byId("documents").getBoundingClientRect().bottom,
    bottom: sheet.top > 0 ? sheet.top : innerHeight,
  };
}

/* Scrolls only if the target is not wholly in the clear. */
function reveal(target) {
  const MARGIN = 12;
  // A table's fixed head and labels would cover a word at its edge.
  if (target.parentElement.closest(".grid")) target.scrollIntoView({ block: "center", inline: "center" });
  const box = target.getBoundingClientRect();
  const { top, bottom } = clearView();
  if (box.top >= top + MARGIN && box.bottom <= bottom - MARGIN) return;
  scrollBy(0, box.top - top - Math.max(MARGIN, (bottom - top - box.height) / 3));
}

function isInView(element) {
  const box = element.getBoundingClientRect();
  const { top, bottom } = clearView();
  return box.bottom > top && box.top < bottom;
}
