/* Lights a table's passages in the text, and the words that they share with it. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const MOST_HIGHLIGHTS = 2000; // in one element; each slows every repaint
let litRuns = [];
let visitedRuns = [];

function termPattern(terms) {
  const edge = `(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}]`;
  const patterns = terms.map((term) => {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return UNSPACED.test(term) ? literal : `(?<!${edge}|\\d[.,](?=\\d))${literal}(?!${edge}|(?<=\\d)[.,]\\d)`;
  });
  return new RegExp(patterns.join("|"), "giu");
}

function termRanges(root, listed) {
  const terms = JSON.parse(listed);
  if (!terms.length) return [];
  const pattern = termPattern(terms);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const ranges = [];
  while (ranges.length < MOST_HIGHLIGHTS && walker.nextNode()) {
    for (const match of walker.currentNode.data.matchAll(pattern)) {
      const range = new Range();
      range.setStart(walker.currentNode, match.index);
      range.setEnd(walker.currentNode, match.index + match[0].length);
      ranges.push(range);
    }
  }
  return ranges;
}

function runsOf(article, passage) {
  const { start, end } = passage.dataset;
  return all(article, ".run").filter((run) => +run.dataset.at >= +start && +run.dataset.at < +end);
}

function light(item) {
  for (const run of litRuns) {
    run.classList.remove("lit");
    delete run.dataset.score;
  }
  litRuns = [];
  visit([]);
  const ranges = item?.kind === "table" ? termRanges(item.place.querySelector(".grid"), item.card.dataset.terms) : [];
  for (const passage of item ? all(item.card, ".chosen li") : []) {
    for (const [number, run] of runsOf(item.article, passage).entries()) {
      run.classList.add("lit");
      if (!number) run.dataset.score = passage.querySelector(".score").textContent;
      litRuns.push(run);
      ranges.push(...termRanges(run, passage.dataset.terms));
    }
  }
  CSS.highlights?.set("shared", new Highlight(...ranges));
}

function visit(runs) {
  for (const run of visitedRuns) run.classList.remove("visited");
  for (const run of (visitedRuns = runs)) run.classList.add("visited");
  if (runs.length) reveal(runs[0]);
}
