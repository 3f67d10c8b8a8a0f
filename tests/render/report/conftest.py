import json
from importlib.resources import files

import pytest
from browser import Chromium, Firefox, eventually

DESKTOP = (1440, 900)
# An element is in the clear if it is what shows at its middle.
HELPERS = """void Object.assign(window, {
    $: (selector) => document.querySelector(selector),
    $$: (selector) => [...document.querySelectorAll(selector)],
    middle: (element) => {
        const box = element.getClientRects()[0];
        return [box.x + box.width / 2, box.y + box.height / 2];
    },
    shows: (element) => element.contains(document.elementFromPoint(...middle(element))),
})"""


class Report:
    """A report, open in a browser."""

    def __init__(self, browser, url, size):
        self.browser, self.evaluate = browser, browser.evaluate
        browser.open(url, *size)
        self._arrive()

    def reload(self):
        self.await_address()
        self.browser.reload()
        self._arrive()

    def _arrive(self):
        assert self.evaluate('!window.shows && document.readyState === "complete"')
        self.evaluate(HELPERS)
        self._await_drawing()

    def await_address(self):
        """Before leaving a page. Firefox takes a late change of its address for the end of the
        next page's loading. Timers of one length run in the order in which they were set."""
        self.evaluate("new Promise((done) => setTimeout(done, ADDRESS_DELAY))")

    def _await_drawing(self):
        """Scroll events and resize observers run with the next frame."""
        self.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def press(self, *keys):
        self.browser.press(*keys)
        self._await_drawing()

    def each(self, selector, expression):
        return self.evaluate(f"$$({json.dumps(selector)}).map(e => {expression})")

    def texts(self, selector):
        """Of the elements that are drawn."""
        texts = self.each(selector, "e.checkVisibility() ? e.innerText : null")
        return [" ".join(text.split()) for text in texts if text is not None]

    def shows(self, selector):
        return self.each(selector, "shows(e)")[0]

    def click(self, selector):
        assert self.shows(selector)
        self.browser.click_at(*self.each(selector, "middle(e)")[0])
        self._await_drawing()

    def until(self, expression):
        return eventually(lambda: self.evaluate(expression))

    def violations(self):
        """What axe-core finds against WCAG and its own best practices."""
        self.evaluate(
            f"(() => {{{(files('axe_playwright_python') / 'axe.min.js').read_text('utf-8')}\n}})()"
        )
        options = '{resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}'
        listed = (
            "found.violations.map(one => [one.id, one.nodes[0].html, one.nodes[0].failureSummary])"
        )
        return self.evaluate(f"axe.run({options}).then(found => {listed})")


@pytest.fixture(
    scope="module", params=[(Chromium, "light"), (Firefox, "dark")], ids=["chromium", "firefox"]
)
def browser(request, tmp_path_factory):
    kind, scheme = request.param
    with kind.launched(tmp_path_factory.mktemp("browser"), scheme) as launched:
        launched.scheme = scheme
        yield launched


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page meets an error or loads anything."""
    opened = []

    def open_report(html, size=DESKTOP):
        path = tmp_path / f"{len(opened)}.html"
        path.write_text(html, "utf-8")
        if opened:
            opened[-1].await_address()
        opened.append(Report(browser, path.as_uri(), size))
        return opened[-1]

    browser.faults.clear()
    yield open_report
    browser.evaluate("localStorage.clear()")
    if opened:
        opened[-1].await_address()
    assert browser.faults == []
