"""Every feature of the default scorer, by the kind of evidence that it gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Array
from glossator.linear import Features
from glossator.rank.page.comparison import PageComparison
from glossator.rank.page.matches import VIEWS, matches, views
from glossator.rank.page.positions import mention_features, position_features
from glossator.rank.page.prose import prose_features
from glossator.rank.page.subject import subject_features
from glossator.rank.page.terms import SharedTerms


class Kind(NamedTuple):
    meaning: str  # for a lay reader; it speaks of the passage
    matches: tuple[str, ...] = ()  # each gives a feature for each of the `VIEWS`
    features: tuple[str, ...] = ()
    context: tuple[str, ...] = ()  # features that only the second pass has


EVIDENCE = {
    "wording": Kind(
        "the words and phrases that it shares with the table",
        ("caption", "header", "cells", "rare words", "all words", "opening", "notes", "phrases"),
    ),
    "numbers": Kind("the figures and years that it shares with the table", ("figures", "years")),
    "rows": Kind(
        "whether it restates a row, or compares the table's values",
        ("best row", "row with its values", "rows restated"),
        ("compares",),
    ),
    "abbreviations": Kind(
        "whether it spells out the table's abbreviations", ("spelt out",), ("defines its terms",)
    ),
    "headings": Kind(
        "how its heading fits the table, and the table's heading fits it",
        ("table's heading", "heading and labels", "heading and cells"),
        ("overview", "results"),
    ),
    "position": Kind(
        "where it stands, and how near the table",
        features=(
            *("just before", "before in its section", "after in its section"),
            "another table's section",
            *("enclosing section", "lead", "far down", "note below"),
        ),
    ),
    "neighbours": Kind(
        "how well the passages around it fit the table",
        context=(
            *("passages before", "passages after", "passages on both sides"),
            *("neighbours of a short passage", "rest of its section"),
            *("neighbours, by the page's runs", "rest of its section, by the page's runs"),
        ),
    ),
    "contrast": Kind(
        "whether other passages fit this table better, or it fits another table better",
        context=(
            *("best rival", "best rival, by the page's runs", "standing with other tables"),
            *("share", "gap to the best", "best passage"),
        ),
    ),
    "mention": Kind(
        "whether it points at this table, or at another",
        features=("cites it", "cites another", "leads into it", "presents data"),
    ),
    "prose": Kind(
        "whether it reads as running prose, and not as a menu, a label or a notice",
        features=(
            *("no full stop", "question", "speaks to the reader", "lines"),
            *("fragments", "stop words"),
        ),
    ),
    "prior": Kind(
        "the odds before reading, from the sizes of the passage, the table and the page",
        features=("length", "passages", "tables", "vocabulary", "numeric"),
    ),
    "subject": Kind("whether the page's prose speaks of this table at all"),
}
MATCHES = tuple(name for kind in EVIDENCE.values() for name in kind.matches)
_PLAIN = (*(name for kind in EVIDENCE.values() for name in kind.features), "constant")
MATCH_FEATURES = tuple(f"{name}, {view}" for view in VIEWS for name in MATCHES)
PAIR_FEATURES = (*MATCH_FEATURES, *_PLAIN)
SUBJECT_FEATURES = (
    *("words found", "words sought", "common words", "vocabulary", "any phrase", "in place"),
    "constant",
)
CONTEXT_FEATURES = tuple(name for kind in EVIDENCE.values() for name in kind.context)


def features_of(kind: str) -> tuple[str, ...]:
    _, matched, plain, context = EVIDENCE[kind]
    viewed = (f"{name}, {view}" for name in matched for view in VIEWS)
    return (*viewed, *plain, *context, *(["constant"] if kind == "prior" else []))


class PageFeatures(NamedTuple):
    """All that the scorer reads off a page before it weighs anything."""

    pairs: Array  # for each of `PAIR_FEATURES`, a row for each table and a column for each passage
    is_related: NDArray[np.bool_]  # whether a pair has anything in common
    subject: Array  # for each of `SUBJECT_FEATURES`, a value for each table

    @classmethod
    def of(cls, page: PageComparison) -> PageFeatures:
        terms, shape = SharedTerms(page), (len(page.tables), len(page.passages))
        matched = matches(page, terms)
        strengths = stack(matched, MATCHES, shape)
        subject = subject_features(page, terms, matched["phrases"])
        plain = prose_features(page) | mention_features(page.layout) | _sizes(page, subject)
        plain |= position_features(page.layout, plain["presenting words"])
        plain["compares"] = np.log1p(plain["comparing words"]) * (matched["rows restated"] > 0)
        pointing = plain["leads into it"] | plain["presents data"] | plain["note below"]
        return cls(
            np.concatenate([*views(strengths), stack(plain, _PLAIN, shape)]),
            strengths.any(axis=0) | (plain["cites it"] > 0) | pointing,
            stack(subject, SUBJECT_FEATURES, shape[:1]),
        )


def stack(features: Features, names: Sequence[str], shape: tuple[int, ...]) -> Array:
    values = np.empty((len(names), *shape), np.float32)
    for number, name in enumerate(names):
        values[number] = features[name]
    return values


def _sizes(page: PageComparison, subject: Features) -> Features:
    return {
        "passages": np.log([len(page.passages)]),
        "tables": np.log([len(page.tables)]),
        "vocabulary": subject["vocabulary"],
        "numeric": subject["numeric"][:, None],
        "constant": subject["constant"],
    }
