"""How many of a text's word errors a corrector removes, measured against the true text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from glossator.document import Document
from glossator.evaluate.labelled import read_labelled
from glossator.explain.repair.changes import Change
from glossator.readers.io.sources import Location
from glossator.render.corrected.edits import edited, edits_of

FIGURES = ("Words", "Changes", "Errors before", "Errors after", "Removed", "Mended", "Broken")

_LINE_END_HYPHEN = re.compile(r"[¬\u00ad]\s*|(?<=\w)[-⸗][ \t]*\r?\n\s*")
_E_ABOVE, _DIAERESIS = "\u0364", "\u0308"  # the umlaut of old German print, and today's


class Pair(NamedTuple):
    document: Document
    truth: str


def read_pairs(locations: Iterable[Location]) -> list[Pair]:
    return read_labelled(locations, _pair, '{"text": "...", "truth": "..."}')


def measure(
    pairs: Sequence[Pair],
    find_changes: Callable[[Sequence[Document]], list[list[Change]]],
    group_size: int,
) -> list[int | float | None]:
    """The `FIGURES`. Errors are the edit distance to the truth, counted in words.

    A true word is mended if only the corrected text has it right, and broken if only the garbled
    one has. The documents are corrected in groups of about `group_size` characters.
    """
    total = changed = before = after = mended = broken = 0
    for group in _groups(pairs, group_size):
        found = find_changes([pair.document for pair in group])
        for (document, truth), changes in zip(group, found, strict=True):
            true, garbled = words_of(truth), words_of(document.text)
            corrected = words_of(edited(document.text, edits_of(changes)))
            was_right, is_right = _right(true, garbled), _right(true, corrected)
            total, changed = total + len(true), changed + len(changes)
            before += Levenshtein.distance(true, garbled)
            after += Levenshtein.distance(true, corrected)
            mended += len(is_right - was_right)
            broken += len(was_right - is_right)
    return [total, changed, before, after, 1 - after / before if before else None, mended, broken]


def words_of(text: str) -> list[str]:
    """Without what transcribers differ on: case, punctuation, line-end hyphens and old letters."""
    plain = _LINE_END_HYPHEN.sub("", text).lower().replace("ſ", "s").replace(_E_ABOVE, _DIAERESIS)
    spaced = (
        character if unicodedata.category(character)[0] in "LMN" else " "
        for character in unicodedata.normalize("NFC", plain)
    )
    return "".join(spaced).split()


def _pair(source: str, fields: Any) -> Pair:
    for name in ("text", "truth"):
        if not isinstance(fields, dict) or not isinstance(fields.get(name), str):
            raise ValueError(f'has no "{name}"')
    language = fields.get("language") if isinstance(fields.get("language"), str) else None
    return Pair(Document(source, fields["text"], language=language), fields["truth"])


def _groups(pairs: Sequence[Pair], size: int) -> Iterator[Sequence[Pair]]:
    first = filled = 0
    for end, pair in enumerate(pairs, 1):
        filled += len(pair.document.text)
        if filled >= size or end == len(pairs):
            yield pairs[first:end]
            first, filled = end, 0


def _right(true: list[str], words: list[str]) -> set[int]:
    """The places in the truth that the words have right."""
    blocks = Levenshtein.opcodes(true, words).as_matching_blocks()
    return {place for block in blocks for place in range(block.a, block.a + block.size)}
