"""Where each element stands in XML or HTML. Parsers don't say, and they write other bytes back."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from html import escape, unescape
from itertools import chain, count, islice

from glossator.render.corrected.edits import Edit, UnplacedError

COMMENT = r"<!--.*?(?:-->|\Z)"
TAG = r"""<(?P<slash>/?)(?P<name>[^\W\d][^\s/>]*+)(?>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*)>?"""
ENTITY = r"&(?:#[0-9]{1,8}+|#[xX][0-9a-fA-F]{1,8}+|\w{1,32}+);?"
_TOKEN = re.compile(
    rf"{COMMENT}|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:>|\Z)|<script\b[^>]*+(?<!/)>.*?(?:</script>|\Z)|{TAG}",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s++([^\s=/>]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+)""")
_REFERENCES = ("REF", "regionRef")
_MOST_UNCLOSED = 32  # elements that one end tag may close


@dataclass(eq=False)
class Tag:
    raw: str = field(repr=False)
    full_name: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    previous: Tag | None = field(default=None, repr=False)  # among its parent's children
    children: list[Tag] = field(default_factory=list, repr=False)

    @property
    def name(self) -> str:
        return self.full_name.rpartition(":")[2]

    @property
    def prefix(self) -> str:
        """The namespace's, with its colon, for the elements that are added beside this one."""
        return self.full_name.removesuffix(self.name)

    @property
    def whole(self) -> str:
        return self.raw[self.start : self.end]

    @property
    def indent(self) -> str:
        """The white space before it."""
        start = self.start
        while start and self.raw[start - 1].isspace():
            start -= 1
        return self.raw[start : self.start]

    @cached_property
    def attributes(self) -> dict[str, str]:
        found = _ATTRIBUTE.findall(self.raw, self.start, self.inner_start)
        return {name: unescape(v[1:-1] if v[:1] in "\"'" else v) for name, v in reversed(found)}

    def opening(self, **values: str | None) -> str:
        """The start tag with these attributes set, or taken out if None, and the rest as it is."""

        def rewritten(match: re.Match[str]) -> str:
            if match[1] not in values or values[match[1]] == self.attributes[match[1]]:
                return match[0]
            value, lead = values[match[1]], match[0][: match.start(2) - match.start()]
            return (
                "" if value is None else lead + quoted(value, "'" if match[2][:1] == "'" else '"')
            )

        opening = _ATTRIBUTE.sub(rewritten, self.raw[self.start : self.inner_start])
        added = (
            f" {name}={quoted(value)}"
            for name, value in values.items()
            if value is not None and name not in self.attributes
        )
        end = len(opening) - (2 if opening.endswith("/>") else 1)
        return opening[:end] + "".join(added) + opening[end:]

    def around(self, inner: str, **values: str | None) -> str:
        """The element with other content."""
        opening = self.opening(**values)
        if not opening.endswith("/>"):
            return f"{opening}{inner}</{self.full_name}>"
        return f"{opening[:-2]}>{inner}</{self.full_name}>" if inner else opening

    def reopened(self, **values: str | None) -> Edit:
        return Edit(self.start, self.inner_start, self.opening(**values))

    def removed(self) -> Edit:
        return Edit(self.start - len(self.indent), self.end, "")


def quoted(value: str, quote: str = '"') -> str:
    entity = "&quot;" if quote == '"' else "&#39;"
    return quote + escape(value, False).replace(quote, entity).replace("\n", "&#10;") + quote


def find_tags(raw: str) -> list[Tag]:
    """Every element, in the order of their start tags. One that is never closed has no content."""
    tags: list[Tag] = []
    open_tags = [Tag(raw, "", 0, 0, 0, 0)]
    for token in _TOKEN.finditer(raw):
        name, (start, end) = token["name"], token.span()
        if name and token["slash"]:
            for depth, tag in enumerate(reversed(open_tags[-_MOST_UNCLOSED:]), 1):
                if tag.full_name.lower() == name.lower():
                    tag.inner_end, tag.end = start, end
                    del open_tags[-depth:]
                    break
        elif name:
            siblings = open_tags[-1].children
            tags.append(Tag(raw, name, start, end, end, end, siblings[-1] if siblings else None))
            siblings.append(tags[-1])
            if not token[0].endswith("/>"):
                open_tags.append(tags[-1])
    return tags


class Identifiers:
    """Names the words that a split or join leaves: by the ids that they had, then by new ones."""

    def __init__(self, tags: list[Tag], attribute: str) -> None:
        self._tags, self._attribute = tags, attribute

    @cached_property
    def _taken(self) -> set[str | None]:
        return {tag.attributes.get(self._attribute) for tag in self._tags}

    @cached_property
    def _mentioned(self) -> set[str]:
        values = (tag.attributes.get(name, "") for tag in self._tags for name in _REFERENCES)
        return {name for value in values for name in value.split()}

    def of(self, words: list[Tag], wanted: int) -> list[str | None]:
        names = [word.attributes.get(self._attribute) for word in words]
        if any(name and name in self._mentioned for name in names[wanted:]):
            raise UnplacedError  # the reference would dangle
        fresh = (names[0] and f"{names[0]}_{number}" for number in count(len(names) + 1))
        unused = (name for name in fresh if not name or name not in self._taken)
        return list(islice(chain(names, unused), wanted))
