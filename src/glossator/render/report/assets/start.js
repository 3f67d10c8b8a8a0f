/* Sets the page going once all its articles are there. */
page.classList.add("scripted");

function onKey(event) {
  const isTyping = event.target.matches("textarea, select, [type=search]");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
  onNavigationKey(event);
  onReviewKey(event);
}

function startPanel() {
  byId("panel").hidden = false;
  page.classList.add("panelled");
  // A table needs all of a phone's screen.
  fold(isPhone() && items.table.length > 0);
  recallDecisions();
  startList();
  startFinder();
  startReview();
  startChoosing();
  addEventListener("keydown", onKey);
}

addEventListener("DOMContentLoaded", () => {
  const failures = byId("failures");
  failures?.parentNode.prepend(failures);
  startDocuments();
  readItems(articles);
  if (itemAt.size) startPanel();
});

addEventListener("click", ({ target }) => {
  const segment = target.dataset.segment;
  if (segment) visit(all(target.closest("article"), `.run[data-at="${segment}"]`));
});
