"""What a data table's cells say without text, and the labels that are no part of a value."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from glossator.readers.html.grids import FIELD_TAGS, Cells
from glossator.readers.html.tree import squeeze

_FIELDS = (
    "input:not([type=hidden i], [type=password i], [type=file i], [type=image i], [type=submit i],"
    " [type=button i], [type=reset i], [autocomplete*=password i]), progress, meter"
)
_PICTURES = "img, i, span:is([class], [title], [aria-label]), [role=img]"
_PHONE_LABELS = (
    "[aria-hidden=true], [class*=label i], [class*=mobile i], [class*=head i], [class*=title i],"
    " [class*=-none], [class*=hidden], [class*=-xs], [class*=responsive]"
)
_FILE_NAME = re.compile(r"\.(?:svg|png|gif|jpe?g|webp)\Z", re.IGNORECASE)
_WORD = re.compile(r"[a-z]+")
_SIGNS = dict.fromkeys(("check", "checkmark", "tick", "done", "ok", "yes"), "✓")
_SIGNS |= dict.fromkeys(("cross", "times", "xmark", "close", "clear", "cancel", "x"), "✗")


def complete_values(cells: Cells) -> None:
    """A field says its value, and a cell with nothing but pictures says their labels."""
    changed = _drop_column_labels(cells)
    for field in cells.table.select(_FIELDS) if cells.inner_tags & FIELD_TAGS else ():
        if (field.attr("type") or "").lower() in ("checkbox", "radio"):
            value = "[ ]" if field.attr("checked") is None else "[x]"
        else:
            value = "" if field.text.strip() else field.attr("value") or ""
        field.insert_before(Text(f" {value} "))
        changed = True
    if changed:
        cells.reread()
    if all(map(all, cells.texts)) or cells.table.select_one(_PICTURES) is None:
        return
    for row, texts in zip(cells.rows, cells.texts, strict=True):
        for place, text in enumerate(texts) if "" in texts and len(texts) > 1 else ():
            if not text and (pictures := row[place].select(_PICTURES)):
                labels = list(filter(None, map(_label, pictures)))
                signs = labels or list(filter(None, map(_sign, pictures)))
                texts[place] = ", ".join(dict.fromkeys(signs))
                row[place].append(Text(texts[place]))


def _label(picture: Element) -> str:
    label = picture.attr("alt") or picture.attr("aria-label") or picture.attr("title")
    if not label and (link := picture.closest("a[title]")):  # a flag that leads to its country
        label = link.attr("title")
    return "" if not label or _FILE_NAME.search(label) else squeeze(label)


def _sign(picture: Element) -> str:
    """An unlabelled tick or cross is known by the name of its class or file."""
    file_name = (picture.attr("src") or "").rpartition("/")[2][:100]
    name = f"{picture.attr('class') or ''} {file_name}".lower()
    if picture.closest("button") or "flag" in name or ("outline" in name and "blank" in name):
        return ""
    words = _WORD.findall(re.sub(r"\dx\b|x\d|[a-z0-9]{16,}", " ", name))  # sizes and hashes
    return next((_SIGNS[word] for word in words if word in _SIGNS), "")


def _drop_column_labels(cells: Cells) -> bool:
    """For phones, each cell may repeat its column's name in an element of its own."""
    names, body = cells.texts[0], cells.texts[1:]
    if not body or not any(map(_opens_with, body[0], names)):
        return False
    for row, texts in zip(cells.rows[1:], body, strict=True):
        for cell, text, name in zip(row, texts, names, strict=False):
            if name and text.startswith(name):
                for label in cell.select(_PHONE_LABELS):
                    if squeeze(label.text).rstrip(": ") == name:
                        label.extract()
                        break
    return True


def _opens_with(text: str, name: str) -> bool:
    return len(text) > len(name) > 0 and text.startswith(name)
