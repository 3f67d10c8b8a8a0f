"""The settings of the word paper's experiments. The defaults are the paper's."""

from __future__ import annotations

import math
import re
from dataclasses import asdict, dataclass
from functools import partial

from glossator.errors import UsageError


@dataclass(frozen=True)
class Filters:
    """Which links make it into a dataset (section 4.1)."""

    terms: int = 200  # the article has at least this many words that are no stop words
    incoming: int = 20  # and this many links to it
    outgoing: int = 20  # and this many links of its own
    anchor: str = "[a-z]{3,20}"  # the whole anchor, in lower case, matches this
    uses: int = 100  # it is an anchor at least this often
    fewest_senses: int = 2  # it points to at least this many articles
    most_senses: int = 20  # and to at most this many; 0 for no bound
    # Its frequency in wordfreq, standing in for WordNet and for 3 of the BNC's 100 million words.
    frequency: float = 3e-8
    language: str = "en"  # of that word list

    def __post_init__(self) -> None:
        try:
            re.compile(self.anchor)
        except re.error as error:
            raise UsageError(f"anchor={self.anchor} is no regular expression: {error}") from error

    def allows_anchor(self, anchor: str, uses: int, senses: int) -> bool:
        return (
            uses >= self.uses
            and self.fewest_senses <= senses <= (self.most_senses or senses)
            and re.fullmatch(self.anchor, anchor, re.DOTALL) is not None
            and (not self.frequency or self._frequency_of(anchor) >= self.frequency)
        )

    def _frequency_of(self, word: str) -> float:
        from wordfreq import word_frequency

        try:
            return word_frequency(word, self.language)
        except (LookupError, ValueError) as error:
            raise UsageError(
                f"wordfreq has no list for language={self.language}; set frequency=0 to do without"
            ) from error


FILTERS = {
    "paper": partial(Filters),
    "any": partial(
        Filters,
        terms=0,
        incoming=0,
        outgoing=0,
        anchor=".*",
        uses=0,
        fewest_senses=0,
        most_senses=0,
        frequency=0.0,
    ),
}


@dataclass(frozen=True)
class Plan:
    """What to run (section 4.2). Each grid is in rising order.

    Whatever an experiment doesn't vary is fixed at `base_articles`, the second of `contexts`, and
    `width`. The first of `contexts` is also the number of folds.
    """

    methods: tuple[str, ...] = ("paper", "svm", "lasso", "lasso-sum", "centroid")
    articles: tuple[int, ...] = tuple(range(100, 1001, 100))  # |L|
    contexts: tuple[int, ...] = (10, 20, 30, 40, 50)  # d
    widths: tuple[int, ...] = (5, 10, 20, 40)  # N
    penalties: tuple[float, ...] = (0.005, 0.02, 0.05, 0.2, 0.5, 2.0)  # λ
    costs: tuple[float, ...] = (0.01, 0.1, 1.0, 10.0)  # C
    base_articles: int = 500
    width: int = 20
    rarest: int = 5  # terms seen less often in a dataset are dropped
    sets: int = 5
    queries: int = 10_000  # the folds stop once they have tested this many contexts of a set
    tol: float = 1e-4
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if name not in ("methods", "seed") and not all(
                0 < number < math.inf for number in (value if type(value) is tuple else [value])
            ):
                raise UsageError(f"{name.replace('_', '-')} must be above 0, not {value}")
        if self.folds < 2:
            raise UsageError("contexts must be 2 or more: one to test, and one to know")

    @property
    def folds(self) -> int:
        return self.contexts[0]

    @property
    def base_contexts(self) -> int:
        return self.contexts[:2][-1]


EXPERIMENTS = {
    "contexts": "Figure 2",
    "articles": "Figure 3",
    "methods": "every method, least squares too, on unit and on raw counts",
    "penalty": "lambda, relative and absolute, on unit and on raw counts",
    "cost": "the SVM's C",
    "width": "N, the terms on each side",
    "tolerance": "how far the duality gap moves accuracy",
}
