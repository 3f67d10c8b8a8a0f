"""HTML built so that a plain string is always text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files
from typing import TypeAlias

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_VOID = ("input",)  # elements with no end tag
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class Markup(str):
    """A string that is HTML already."""

    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"


def markup(content: Content) -> Markup:
    """The content joined, with every plain string escaped."""
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(_UNWRITABLE.sub("\ufffd", escape(content)))
    return Markup("".join(map(markup, content or ())))


def element(name: str, /, *content: Content, **attributes: str | float | None) -> Markup:
    """`name` may end in classes, as in "p.note". In attribute names, "_" stands for "-".

    An attribute that is None is left out.
    """
    tag, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    listed = "".join(
        f' {key.replace("_", "-")}="{markup(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{listed}>" + ("" if tag in _VOID else f"{markup(content)}</{tag}>"))


def web_link(text: str, url: str | None) -> Markup:
    """A link if the address is one on the web, since other schemes can carry script."""
    if url and _WEB_ADDRESS.match(url):
        return element("a", text, href=url, rel="noopener noreferrer", target="_blank")
    return markup(text)


@cache
def assets(*names: str) -> Markup:
    """Style sheets or scripts of this package, one after another."""
    folder = files(__package__) / "assets"
    return Markup("\n".join((folder / name).read_text("utf-8") for name in names))
