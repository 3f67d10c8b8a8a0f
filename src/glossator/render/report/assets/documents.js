/* The menu of documents. It follows the page, and takes the focus to the one that is picked. */
const articles = [];
const articleNumbers = new Map();

function showDocument(article) {
  byId("menu").selectedIndex = articleNumbers.get(article);
}

function articleAtTop() {
  const LEEWAY = 24; // pixels of a document's foot that don't count as being in it
  const line = clearView().top + LEEWAY;
  let [low, high] = [0, articles.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (articles[middle].getBoundingClientRect().bottom > line) high = middle;
    else low = middle + 1;
  }
  return articles[low];
}

/* The last documents never reach the top, so one that was picked stays while it is in view. */
let pickedPart = null;
function followPage() {
  const part = [pickedPart, chosen?.place].find((one) => one && isInView(one));
  showDocument(part?.closest("article") ?? articleAtTop());
}

function pickDocument(takesFocus) {
  const article = articles[byId("menu").selectedIndex];
  pickedPart = Object.assign(article.querySelector("h1"), { tabIndex: -1 });
  article.scrollIntoView();
  const first = listed.find((item) => item.article === article);
  if (first) choose(first);
  setAddress(article.id);
  if (takesFocus) pickedPart.focus({ preventScroll: true });
}

/* The same input, given twice, comes with the same addresses. */
function readdress(article, address) {
  const old = article.id;
  for (const element of [article, ...all(article, "[id]")]) element.id = element.id.replace(old, address);
  for (const link of all(article, `[href^="#${old}"]`)) link.hash = link.hash.replace(old, address);
}

function startDocuments() {
  for (const article of all(document, "article")) {
    if (byId(article.id) !== article) readdress(article, `${article.id}-${articles.length + 1}`);
    articleNumbers.set(article, articles.push(article) - 1);
  }
  if (articles.length === 1) {
    document.title = articles[0].querySelector("h1").textContent;
    page.lang = articles[0].querySelector(".text").lang || page.lang;
  }
  if (articles.length < 2) return;
  const menu = byId("menu");
  for (const [number, article] of articles.entries()) {
    menu.add(new Option(`${number + 1}. ${documentName(article)} (${article.querySelector("header b").textContent})`));
  }
  byId("document-count").textContent = counted(articles.length, "document");
  byId("documents").hidden = false;
  page.classList.add("many");
  // Arrows change a closed menu at each press, and must not lose it the focus.
  let isBrowsing = false;
  menu.addEventListener("pointerdown", () => (isBrowsing = false));
  menu.addEventListener("keydown", (event) => {
    isBrowsing = !["Enter", " "].includes(event.key) && !event.altKey;
    if (event.key === "Tab" && !event.shiftKey) pickDocument(true);
    if (event.key === "Enter") setTimeout(pickDocument, 0, true);
  });
  menu.addEventListener("change", () => pickDocument(!isBrowsing));
  addEventListener("scroll", followPage, { passive: true });
  addEventListener("focusin", ({ target }) => {
    if (target.closest("article")) showDocument((pickedPart = target).closest("article"));
  });
}
