"""Gathers the candidates for spans, and all the evidence for each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA, LCSseq, Prefix
from rapidfuzz.process import cpdist

from glossator.arrays import Array, Ids
from glossator.explain.entries.candidates import (
    Candidates,
    by_context,
    senses_of,
)
from glossator.explain.entries.context_evidence import context_evidence
from glossator.explain.entries.name_evidence import Phrases, commonness, document_fit, spelling_fit
from glossator.explain.entries.queries import Queries
from glossator.explain.entries.spelling import spelled_like
from glossator.index.store import Index
from glossator.linear import Features
from glossator.text.spellings import fold

_SENSES_OF_AN_ANCHOR = 24
_CUED_FOR_A_LOST_WORD = 250


@dataclass(frozen=True)
class Case:
    """Candidates in the order of their queries, with the evidence for each and for any at all."""

    candidates: Candidates
    entries: Ids
    evidence: Features  # a value for each candidate
    presence: Features  # a value for each query


def letters_in(spelling: str) -> int:
    return sum(map(str.isalnum, spelling))


def garbled_case(index: Index, queries: Queries, asked: Ids, *, cued: bool = True) -> Case:
    """For the queries `asked`, which have letters left."""
    found = spelled_like(index, queries, asked, cued=cued)
    candidates, costs = found.candidates, found.costs
    written = Phrases.of(index, queries.written, np.arange(len(queries)))
    names = Phrases.stored(index, index.spellings, candidates.senses)
    lengths = np.array([letters_in(spelling) for spelling in queries.written], float)
    cost = np.log(costs.shape[1]) - np.logaddexp.reduce(-costs, axis=1)  # any noise is as likely
    spellings = index.names.take(candidates.names(index))
    sizes = [np.fromiter(map(len, texts), float) + 1 for texts in (found.observed, spellings)]
    letters: Features = {
        "garbling cost": cost,
        "root of the garbling cost": np.sqrt(np.maximum(cost, 0)),
        "garbling cost per letter": cost / (lengths[candidates.queries] + 2),
        "letters in common": cpdist(found.observed, spellings, scorer=LCSseq.normalized_similarity),
        "opening in common": np.sqrt(cpdist(found.observed, spellings, scorer=Prefix.similarity)),
        "longer than the name": np.maximum(np.log(sizes[0] / sizes[1]), 0),
        "unchanged": costs.min(axis=1) == 0,
        "words left out": found.words_left_out,
        "share left out": found.share_left_out,
        **spelling_fit(index, queries, candidates, names, written),
        **_as_written(index, queries, candidates),
    }
    presence: Features = {
        "always": np.ones(len(queries)),
        "letters": np.log1p(lengths),
        "words": np.log1p(written.sizes),
        "entries": np.full(len(queries), np.log(len(index))),
        "capital": np.char.isupper(written.initials),
        "unknown words": written.total(written.counts == 0),
    }
    case = _word_case(index, queries, candidates, names, presence)
    doubt = np.minimum(letters["garbling cost per letter"], 2)
    fit = case.evidence["context: log cosine"] + 3  # about 0 for an unrelated entry
    case.evidence.update(letters | {"context: log cosine, where letters fail": doubt * fit})
    return case


def _as_written(index: Index, queries: Queries, candidates: Candidates) -> Features:
    """Case, accents and dashes, which folding drops, often survive the garbling."""
    written = [queries.written[query] for query in candidates.queries.tolist()]
    names, titles = (
        # A headline in capitals says nothing of the name's own case.
        [
            c.upper() if len(w) > 5 and w.isupper() else c
            for w, c in zip(written, cleans, strict=True)
        ]
        for cleans in (
            index.spellings.take(candidates.senses),
            index.titles.take(candidates.entries(index)),
        )
    )
    as_titles = [text[:1].upper() + text[1:] for text in written]
    return {
        "characters in common": cpdist(written, names, scorer=LCSseq.normalized_similarity),
        "edits from the title": np.minimum(cpdist(as_titles, titles, scorer=OSA.distance), 6),
    }


def lost_case(index: Index, queries: Queries, asked: Ids) -> Case:
    """For the queries `asked`, of which no letter is left."""
    candidates = by_context(index, asked, queries.terms[asked], _CUED_FOR_A_LOST_WORD)
    names = Phrases.stored(index, index.spellings, candidates.senses)
    listed = np.bincount(
        candidates.queries, index.links_to(candidates.entries(index)), len(queries)
    )
    presence: Features = {
        "always": np.ones(len(queries)),
        "links of the unlisted entries": np.log(index.total_links - listed + 1),
    }
    return _word_case(index, queries, candidates, names, presence)


def link_candidates(index: Index, queries: Queries, targets: Ids) -> tuple[Candidates, Array]:
    """Each anchor's known senses and its target (-1 if unknown); and which are new names."""
    nearest, distances = index.shortlist.nearest([fold(text) for text in queries.written], 3)
    rows, columns = np.nonzero(distances == 0)
    named = senses_of(index, rows, nearest[rows, columns], _SENSES_OF_AN_ANCHOR)
    is_target = named.entries(index) == targets[named.queries]
    others = np.setdiff1d(np.flatnonzero(targets >= 0), named.queries[is_target])
    unnamed = Candidates(others, index.usual_senses(targets[others]))
    both = named + unnamed
    order = both.pairs.argsort()
    return both.where(order), order >= len(named)


def link_case(index: Index, queries: Queries, targets: Ids) -> Case:
    candidates, is_unnamed = link_candidates(index, queries, targets)
    asked, entries = candidates.queries, candidates.entries(index)
    agreement = context_evidence(index, queries, asked, entries, are_links=True)
    evidence = commonness(index, candidates, ~is_unnamed, agreement.is_indexed)
    is_new = (evidence["links by this name"] < 0) & (evidence["name is a title"] == 0)

    names = Phrases.stored(index, index.spellings, candidates.senses)
    titles = Phrases.stored(index, index.titles, entries)
    written = Phrases.of(index, queries.written, np.arange(len(queries)))
    changed = spelling_fit(index, queries, candidates, titles, written)["words changed"]
    evidence["new name"] = is_new
    evidence["new name: words shared"] = is_new * (
        1 - changed / np.maximum(written.sizes[asked], 1)
    )
    evidence |= _as_context(agreement.evidence | document_fit(index, queries, asked, names, titles))
    presence: Features = {
        "always": np.ones(len(queries)),
        "unknown name": np.bincount(asked, ~is_new, len(queries)) == 0,
    }
    return Case(candidates, entries, evidence, presence)


def _word_case(
    index: Index, queries: Queries, candidates: Candidates, names: Phrases, presence: Features
) -> Case:
    """With the evidence that doesn't depend on the span's letters."""
    asked, entries = candidates.queries, candidates.entries(index)
    context = context_evidence(index, queries, asked, entries).evidence
    context |= document_fit(
        index, queries, asked, names, Phrases.stored(index, index.titles, entries)
    )
    return Case(candidates, entries, commonness(index, candidates) | _as_context(context), presence)


def _as_context(evidence: Features) -> Features:
    return {f"context: {name}": values for name, values in evidence.items()}
