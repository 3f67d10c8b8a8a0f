"use strict";
document.documentElement.classList.add("scripted");

const all = (root, selector) => [...root.querySelectorAll(selector)];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function termPattern(terms) {
  const edge = `(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}]`;
  const patterns = terms.map((term) => {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return UNSPACED.test(term) ? literal : `(?<!${edge}|\\d[.,](?=\\d))${literal}(?!${edge}|(?<=\\d)[.,]\\d)`;
  });
  return new RegExp(patterns.join("|"), "giu");
}

function markTerms(root, listed) {
  const terms = JSON.parse(listed ?? "[]");
  if (!root || !terms.length) return;
  const pattern = termPattern(terms);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    for (const match of [...node.data.matchAll(pattern)].reverse()) {
      const word = node.splitText(match.index);
      word.splitText(match[0].length);
      const mark = document.createElement("mark");
      word.replaceWith(mark);
      mark.append(word);
    }
  }
}

function runsOf(passage) {
  const { start, end } = passage.dataset;
  const article = passage.closest("article");
  return all(article, ".run").filter((run) => +run.dataset.at >= +start && +run.dataset.at < +end);
}

function clear(article) {
  for (const mark of all(article, "mark")) {
    const parent = mark.parentNode;
    mark.replaceWith(...mark.childNodes);
    parent.normalize();
  }
  for (const element of all(article, ".lit, .visited, .open")) {
    element.classList.remove("lit", "visited", "open");
    delete element.dataset.score;
  }
  for (const button of all(article, "[aria-pressed=true]")) button.ariaPressed = "false";
}

function choose(article, key) {
  clear(article);
  const card = article.querySelector(`[data-card=${key}]`);
  card.classList.add("open");
  card.parentNode.scrollTop = 0;
  markTerms(card.querySelector(".grid"), card.dataset.terms);
  for (const passage of all(card, ".passages li")) {
    Object.assign(passage, { tabIndex: 0, role: "button", title: "Show in the text" });
  }
  for (const passage of all(card, ".chosen li")) {
    runsOf(passage).forEach((run, number) => {
      run.classList.add("lit");
      if (!number) run.dataset.score = passage.querySelector(".score").textContent;
      markTerms(run, passage.dataset.terms);
    });
  }
  for (const button of all(article, `[data-opens=${key}]`)) button.ariaPressed = "true";
  showInList(article.querySelector(`nav [data-opens=${key}]`));
  return card;
}

/* Each list is one stop for the Tab key, however long it is. */
function showInList(button) {
  const list = button.parentNode;
  for (const other of list.children) other.tabIndex = other === button ? 0 : -1;
  list.scrollTo(button.offsetLeft - 40, button.offsetTop - (list.clientHeight - button.offsetHeight) / 2);
}

/* Scrolls only if the target is out of sight, or behind the sheet on a phone. */
function reveal(target) {
  if (!target) return;
  const box = target.getBoundingClientRect();
  const panel = target.closest("article").querySelector("aside")?.getBoundingClientRect();
  const floor = panel && panel.left < box.right ? innerHeight - panel.height : innerHeight;
  if (box.top < 56 || box.bottom > floor) scrollBy(0, box.top - Math.max(64, floor / 4));
}

function visit(article, runs) {
  for (const run of all(article, ".visited")) run.classList.remove("visited");
  for (const run of runs) run.classList.add("visited");
  reveal(runs[0]);
}

addEventListener("click", ({ target }) => {
  const control = target.closest("[data-opens], [data-segment], .passages li");
  if (!control) return;
  const article = control.closest("article");
  const { opens, segment } = control.dataset;
  if (segment) return visit(article, all(article, `.run[data-at="${segment}"]`));
  if (!opens) return visit(article, runsOf(control));
  const best = choose(article, opens).querySelector(".chosen li");
  const inText = article.querySelector(`.text [data-opens=${opens}]`);
  reveal(best && control !== inText ? runsOf(best)[0] : inText);
});

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  let next = target.matches("[role=button]") && (key === "Enter" || key === " ") ? target : null;
  if (target.matches("nav button")) {
    const { firstElementChild: first, lastElementChild: last } = target.parentNode;
    const before = target.previousElementSibling ?? last;
    const after = target.nextElementSibling ?? first;
    next = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after, Home: first, End: last }[key];
  }
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.click();
});

function addDocumentMenu(articles) {
  const menu = document.createElement("select");
  for (const article of articles) {
    const [title, found] = all(article, "header h1, header b").map((part) => part.textContent);
    menu.add(new Option(`${title} (${found})`));
  }
  menu.addEventListener("change", () => articles[menu.selectedIndex].scrollIntoView({ behavior: "instant" }));
  const bar = document.createElement("label");
  bar.className = "documents";
  bar.append(`${articles.length} documents`, menu);
  document.body.prepend(bar);
}

addEventListener("DOMContentLoaded", () => {
  const articles = all(document, "article");
  if (articles.length > 1) addDocumentMenu(articles);
  if (articles.length === 1) document.title = articles[0].querySelector("h1").textContent;
  // An article is set up as it comes into view, which keeps a report of thousands quick to open.
  const observer = new IntersectionObserver((entries) => {
    for (const { target: article, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(article);
      for (const button of all(article, "[data-opens]")) button.ariaPressed ??= "false";
      all(article, "nav button:first-child").forEach(showInList);
      const first = article.querySelector("nav button");
      if (first && !article.querySelector(".open")) choose(article, first.dataset.opens);
    }
  }, { rootMargin: "1000px" });
  for (const article of articles) observer.observe(article);
});
