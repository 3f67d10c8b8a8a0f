"""The one tokeniser: lower-case words with their offsets, found by array operations."""

from __future__ import annotations

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids

Codes = NDArray[np.uint32]

_UNSEEN, _OTHER, _NUMBER_MARK, _LETTER, _DIGIT, _UNSPACED = range(6)
_JOINERS = "\u00ad\u200c\u200d"  # the soft hyphen and the zero-width joiners stay inside a word
_UNSPACED_SCRIPTS = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
)
_PIECE = 1 << 15  # characters at a time, so that the work stays in the processor's cache

# Filled as characters turn up: classifying all of Unicode would cost every start a second.
_kinds = np.zeros(sys.maxunicode + 1, np.uint8)
_lower = np.zeros(sys.maxunicode + 1, np.uint32)


@dataclass(frozen=True)
class Tokens:
    """A text's tokens in order. Token i is `words[ids[i]]`, at `starts[i]:ends[i]`."""

    starts: Ids
    ends: Ids
    ids: Ids
    words: list[str]  # distinct, in lower case

    def __len__(self) -> int:
        return len(self.ids)


Tokenizer = Callable[[str], Tokens]


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(codes: Codes) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


def number_distinct(items: Sequence[str]) -> tuple[Ids, list[str]]:
    """Each item's number among the distinct items, and those, in order of first appearance."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    return _numbered(items, numbers), list(numbers)


def _numbered(items: Sequence[str], numbers: dict[str, int]) -> Ids:
    return np.fromiter(map(numbers.__getitem__, items), np.intp, len(items))


def tokenize(text: str) -> Tokens:
    """Runs of letters, marks and digits; "3.14" and "1,000" stay whole.

    Scripts written without spaces give overlapping pairs of characters.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    found = []
    for piece in _pieces(text):
        words = from_code_points(np.where(piece.inside, piece.lowered, np.uint32(32))).split()
        pairs = zip(
            piece.starts[len(words) :].tolist(), piece.ends[len(words) :].tolist(), strict=True
        )
        words += [text[start:end] for start, end in pairs]
        found.append(
            [row[piece.order] for row in (piece.starts, piece.ends, _numbered(words, numbers))]
        )
    starts, ends, ids = map(np.concatenate, zip(*found, strict=True))
    return Tokens(starts, ends, ids, list(numbers))


def find_tokens(text: str) -> tuple[Codes, Ids, Ids]:
    """The text's code points in lower case, and where the tokens of `tokenize` start and end."""
    found = [(p.lowered, p.starts[p.order], p.ends[p.order]) for p in _pieces(text)]
    lowered, starts, ends = map(np.concatenate, zip(*found, strict=True))
    return lowered, starts, ends


class _Piece(NamedTuple):
    """The tokens of a stretch of text: first its words, and then its pairs of characters."""

    lowered: Codes
    inside: NDArray[np.bool_]  # whether each character is in a word
    starts: Ids
    ends: Ids
    order: Ids | slice  # that puts the tokens in the order of the text


def _pieces(text: str) -> Iterator[_Piece]:
    start, end = 0, -1
    while end < len(text):
        end = text.find(" ", start + _PIECE) + 1 or len(text)
        yield _piece(text[start:end], start)
        start = end


def _piece(text: str, offset: int) -> _Piece:
    codes = code_points(f" {text} ")
    kinds = _classify(codes)
    unspaced = kinds == _UNSPACED
    inside = (kinds >= _LETTER) & ~unspaced
    digits = kinds == _DIGIT
    inside[1:-1] |= (kinds[1:-1] == _NUMBER_MARK) & digits[:-2] & digits[2:]
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + offset
    starts, ends, lowered = edges[::2], edges[1::2], _lower.take(codes[1:-1])
    if not unspaced.any():
        return _Piece(lowered, inside[1:-1], starts, ends, slice(None))

    pairs = np.flatnonzero(unspaced[1:-1] & (unspaced[2:] | ~unspaced[:-2]))
    starts = np.concatenate([starts, offset + pairs])
    ends = np.concatenate([ends, offset + pairs + 1 + unspaced[pairs + 2]])
    return _Piece(lowered, inside[1:-1], starts, ends, starts.argsort(kind="stable"))


def tokenize_all(texts: Sequence[str], tokenizer: Tokenizer = tokenize) -> tuple[Tokens, Ids, Ids]:
    """The tokens of the texts joined by line breaks, which is far quicker than one by one.

    Also gives the character and the token at which each text begins, with the totals last.
    """
    tokens = tokenizer("\n".join(texts))
    offsets = np.zeros(len(texts) + 1, np.intp)
    np.cumsum(np.fromiter(map(len, texts), np.intp, len(texts)) + 1, out=offsets[1:])
    return tokens, offsets, tokens.starts.searchsorted(offsets)


def _classify(codes: Codes) -> NDArray[np.uint8]:
    kinds = _kinds.take(codes)
    if kinds.all():
        return kinds
    for code in np.flatnonzero(np.bincount(codes[kinds == _UNSEEN])).tolist():
        _lower[code] = ord(chr(code).lower()[0])
        _kinds[code] = _kind_of(chr(code))
    return _kinds.take(codes)


def _kind_of(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Nd":
        return _DIGIT
    if character in ".,":
        return _NUMBER_MARK
    name = unicodedata.name(character, "")
    if name.startswith("VARIATION SELECTOR") or not (category[0] in "LMN" or character in _JOINERS):
        return _OTHER
    return _UNSPACED if name.removeprefix("HALFWIDTH ").startswith(_UNSPACED_SCRIPTS) else _LETTER
