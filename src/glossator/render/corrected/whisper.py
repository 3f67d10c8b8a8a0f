"""Whisper's JSON: the whole text, its segments, and their words and tokens all say the same."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from glossator.document import Document
from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Source
from glossator.readers.speech import whisper
from glossator.render.corrected.edits import Edit, Letters, UnplacedError, edited
from glossator.render.corrected.json_text import Value, string_syntax
from glossator.render.corrected.rewording import Rewording, rewordings
from glossator.render.corrected.view import View
from glossator.render.corrected.writer import Writer


class WhisperWriter(Writer):
    is_spoken = True

    def parse(self, source: Source) -> Document:
        return whisper.parse(source)

    def read(self) -> None:
        self._entries = whisper.transcribe(self.source)
        self.document, self._syntax = self._entries.document, string_syntax(self.stored.text)

    def _encoding(self, content: bytes, content_type: str | None) -> str:
        return super()._encoding(content, whisper.content_type_of(content, content_type))

    def edits(self, changes: Sequence[Change]) -> list[Edit]:
        root, letters = Value(self.stored.text), Letters(self.document.text, changes)
        entries, edits = self._entries, []
        for segment in entries.segments:
            edits += self._respelt(root, [segment], letters)
        # These say the same again. If one already differed from the segments, it is left alone.
        if entries.segments[0].path and isinstance(root.value.get("text"), str):
            with suppress(UnplacedError):
                edits += root.members["text"].view(self._syntax).edits(letters.text, letters.edits)
        for tokens in _runs(root, entries.tokens, letters.text):
            with suppress(UnplacedError):
                edits += self._respelt(root, tokens, letters)
        for words in entries.words:
            for rewording in rewordings([entry.word for entry in words], letters):
                edits += self._reworded(root, [words[n] for n in rewording.numbers], rewording)
        return edits

    def _respelt(self, root: Value, entries: list[whisper.Entry], letters: Letters) -> list[Edit]:
        start, end = entries[0].word.start, entries[-1].word.end
        if not (own := letters.within(start, end)):
            return []
        strings = [root.at(entry.path).members["text"].inside for entry in entries]
        return View(root.raw, self._syntax, strings).edits(letters.text[start:end], own)

    def _reworded(
        self, root: Value, entries: list[whisper.Entry], rewording: Rewording
    ) -> Iterator[Edit]:
        """The new words are patterned on the first of the old, and share the old words' time."""
        first, last = root.at(entries[0].path), root.at(entries[-1].path)
        spoken = first.members.get("word") or first.members["text"]
        lead = spoken.value[: len(spoken.value) - len(spoken.value.lstrip())]
        opens, closes = entries[0].word.time, entries[-1].word.time
        is_retimed = "start" in first.members and not rewording.is_one_for_one
        objects = []
        for part, shares in zip(rewording.parts, rewording.shares(), strict=True):
            edits = [spoken.replaced(f'"{self._syntax.escaped(lead + part)}"')]
            for name, share in zip(("start", "end"), shares, strict=True):
                if is_retimed and opens and closes:
                    time = round(opens[0] + share * (closes[1] - opens[0]), 3)
                    edits.append(first.members[name].replaced(str(time)))
            own = [Edit(start - first.start, end - first.start, new) for start, end, new in edits]
            objects.append(edited(root.raw[first.start : first.end], own))
        yield Edit(first.start, last.end, _separator(root, entries[0]).join(objects))


def _runs(root: Value, tokens: list[whisper.Entry], text: str) -> Iterator[list[whisper.Entry]]:
    """Neighbours within a segment, between the tokens that hold only a part of a character."""
    whole = (token for token in tokens if "\ufffd" not in root.at(token.path).value["text"])
    run: list[whisper.Entry] = []
    for token in whole:
        if run and (
            token.path[:-1] != run[-1].path[:-1]
            or text[run[-1].word.end : token.word.start].strip()
        ):
            yield run
            run = []
        run.append(token)
    if run:
        yield run


def _separator(root: Value, entry: whisper.Entry) -> str:
    """What stands between two words of the entry's list."""
    words = root.at(entry.path[:-1])
    if len(words.members) > 1:
        return root.raw[words.members[0].end : words.members[1].start]
    return "," + root.raw[words.start + 1 : words.members[0].start]
