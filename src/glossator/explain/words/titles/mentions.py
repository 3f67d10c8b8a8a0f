"""The stretches of text that a detected word may name something with.

They are the word itself, and the phrases around it that resemble a name: "Boltow" may be a part of
"Michael Boltow". Names are sought in the text as it is most likely to read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glossator.document import Span
from glossator.explain.repair.detection import Suspect
from glossator.index.store import Index
from glossator.text.garbling.edits import ANY_RUN, WILDCARDS
from glossator.text.spellings import fold

_MOST_WORDS = 3  # beside the word itself
_LONGEST_WORD = 40
_LETTERS_FOR_AN_EDIT = 5  # of a phrase that resembles a name
_GAP = r"(?:[ \xa0-]|\r?\n)"
_BEFORE = re.compile(rf"(?<![\w'’])\w[\w'’]*{_GAP}\Z")
_AFTER = re.compile(rf"{_GAP}\w(?:[\w'’]*\w)?")
_WORD = re.compile(r"[^\s-]+")
_WILDCARD = re.compile(f"[{re.escape(WILDCARDS + ANY_RUN)}]")


@dataclass(frozen=True, slots=True)
class Mention:
    """A span of a mended text that holds a detected word."""

    text: str  # the whole mended text
    span: Span
    word: Span  # the detected word's place in it
    written: str  # the word before it was mended
    suspect: Suspect

    @property
    def phrase(self) -> str:
        return self.text[slice(*self.span)]

    @property
    def before(self) -> str:
        """The part of the phrase that is ahead of the word."""
        return self.text[self.span.start : self.word.start]

    @property
    def after(self) -> str:
        return self.text[self.word.end : self.span.end]

    @property
    def has_wildcards(self) -> bool:
        return bool(_WILDCARD.search(self.written))

    @property
    def is_lost(self) -> bool:
        return not any(map(str.isalnum, self.phrase))

    def part_of(self, name: str) -> str | None:
        """The word's own part of a name for the whole phrase, if that can be told."""
        if self.span == self.word:
            return name
        read, written = words_of(name), words_of(self.phrase)
        before, after = len(words_of(self.before)), len(words_of(self.after))
        if min(len(read), len(written)) <= before + after:
            return None
        beside = [*range(before), *range(-after, 0)]
        if len(read) == len(written) or all(fold(read[i]) == fold(written[i]) for i in beside):
            return " ".join(read[before : len(read) - after])
        return None


def words_of(phrase: str) -> list[str]:
    return _WORD.findall(phrase)


def mentions_in(
    index: Index, texts: Sequence[str], suspects: Sequence[Sequence[Suspect]]
) -> list[list[list[Mention]]]:
    """For each suspect of each text, its mentions from the shortest. A stop word alone is none."""
    stop_words = index.language.stop_words
    words = [_mended(text, own, stop_words) for text, own in zip(texts, suspects, strict=True)]
    found = [[[] if word.phrase.lower() in stop_words else [word] for word in own] for own in words]
    tried = [
        (mentions, phrase)
        for own, lists in zip(words, found, strict=True)
        for word, mentions in zip(own, lists, strict=True)
        for phrase in sorted(_phrases_around(word, stop_words), key=lambda one: len(one.phrase))
    ]
    spellings = [fold(phrase.phrase) for _, phrase in tried]
    distances = index.shortlist.nearest(spellings, 1)[1][:, 0].tolist()
    for (mentions, phrase), spelling, distance in zip(tried, spellings, distances, strict=True):
        if 0 <= distance <= min(len(spelling) // _LETTERS_FOR_AN_EDIT, _most_edits(phrase)):
            mentions.append(phrase)
    return found


def _most_edits(mention: Mention) -> int:
    """Half of the word's letters, so that the rest of the phrase can't match a name alone."""
    return (mention.word.end - mention.word.start + 3) // 2


def _mended(text: str, suspects: Sequence[Suspect], stop_words: frozenset[str]) -> list[Mention]:
    """Each word in the text where all have the reading that is more likely than not.

    Wildcards stay, since an entry's context may choose better among the words that fit them.
    """
    pieces, places, done, length = [], [], 0, 0
    for suspect in suspects:
        word = written = text[suspect.start : suspect.end]
        if suspect.readings and suspect.readings[0][1] > 0.5 and not _WILDCARD.search(written):
            word = suspect.readings[0][0]
        length += suspect.start - done
        first, last = _without_stop_words(word, stop_words)
        places.append((Span(length + first, length + last), written))
        pieces += [text[done : suspect.start], word]
        done, length = suspect.end, length + len(word)
    mended = "".join([*pieces, text[done:]])
    return [
        Mention(mended, span, span, written, suspect)
        for (span, written), suspect in zip(places, suspects, strict=True)
    ]


def _without_stop_words(reading: str, stop_words: frozenset[str]) -> tuple[int, int]:
    """ "inLondon" reads as two words, of which one may be a name."""
    words = list(_WORD.finditer(reading))
    kept = [word for word in words if word[0].lower() not in stop_words] or words[:1]
    return (kept[0].start(), kept[-1].end()) if kept else (0, len(reading))


def _phrases_around(word: Mention, stop_words: frozenset[str]) -> Iterator[Mention]:
    """The runs of words that hold the word, cross no punctuation and end in no stop word."""
    text, starts, ends = word.text, [word.span.start], [word.span.end]
    while len(starts) <= _MOST_WORDS and (
        match := _BEFORE.search(text, max(0, starts[-1] - _LONGEST_WORD), starts[-1])
    ):
        starts.append(match.start())
    while len(ends) <= _MOST_WORDS and (match := _AFTER.match(text, ends[-1])):
        ends.append(match.end())
    for before, start in enumerate(starts):
        for after, end in enumerate(ends[: _MOST_WORDS + 1 - before]):
            words = words_of(text[start:end])
            edges = words[:1] * (before > 0) + words[-1:] * (after > 0)
            is_short_or_proper = before + after == 1 or all(edge[0].isupper() for edge in edges)
            outer = map(str.lower, words[:1] + words[-1:])
            if edges and is_short_or_proper and stop_words.isdisjoint(outer):
                yield Mention(text, Span(start, end), word.word, word.written, word.suspect)
