"""What a page is called, and whose it is."""

from __future__ import annotations

import re
from typing import NamedTuple

from turbohtml import Element

from glossator.readers.html.tree import squeeze

NAMING = "title, [name^='dei:']"

_OWNERS = ("glossator-owner", "og:site_name", "dc.publisher", "citation_publisher", "publisher")
_OWNER_TAGS = ", ".join(f"meta[name='{name}' i], meta[property='{name}']" for name in _OWNERS)
_SET_PHRASE = re.compile(r"\((?i:exact name of registrant)")
_FORM = re.compile(r"^form (\w{1,2}-\w{1,2}(?:/A)?)$", re.IGNORECASE | re.MULTILINE)
_LONGEST_NAME = 200
_COVER = 3000  # characters


class Identity(NamedTuple):
    title: str | None
    owner: str | None


def identify(naming: list[Element], head: Element) -> Identity:
    """A filing tags its company and its form in XBRL, and has a file's name for a title.

    `naming` has the elements that match `NAMING`, and perhaps others.
    """
    tag = next((tag for tag in naming if tag.tag == "title" and not tag.closest("svg")), None)
    title = squeeze(tag.text) if tag else ""
    if company := _fact(naming, "EntityRegistrantName"):
        if " " not in title and (form := _fact(naming, "DocumentType")):
            title = ", ".join(
                filter(None, (f"Form {form}", _fact(naming, "DocumentPeriodEndDate")))
            )
        return Identity(title or None, company)
    declared = {
        (meta.attr("name") or meta.attr("property") or "").lower(): meta.attr("content") or ""
        for meta in head.select(_OWNER_TAGS)
    }
    names = (squeeze(declared.get(name, ""))[:_LONGEST_NAME] for name in _OWNERS)
    return Identity(title or None, next((n for n in names if n and "://" not in n), None))


def _fact(naming: list[Element], name: str) -> str:
    tagged = next((tag for tag in naming if tag.attr("name") == f"dei:{name}"), None)
    return squeeze(tagged.text)[:_LONGEST_NAME] if tagged else ""


def from_cover(identity: Identity, text: str) -> Identity:
    """An older filing has no tags, but its cover names the company above a set phrase."""
    phrase = None if identity.owner else _SET_PHRASE.search(text, 0, _COVER)
    if not phrase or not (lines := text[: phrase.start()].rstrip("_ \n\t").splitlines()):
        return identity
    form = _FORM.search(text, 0, phrase.start())
    title = identity.title if not form or " " in (identity.title or "") else f"Form {form[1]}"
    return Identity(title, lines[-1].strip()[:_LONGEST_NAME])
