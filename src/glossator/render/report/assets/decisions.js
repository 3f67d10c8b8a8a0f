/* What the reviewer decided for each word, kept in the browser, and the list of changes it makes.
   A decision is the reading that was accepted, null if rejected, and undefined until then. */
const STORAGE_PREFIX = "glossator:";
const FORMULA_OPENING = /^[=+\-@'\t\r\n]/; // as in render/corrected/change_list.py
let columns = [];
let isAtRisk = false; // there are decisions that neither the browser nor a saved list has

/* The word's row of the list, with the reading that was proposed. */
function changeOf(item) {
  return (item.change ??= Object.fromEntries(JSON.parse(item.card.dataset.change).map((cell, n) => [columns[n], cell])));
}

function contextOf(item) {
  if (item.kind !== "word") return null;
  const { before, text, after } = changeOf(item);
  return `${before.split(" ").slice(-4).join(" ")}${text}${after}`;
}

const isAccepted = (item) => item.state === "accepted";
const isRetyped = (item) => isAccepted(item) && item.decision !== changeOf(item).reading;

function decisionBadge(item) {
  if (item.state === "rejected") return { verdict: "✗ Rejected", tone: "plain" };
  return isAccepted(item) ? { verdict: isRetyped(item) ? "✓ Retyped" : "✓ Accepted", tone: "decided" } : null;
}

/* A copy of the card's heading, with the reading that the reviewer accepted. */
function headingNow(item) {
  const heading = headingOf(item).cloneNode(true);
  if (isAccepted(item)) heading.replaceChildren(heading.firstChild, " → ", make("bdi", { className: "reading" }, item.decision || "(deleted)"));
  return heading;
}

function setDecision(item, decision) {
  item.decision = decision;
  item.state = decision === undefined ? "open" : decision === null ? "rejected" : "accepted";
  if (!item.place) return;
  for (const state of ["accepted", "rejected"]) item.place.classList.toggle(state, item.state === state);
  const above = item.place.querySelector("rt");
  item.proposal ??= above.textContent;
  above.textContent = decision ?? item.proposal;
}

function decide(item, decision) {
  setDecision(item, decision);
  try {
    if (decision === undefined) localStorage.removeItem(STORAGE_PREFIX + item.address);
    else localStorage.setItem(STORAGE_PREFIX + item.address, JSON.stringify(decision));
  } catch {
    isAtRisk = true; // storage is full or forbidden
  }
}

function recallDecisions() {
  columns = JSON.parse(byId("save").dataset.columns);
  let stored = {};
  try {
    stored = { ...localStorage };
  } catch {
    // Storage is forbidden, so the review starts afresh.
  }
  for (const item of items.word) {
    const decision = stored[STORAGE_PREFIX + item.address];
    if (decision) setDecision(item, JSON.parse(decision));
    else item.state = "open";
  }
}

/* The accepted words that share letters with this one. A list may hold only one of them. */
const acceptedRivals = (item) => item.overlapping.filter(isAccepted);

const changedWords = () => items.word.filter((item) => isAccepted(item) && item.decision !== changeOf(item).text);

function changeList() {
  const rows = changedWords().map((item) => {
    const row = { ...changeOf(item), reading: item.decision };
    if (isRetyped(item)) row.probability = "";
    return columns.map((name) => row[name]);
  });
  const quoted = (cell) => `"${FORMULA_OPENING.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
  return `\ufeff${[columns, ...rows].map((row) => `${row.map(quoted).join(",")}\r\n`).join("")}`;
}
