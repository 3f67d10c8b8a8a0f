"""The one way to read XML: streamed, with no entities of the file's own and no network."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from glossator.errors import InputError
from glossator.readers.io.sources import Source

Element: TypeAlias = Any  # lxml ships no types

ENTITIES_REFUSED = (
    "declares XML entities, which are refused because they can expand without limit or read "
    "other files. Write their text in place and remove the declarations"
)


def elements(source: Source, *names: str) -> Iterator[Element]:
    """Each element with one of the names, in any namespace, as soon as it is complete."""
    with source.open() as file:
        parser = etree.iterparse(
            file,
            tag=[f"{{*}}{name}" for name in names],
            resolve_entities=False,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for number, (_, element) in enumerate(parser):
                if number == 0:
                    _refuse_entities(source, element)
                yield element
        except etree.XMLSyntaxError as error:
            raise InputError(source.name, _explain(error)) from error


def discard(element: Element) -> None:
    """Free an element that has been read, so that memory stays flat over a large file."""
    element.clear()
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def _refuse_entities(source: Source, element: Element) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(source.name, ENTITIES_REFUSED)


def _explain(error: Any) -> str:
    message = str(error.msg)
    if re.search("amplification|entity.* loop|external entity", message):
        return ENTITIES_REFUSED
    if "XML_PARSE_HUGE" in message:
        return "is past the limit for XML of 10 MB in one text or 256 nested elements"
    return f"is cut short or is not well-formed XML ({message}). Download or export it again"
