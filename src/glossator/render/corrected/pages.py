"""HTML and Markdown: letters are replaced where they stand, between the markup.

Their readers hide, move and add text, and keep no offsets. To learn where a word of the document
stands in the file, each word of the file with that spelling gets a letter of its own, and the file
is read again.
"""

from __future__ import annotations

import codecs
import re
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from html import escape, unescape

from glossator.document import Document
from glossator.explain.repair.changes import Change
from glossator.readers.documents import markdown
from glossator.readers.html import page
from glossator.readers.html.tree import BLOCKS
from glossator.readers.io.decoding import encoding_of
from glossator.readers.io.sources import Source
from glossator.render.corrected.edits import Edit, Letters, UnplacedError, edited
from glossator.render.corrected.tags import COMMENT, ENTITY, TAG
from glossator.render.corrected.view import GAP, WALL, Syntax, View
from glossator.render.corrected.writer import Writer, sound_part

_WORD = re.compile(r"[^\W_]+")
_MARKS = range(0x20000, 0x2A6D6)  # rare ideographs, which every reader takes for letters
_MARK = re.compile(f"[{chr(_MARKS[0])}-{chr(_MARKS[-1])}]")
_UNSEEN = "\u00ad\u200b\ufeff"
_PARTING = BLOCKS | {"br", "button", "img", "input", "label", "option", "rt", "sub", "sup"}
_RAW_TEXT = r"<(?P<raw>script|style|textarea|title|xmp)\b[^>]*+(?<!/)>.*?(?:</(?P=raw)\s*>|\Z)"
_INLINE = rf"{COMMENT}|{TAG}|{ENTITY}|[{_UNSEEN}]"
_VALUE = r"""(?:[^\s"'=<>`]++|'[^']*+'|"[^"]*+")"""  # of an attribute, as CommonMark has it
_DEFINITION = re.compile(r"^[ \t>]*\[([^\[\]]{1,999})\]:", re.MULTILINE)
_MARKDOWN = re.compile(
    rf"""(?P<escape>\\[!-/:-@\[-`{{-~])
    |(?P<code>^[ \t>]*+(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+).*?(?:^[ \t>]*+(?P=fence)|\Z)
        |(?<!`)(?P<ticks>`++)(?:(?!\n\s*\n).){{1,5000}}?(?<!`)(?P=ticks)(?!`)
        |<[A-Za-z][\w+.-]*+[:@][^\s<>]*+>
        |\[\[[^\[\]|\n]*+(?:\]\]|\|)
        |\[\^[^\[\]\s]*+\])
    |\[(?P<label>[^\[\]]{{1,999}}+)\](?!\(|\[[^\]])
    |(?P<silent>\]\([^()\n]*+\)|\]\[[^\[\]]*+\]|\*++|(?<=\n)[ \t]*+>[ \t>]*+)
    |<!--(?:(?!<!--).)*?-->
    |</?(?P<name>[A-Za-z][\w-]*+)(?>(?:\s++[A-Za-z_:][\w.:-]*+(?:\s*+=\s*+{_VALUE})?)*)\s*+/?>
    |{ENTITY.replace("#", "[#]")}|[{_UNSEEN}]""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


class _MarkupWriter(Writer):
    is_markup = True

    @abstractmethod
    def syntax(self) -> Syntax: ...

    def fitted(self, changes: Sequence[Change]) -> list[Change]:
        self._edits: dict[Change, list[Edit]] = {}
        changes, text = super().fitted(changes), self.document.text
        words = list(_WORD.finditer(text)) if changes else []
        if not words:
            return []
        ends = [word.end() for word in words]
        anchors = [words[min(bisect_left(ends, c.start + 1), len(words) - 1)] for c in changes]
        view = View(self.stored.text, self.syntax())
        positions = self._positions(view, {anchor[0] for anchor in anchors})
        for change, anchor in zip(changes, anchors, strict=True):
            start = min(change.start, anchor.start())
            with suppress(UnplacedError, KeyError):
                position = _back(view.text, positions[anchor.start()], text[start : anchor.start()])
                letters = Letters(text, [change]).within(start, change.end)
                self._edits[change] = view.edits(text[start : change.end], letters, position)
        return list(self._edits)

    def edits(self, changes: Sequence[Change]) -> set[Edit]:
        return {edit for change in changes for edit in self._edits[change]}

    def _positions(self, view: View, spellings: set[str]) -> dict[int, int]:
        """Where each word with one of the spellings is in the view, by its offset in the text."""
        places = {}
        for word in _WORD.finditer(view.text):
            if word[0] in spellings:
                with suppress(UnplacedError):
                    places[word.start()] = view.place(word.start())
        taken = set(_MARK.findall(self.document.text))
        marks = [mark for mark in map(chr, _MARKS) if mark not in taken]

        def traced(starts: Sequence[int]) -> dict[int, int]:
            marked = dict(zip(marks, starts, strict=False))
            edits = (Edit(*places[start], mark) for mark, start in marked.items())
            content = codecs.BOM_UTF8 + edited(self.stored.text, edits).encode()
            text = self.parse(Source(self.source.name, content)).text
            unmarked = _MARK.sub(
                lambda m: view.text[marked[m[0]]] if m[0] in marked else m[0], text
            )
            if unmarked != self.document.text:
                raise UnplacedError
            return {m.start(): marked[m[0]] for m in _MARK.finditer(text) if m[0] in marked}

        starts, positions = list(places), dict[int, int]()
        for first in range(0, len(starts), len(marks)):
            positions |= sound_part(starts[first : first + len(marks)], traced)[1] or {}
        return positions


class HtmlWriter(_MarkupWriter):
    def parse(self, source: Source) -> Document:
        return page.parse(source)

    def syntax(self) -> Syntax:
        pattern = re.compile(rf"{_RAW_TEXT}|{_INLINE}|<[!?][^>]*+>?", re.DOTALL | re.IGNORECASE)
        return Syntax(pattern, _shown, lambda text: escape(text, False))


class MarkdownWriter(_MarkupWriter):
    def parse(self, source: Source) -> Document:
        return markdown.parse(source)

    def _encoding(self, content: bytes, content_type: str | None) -> str:
        return encoding_of(content, content_type, False)

    def syntax(self) -> Syntax:
        labels = {_label(label) for label in _DEFINITION.findall(self.stored.text)}

        def shown(match: re.Match[str]) -> str:
            if match["label"]:  # a link's words may be its address too
                return WALL if _label(match["label"]) in labels else match[0]
            if match["escape"]:
                return match[0][1]
            return WALL if match["code"] else "" if match["silent"] else _shown(match)

        return Syntax(_MARKDOWN, shown, lambda text: re.sub(r"[\\`*_\[\]<>&|~]", r"\\\g<0>", text))


def _shown(match: re.Match[str]) -> str:
    if match[0][0] == "<":
        return GAP if (match["name"] or "").lower() in _PARTING else ""
    return unescape(match[0]).strip(_UNSEEN)


def _label(text: str) -> str:
    return " ".join(text.casefold().split())


def _back(text: str, position: int, passed: str) -> int:
    """The position before `passed`, which ends at `position` but for its white space."""
    for _ in "".join(passed.split()):
        position -= 1
        while position > 0 and text[position].isspace():
            position -= 1
    return max(position, 0)
