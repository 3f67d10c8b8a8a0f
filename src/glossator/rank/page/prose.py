"""What a passage is, whatever the table: running prose or boilerplate, an overview or a result."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np

from glossator.document import Passage
from glossator.linear import Features
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.keys import COMPARING, PRESENTING

_READER = re.compile(r" your?\b")
_OVERVIEW_NAME = (
    r"(?:abstract|introduction|background|summary|discussions?|conclusions?|concluding remarks"
    r"|resum(?:o|en)|résumé|introdu(?:ção|cción|zione)|discus(?:são|ión|sione)"
    r"|conclus(?:ão|ões|ión|iones|ioni)|einleitung|fazit|zusammenfassung|diskussion"
    r"|введение|заключение|摘要|引言|结论|はじめに|考察)"
)
# The whole heading: "Introduced species" and "Background radiation" are subjects of their own.
_OVERVIEW = re.compile(
    rf"(?:[\d\W]*|[ivx]+\W+)(?:(?:general|executive|authors?'?|chapter|section) )?{_OVERVIEW_NAME}"
    r"(?:\W*|(?: and|,| &|/) ?\w.*)"
)
_RESULTS = re.compile(r"r[eé]sult(?!ing)|ergebnis|результат|结果|結果")
_FULL_STOPS, _QUESTION_MARKS, _CLOSERS = (".", "。", "।"), ("?", "!", "？", "！", "؟"), "\"'”’»)]"
_USUAL_STOP_WORDS = 0.4  # their share of running prose

_FRAGMENT = 4  # tokens in a line, such as a menu's or a button's
_FORM = ("no full stop", "question", "speaks to the reader", "lines", "overview", "results")


def prose_features(page: PageComparison) -> Features:
    """Each has a value for each passage."""
    passages = page.texts.passages
    forms = np.array(list(map(_form, page.passages)), np.float32).T
    kinds, count = page.texts.kinds.take(passages.ids), len(page.passages)
    term_shares = passages.lengths / np.maximum(page.texts.token_counts, 1)
    features = dict(zip(_FORM, forms, strict=True))
    lines = features["lines"] * _FRAGMENT
    return features | {
        "lines": np.log(features["lines"]),
        "fragments": lines / (lines + page.texts.token_counts),
        "stop words": (1 - _USUAL_STOP_WORDS) - term_shares,
        "length": np.log1p(passages.lengths),
        "comparing words": np.bincount(passages.owners[kinds == COMPARING], minlength=count),
        "presenting words": np.bincount(passages.owners[kinds == PRESENTING], minlength=count),
    }


def _form(passage: Passage) -> tuple[float, ...]:
    """The features that `_FORM` names."""
    text = passage.text
    ending = text.rstrip(_CLOSERS)[-1:]
    return (
        ending not in _FULL_STOPS,
        ending in _QUESTION_MARKS,
        " you" in text and _READER.search(text) is not None,
        text.count("\n") + 1,
        *_role(passage.headings),
    )


@lru_cache(1024)
def _role(headings: tuple[str, ...]) -> tuple[bool, bool]:
    """Whether the section is an overview, and whether it gives results.

    An abstract or a discussion has the words of every table, and explains none.
    """
    named = "\n".join(headings[1:] or headings).lower()
    has_results = _RESULTS.search(named) is not None
    return not has_results and any(map(_OVERVIEW.fullmatch, named.split("\n"))), has_results
