"""Tabs and the folded parts of accordions: content that is one click away."""

from __future__ import annotations

from functools import cached_property

from turbohtml import Element

from glossator.readers.html.tree import squeeze

_PANELS = (
    "[role=tabpanel], [class*=tabpanel i], [class*=tab-pane], [class*=tabs-panel],"
    " [class*=tabs__panel], [class*=tab-content], [class*=tabcontent i], .tab-content > *,"
    " [class*=accordion i], [class*=accordion i] > *, .collapse, .panel-collapse,"
    " div[class*=collapsible-content], [aria-expanded] + :has(table), .accordion + .panel"
)
_OPENERS = "[aria-controls]:not([aria-haspopup]), [class*=tab] [href^='#']"
_LONGEST_TITLE = 120


class Panels:
    def __init__(self, body: Element) -> None:
        self._body = body

    def is_panel(self, hidden: Element) -> bool:
        if hidden.tag not in ("div", "section", "article", "li", "dd"):
            return False
        if hidden.matches(_PANELS):
            return not hidden.closest("td, th") or hidden.select_one("table") is not None
        if not hidden.matches("[id]:not([role$=dialog]):has(table)"):
            return False
        return hidden.attr("id") in self._opened

    @cached_property
    def _opened(self) -> set[str]:
        """The ids of what the page's buttons and tabs open."""
        openers = self._body.select(_OPENERS)
        names = (o.attr("aria-controls") or (o.attr("href") or "")[1:] for o in openers)
        return set(" ".join(names).split())

    def title(self, table: Element, headings: tuple[str, ...]) -> tuple[str, ...]:
        """The label of the panel that holds the table, which heads nothing else."""
        if (panel := table.closest("details, [role=tabpanel]")) is None:
            return ()
        label = panel.select_one("summary") if panel.tag == "details" else self._tabs.get(panel)
        is_own = label is not None and (panel.tag != "details" or label.parent == panel)
        title = squeeze(label.text if label and is_own else panel.attr("aria-label") or "")
        return (title,) if 0 < len(title) <= _LONGEST_TITLE and title not in headings else ()

    @cached_property
    def _tabs(self) -> dict[Element, Element]:
        """Each panel's tab: the one that names it, or else the one in the same place."""
        tabs, panels = self._body.select("[role=tab]"), self._body.select("[role=tabpanel]")
        found = dict(zip(panels, tabs, strict=True)) if len(tabs) == len(panels) else {}
        for own, other in (("aria-labelledby", "id"), ("id", "aria-controls")):
            named = {name: tab for tab in tabs if (name := tab.attr(other))}
            found |= {panel: tab for panel in panels if (tab := named.get(panel.attr(own) or ""))}
        return found
