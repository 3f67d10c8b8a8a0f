"""Whether the prose speaks of a table at all. An unrelated page has a best passage too."""

from __future__ import annotations

import numpy as np

from glossator.arrays import Array
from glossator.linear import Features
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.keys import WORD
from glossator.rank.page.terms import SharedTerms

# Words added to each count, so that a tiny table or page isn't judged by one word.
_SMALL_TABLE, _SMALL_PAGE, _FEW_WORDS = 10, 100, 2


def subject_features(page: PageComparison, terms: SharedTerms, phrases: Array) -> Features:
    """Each has a value for each table, or one for all."""
    is_word = page.texts.kinds >= WORD
    distinct = np.array([np.count_nonzero(has) for has in page.in_tables])
    words = np.array([np.count_nonzero(has) for has in page.in_tables & is_word])
    found = terms.in_table * (terms.is_word * np.sign(terms.frequencies))
    return {
        "words found": np.log1p(found.sum(axis=1)),
        "words sought": np.log(words + _SMALL_TABLE),
        "common words": found.dot(np.log1p(terms.prose.sum(axis=0))) / (words + _FEW_WORDS),
        "numeric": 1 - (words + 1) / (distinct + 1),
        "vocabulary": np.log([np.count_nonzero(page.prose_counts) + _SMALL_PAGE]),
        "any phrase": phrases.any(axis=1),
        "in place": page.layout.in_place,
        "constant": np.ones(1),
    }
