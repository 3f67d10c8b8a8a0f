/* The tables, words and links of all the documents, read from their cards. */
const items = { table: [], word: [], link: [] };
const itemAt = new Map(); // by address

const addressIn = (hash) => hash.replace(/^#|-card$/g, "");
const headingOf = (item) => item.card.querySelector(".heading a");
const documentName = (article) => article.firstElementChild.dataset.name;

function readItems(articles) {
  for (const [order, article] of articles.entries()) {
    for (const card of all(article, ".glossator-card")) {
      const address = addressIn(card.id);
      if (itemAt.has(address)) continue;
      const { kind, tags, rank, start, end } = card.dataset;
      const place = byId(address); // a word that overlaps another has none
      const numbers = { rank: Number(rank ?? -Number.MAX_VALUE), start: Number(start), end: Number(end) };
      const item = { kind, address, article, order, card, place, tags: tags.split(" "), ...numbers };
      items[kind].push(item);
      itemAt.set(address, item);
    }
  }
  // Their cards come ranked, for a reader with no script.
  items.link.sort((one, other) => one.order - other.order || one.start - other.start);
  findOverlaps(items.word);
}

/* Takes words in the order of the text. */
function findOverlaps(words) {
  let unended = [];
  for (const word of words) {
    unended = unended.filter((other) => other.article === word.article && other.end > word.start);
    word.overlapping = [...unended];
    for (const other of unended) other.overlapping.push(word);
    unended.push(word);
  }
}

/* The item that a part of the text stands for, or lies in. */
function itemAround(element) {
  const place = element.closest(".text :is(.word, .link, .glossator-table)");
  return place && itemAt.get(place.id);
}

const simplified = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function searchableText(item) {
  const cells = item.kind === "table" ? all(item.place, "th, td, .units, .notes li") : [];
  const parts = [headingOf(item), ...all(item.card, ".path[dir]"), ...cells].map((part) => part.textContent);
  return simplified([...parts, item.card.dataset.detail, documentName(item.article)].join("\n"));
}

function matches(item, words) {
  return words.every((word) => (item.searchable ??= searchableText(item)).includes(word));
}
