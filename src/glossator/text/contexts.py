"""The terms on either side of spans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.text.tokens import Tokenizer, Tokens, tokenize, tokenize_all

Values = TypeVar("Values", bound=NDArray[Any])


@dataclass(frozen=True)
class TokenSpans:
    """Spans in the tokens of several texts, which are numbered through all the texts."""

    bounds: Ids  # the token at which each text begins, with the total last
    owners: Ids  # each span's text
    firsts: Ids  # each span touches the tokens firsts:lasts
    lasts: Ids

    def covered(self) -> NDArray[np.bool_]:
        """Whether each token is in a span."""
        size = self.bounds[-1] + 1
        opened, closed = (np.bincount(edges, minlength=size) for edges in (self.firsts, self.lasts))
        return (opened - closed).cumsum()[:-1] > 0

    def around(self, values: Values, width: int, blank: int) -> Values:
        """A row for each span: the `width` values before it, then the `width` after it.

        `values` has one for each token. Those equal to `blank`, such as stop words, are passed
        over, and `blank` fills the places beyond the span's own text.
        """
        kept = np.flatnonzero(np.not_equal(values, blank))
        gaps = kept.searchsorted(self.bounds).repeat(width)
        windows = sliding_window_view(np.insert(values.take(kept), gaps, blank), width)
        shift = self.owners * width
        before = windows[kept.searchsorted(self.firsts) + shift]
        after = windows[kept.searchsorted(self.lasts) + shift + width]
        return np.hstack([before, after])  # type: ignore[return-value]


@dataclass(frozen=True)
class MarkedTexts(TokenSpans):
    """Texts joined by line breaks and tokenised together, with their spans."""

    tokens: Tokens
    offsets: Ids  # the character at which each text begins, with the total last
    starts: Ids  # each span's first character
    ends: Ids

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        spans: Sequence[Sequence[Sequence[Any]]],
        tokenizer: Tokenizer = tokenize,
    ) -> MarkedTexts:
        """`spans` has a list for each text, of items that begin with a start and an end."""
        tokens, offsets, bounds = tokenize_all(texts, tokenizer)
        owners = np.repeat(np.arange(len(texts)), [len(marked) for marked in spans])
        starts, ends = (
            np.fromiter(map(itemgetter(side), chain(*spans)), np.intp, len(owners))
            + offsets[owners]
            for side in (0, 1)
        )
        firsts, lasts = tokens.ends.searchsorted(starts, "right"), tokens.starts.searchsorted(ends)
        return cls(bounds, owners, firsts, lasts, tokens, offsets, starts, ends)
