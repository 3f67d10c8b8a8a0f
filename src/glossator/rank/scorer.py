"""What the papers' methods share: texts, ranked against bags of terms.

The default for tables reads a page's layout too, and those for words and links are no scorers.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from glossator.text.matrices import Counts

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Comparison:
    """Tables as queries and passages as candidates, over the same columns."""

    queries: Counts
    candidates: Counts
    terms: Sequence[str] = ()  # the term of each column
    query_texts: Sequence[str] = ()  # for scorers that read the text itself
    candidate_texts: Sequence[str] = ()


class Scorer(Protocol):
    def score(self, comparison: Comparison) -> Scores:
        """A row for each query and a column for each candidate. Higher is better."""
        ...
