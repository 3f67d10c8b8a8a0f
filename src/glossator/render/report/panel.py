"""The report's controls, empty. The script fills them from the articles, and shows them."""

from __future__ import annotations

import json

from glossator.render.corrected.change_list import COLUMNS
from glossator.render.report.html import Content, Markup, element


def controls() -> Markup:
    menu = element("label", element("span", id="document-count"), element("select", id="menu"))
    panel = element(
        "aside",
        _bar(),
        _finder(),
        _review(),
        element("div", id="card", tabindex=0, role="group", aria_label="Chosen gloss"),
        _saving(),
        element("p.unseen", id="announcement", role="status"),
        id="panel",
        aria_label="Glosses",
        hidden="",
    )
    return Markup(panel + element("nav", menu, id="documents", aria_label="Documents", hidden=""))


def _button(id: str, *content: Content, **attributes: str) -> Markup:
    return element("button", content, id=id, type="button", **attributes)


def _bar() -> Markup:
    return element(
        "div.bar",
        element("div.chips", id="kinds", role="radiogroup", aria_label="Kind"),
        element("span", id="position"),
        _button("previous", "↑", aria_label="Previous", title="Previous"),
        _button("next", "↓", aria_label="Next", title="Next"),
        _button("show-list", "List", aria_expanded="false", aria_controls="finder"),
        _button("fold", "Hide"),
    )


def _finder() -> Markup:
    search = element("input", id="search", type="search", placeholder="Search", aria_label="Search")
    order = element("label", element("input", id="ranked", type="checkbox"), " Doubtful first")
    return element(
        "div",
        element("div.bar", search, order),
        element("div.chips", id="filters", role="radiogroup", aria_label="Filter"),
        element("div", id="list", role="listbox", tabindex=0, aria_label="Glosses"),
        element("p", "Nothing matches.", id="empty", hidden=""),
        id="finder",
    )


def _review() -> Markup:
    def action(id: str, key: str) -> Markup:
        hint = element("kbd", key, aria_hidden="true")
        return _button(id, id.title(), hint, aria_keyshortcuts=key)

    field = element(
        "textarea", id="reading", rows=1, spellcheck="false", autocapitalize="off", dir="auto"
    )
    return element(
        "div",
        element(
            "div.bar",
            map(action, ("accept", "reject", "edit", "undo"), "AREU"),
            id="decisions",
        ),
        element(
            "div.bar",
            element("label", "Reading", field),
            _button("keep", "Accept"),
            _button("cancel", "Cancel"),
            id="editor",
            hidden="",
        ),
        id="review",
        role="group",
        aria_label="Review",
    )


def _saving() -> Markup:
    hint = "Then run ", element("code", "glossator correct SOURCE --apply changes.csv")
    return element(
        "div",
        element(
            "div.bar",
            _button("save", "Save", aria_keyshortcuts="S", data_columns=json.dumps(COLUMNS)),
            _button("accept-rest", "Accept the sure"),
            _button("start-over", "Start over"),
        ),
        element("p", hint),
        id="saving",
    )
