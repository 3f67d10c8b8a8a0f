/* The controls with which a person accepts, rejects or retypes readings, and saves the list. */
const REVIEW_KEYS = { a: "accept", r: "reject", e: "edit", u: "undo", s: "save" };
const undoSteps = []; // each holds pairs of a word and its earlier decision
let focusBeforeEditing = null;

const openSureWords = () => listed.filter((item) => item.state === "open" && item.tags.includes("sure"));

const offeredReading = () => chosen.decision ?? (changeOf(chosen).reading || null);

function showReview() {
  byId("review").hidden = chosen?.kind !== "word";
  byId("editor").hidden = true;
  byId("decisions").hidden = false;
  if (listedKind !== "word") return;
  const [changes, rest] = [changedWords().length, openSureWords().length];
  byId("save").textContent = `Save ${counted(changes, "change")}`;
  byId("save").ariaDisabled = !changes;
  byId("accept-rest").textContent = `Accept ${grouped(rest)} sure`;
  byId("accept-rest").ariaDisabled = !rest;
  byId("accept").ariaDisabled = chosen?.kind !== "word" || offeredReading() === null;
  byId("undo").ariaDisabled = !undoSteps.length;
  const badge = chosen && decisionBadge(chosen);
  if (badge) byId("card").querySelector(".heading").append(" ", make("span", { className: `badge ${badge.tone}` }, badge.verdict));
}

/* Makes one step that can be undone. `work` gets the function with which to decide. */
function record(work) {
  const earlier = [];
  work((item, decision) => {
    earlier.push([item, item.decision]);
    decide(item, decision);
  });
  if (earlier.length) undoSteps.push(earlier);
  countFilters();
}

function decideChosen(decision) {
  record((set) => {
    set(chosen, decision);
    if (decision !== null) for (const rival of acceptedRivals(chosen)) set(rival, null);
  });
  announce(`${changeOf(chosen).text}: ${decision === null ? "rejected" : `accepted as ${decision}`}`);
  step(1);
}

function edit() {
  focusBeforeEditing = document.activeElement;
  fold(false);
  if (isPhone()) showListOnPhone(false);
  byId("editor").hidden = false;
  byId("reading").value = offeredReading() ?? changeOf(chosen).text;
  byId("reading").focus();
  byId("reading").select();
  byId("decisions").hidden = true;
}

function closeEditor() {
  byId("decisions").hidden = false;
  byId("edit").focus(); // in case the earlier one is gone
  focusBeforeEditing.focus({ preventScroll: true });
  byId("editor").hidden = true;
}

const REVIEW_ACTIONS = {
  accept() {
    const reading = offeredReading();
    if (reading === null) announce("There is no reading to accept; press E to type one");
    else decideChosen(reading);
  },
  reject: () => decideChosen(null),
  edit,
  cancel: closeEditor,
  keep() {
    closeEditor();
    decideChosen(byId("reading").value);
  },
  undo() {
    const earlier = undoSteps.pop();
    if (!earlier) return;
    const isInText = document.activeElement.closest("main");
    for (const [item, decision] of earlier.toReversed()) decide(item, decision);
    countFilters();
    go(earlier[0][0]);
    if (isInText) focusPlace(chosen);
    announce("Undone");
  },
  "accept-rest"() {
    record((set) => {
      for (const item of openSureWords()) if (!acceptedRivals(item).length) set(item, changeOf(item).reading);
    });
    choose(chosen);
  },
  "start-over"() {
    if (!confirm("Forget every decision in this report?")) return;
    record((set) => items.word.filter((item) => item.state !== "open").forEach((item) => set(item, undefined)));
    refilter();
    choose(listed[0]);
  },
  save() {
    const count = changedWords().length;
    if (!count) return announce("No change is accepted yet");
    const href = URL.createObjectURL(new Blob([changeList()], { type: "text/csv" }));
    make("a", { href, download: "changes.csv" }).click();
    isAtRisk = false;
    announce(`Saved ${counted(count, "change")}`);
  },
};

/* The letters work where the focus is on a word or in the panel, or is nowhere and the word shows. */
function onReviewKey(event) {
  // On a keyboard with another alphabet, the key's position stands for the letter.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace(/^Key/, "");
  const action = REVIEW_KEYS[letter.toLowerCase()];
  if (!action || chosen?.kind !== "word") return;
  const isUnfocused = event.target === document.body && chosen.place && isInView(chosen.place);
  if (!isUnfocused && !event.target.closest("#panel, .word")) return;
  event.preventDefault();
  REVIEW_ACTIONS[action]();
}

function startReview() {
  for (const [id, action] of Object.entries(REVIEW_ACTIONS)) byId(id).addEventListener("click", action);
  byId("reading").addEventListener("keydown", (event) => {
    const action = { Enter: "keep", Escape: "cancel" }[event.key];
    if (!action || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    REVIEW_ACTIONS[action]();
  });
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
}
