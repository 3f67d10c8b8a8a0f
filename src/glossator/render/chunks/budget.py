"""Fitting text into a number of tokens, whoever counts them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass

from glossator.errors import UsageError
from glossator.named import check_range

TokenCounter = Callable[[str], int]

DEFAULT_BUDGET = 512
LEAST_BUDGET = 32

# Vocabularies hold English words whole and break others up, so the letters that other languages
# use more than English does begin a new token.
_TOKEN = re.compile(r"[A-Za-z][b-il-t]{0,4}| (?=[0-9])|[0-9]{1,3}|[а-я]{1,2}|\S|\n")


def estimate_tokens(text: str) -> int:
    """A count for byte-pair tokenisers that errs high, since a budget is a limit."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(_TOKEN.findall(text)) + (extra_bytes + 1) // 2


@dataclass(frozen=True)
class Budget:
    """The most tokens that a chunk may have, and who counts them."""

    tokens: int
    count: TokenCounter

    @classmethod
    def checked(cls, tokens: int, count: TokenCounter | None = None) -> Budget:
        check_range("budget", tokens, LEAST_BUDGET)
        if count and isinstance(count("a"), Sized):
            raise UsageError(
                "count_tokens must give a number, as in lambda text: len(encode(text))"
            )
        return cls(tokens, count or estimate_tokens)

    def fits(self, text: str, share: float = 1) -> bool:
        return self.count(text) <= share * self.tokens


def most_that_fit(limit: int, fits: Callable[[int], bool]) -> int:
    """The greatest count up to `limit` that fits, or 0. Its time follows the answer, not `limit`.

    Whole texts are measured, since a tokeniser's counts need not add up over their parts.
    """
    low, high = 0, min(8, limit)
    while low < high and fits(high):
        low, high = high, min(4 * high, limit)
    return low + bisect_left(range(low + 1, high), True, key=lambda count: not fits(count))


def pieces(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """The text in stretches that fit, cut between words where it has any."""
    start = 0
    while start < len(text):
        end = start + max(1, _longest_stretch(text, start, fits))
        space = text.rfind(" ", start + 1, end + 1) if end < len(text) else -1
        end = space if space > 0 and fits(text[start:space]) else end
        yield text[start:end]
        start = end + text.startswith(" ", end)


def shortened(text: str, fits: Callable[[str], bool]) -> str:
    """The text, or else its opening and an ellipsis; empty if not even that fits."""
    if not text or fits(text):
        return text
    opening = next(pieces(text, lambda piece: fits(f"{piece} …"))) + " …"
    return opening if fits(opening) else ""


def _longest_stretch(text: str, start: int, fits: Callable[[str], bool]) -> int:
    return most_that_fit(len(text) - start, lambda count: fits(text[start : start + count]))
