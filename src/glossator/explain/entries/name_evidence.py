"""What a candidate's name and title say: how common they are, and how they fit the document."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glossator.arrays import Array, Ids, Strings, expand, find_keys
from glossator.explain.entries.candidates import Candidates, senses_of
from glossator.explain.entries.queries import REACH, Queries
from glossator.index.keys import BLANK, Keys
from glossator.index.rows import MARKS, WORDS, KeyedTexts
from glossator.index.store import Index
from glossator.linear import Features

_SENSES_COUNTED = 100
_SENTENCE_OPENERS = [ord(mark) for mark in '\n.!?"“']


@dataclass(frozen=True)
class Phrases:
    """The tokens of one short text for each candidate or query. A token's `owner` is that."""

    owners: Ids
    words: Keys
    terms: Keys
    counts: Array  # of each word in the corpus
    firsts: Keys  # each owner's first word, and so on
    lasts: Keys
    initials: Array
    is_acronym: Array

    @classmethod
    def of(cls, index: Index, texts: Sequence[str], chosen: Ids) -> Phrases:
        keyed = KeyedTexts.of(texts, [()] * len(texts), index.language)
        bounds = keyed.marked.bounds
        starts, sizes = bounds[chosen], np.diff(bounds)[chosen]
        owners, tokens = expand(starts, sizes)
        counts = index.word_counts(keyed.word_keys)[keyed.marked.tokens.ids]
        words = np.append(keyed.words, np.uint32(BLANK))
        firsts, lasts = (words[np.where(sizes, at, -1)] for at in (starts, starts + sizes - 1))
        initials = np.array([text.lstrip("\"'‘“(")[:1] for text in texts], "U1")[chosen]
        is_acronym = np.array([text.isupper() for text in texts], bool)[chosen]
        return cls(
            owners,
            words[tokens],
            keyed.terms[tokens],
            counts[tokens],
            firsts,
            lasts,
            initials,
            is_acronym,
        )

    @classmethod
    def stored(cls, index: Index, strings: Strings, numbers: Ids) -> Phrases:
        distinct, chosen = np.unique(numbers, return_inverse=True)
        return cls.of(index, strings.take(distinct), chosen)

    @property
    def sizes(self) -> Ids:
        """The number of words of each owner."""
        return np.bincount(self.owners, minlength=len(self.firsts))

    def total(self, values: Array) -> Array:
        """The sum of a value for each token, by owner."""
        return np.bincount(self.owners, values, len(self.firsts))

    def keys(self, asked: Ids, values: Keys) -> Array:
        """A key for each token that tells its value and the query of its owner."""
        return asked[self.owners] << 32 | values


def commonness(
    index: Index, candidates: Candidates, is_named: Array | int = 1, uncounted: Array | int = 0
) -> Features:
    """`is_named` is false where a sense only stands in for its entry. Some links go `uncounted`."""
    entries = candidates.entries(index)
    distinct, names = np.unique(candidates.names(index), return_inverse=True)
    senses = senses_of(index, np.arange(len(distinct)), distinct, _SENSES_COUNTED)
    uses = index.links_of(senses.senses)
    links, entry_links, name_links = (
        np.maximum(counts.astype(float) - uncounted, 0)
        for counts in (
            index.links_of(candidates.senses) * is_named,
            index.links_to(entries),
            np.bincount(senses.queries, uses)[names] * is_named,
        )
    )
    # The share of senses seen once estimates the chance of one never seen (Good and Turing).
    rare_senses = np.bincount(senses.queries, uses == 1)[names] * is_named
    is_title = index.are_titles(candidates.senses) * is_named
    return {
        "links by this name": np.log(links + 0.3),
        "links by any name": np.log(entry_links + 0.3),
        "links with this name": np.log(name_links + 0.3),
        "unseen senses": np.log((rare_senses + 0.3) / (name_links + 1)),
        "name is a title": is_title,
        "name is a title, seldom linked": is_title / (links + 1),
        "has an article": index.have_articles(entries),
    }


def spelling_fit(
    index: Index, queries: Queries, candidates: Candidates, names: Phrases, written: Phrases
) -> Features:
    """What the written span says of each name, beyond the cost of garbling it."""
    asked = candidates.queries
    pairs, tokens = expand(written.owners.searchsorted(asked), written.sizes[asked])
    own = np.sort(names.owners << 32 | names.words)
    is_changed = find_keys(own, pairs << 32 | written.words[tokens]) < 0
    familiarity = np.log1p(written.counts[tokens]) * is_changed
    links = index.links_of(candidates.senses)
    capitalised = index.capitalised_links_of(candidates.senses)
    capitals = (capitalised + 0.5 * np.char.isupper(names.initials) + 0.02) / (links + 0.54)
    is_capital, is_lower = (
        np.char.isupper(written.initials)[asked],
        np.char.islower(written.initials)[asked],
    )
    opens_sentence = np.isin(queries.rows[:, MARKS], _SENTENCE_OPENERS)[asked]
    return {
        "words changed": np.bincount(pairs, is_changed, len(asked)),
        "known words changed": np.bincount(pairs, familiarity > 0, len(asked)),
        "familiarity of the words changed": np.bincount(pairs, familiarity, len(asked)),
        "capital gained": (is_capital & ~opens_sentence) * -np.log(capitals),
        "capital lost": is_lower * -np.log(1 - capitals),
        "other use of capitals": written.is_acronym[asked] != names.is_acronym,
    }


def document_fit(
    index: Index, queries: Queries, asked: Ids, names: Phrases, titles: Phrases
) -> Features:
    """Whether the name reads well in its place, and whether the document mentions it elsewhere."""
    before, after = queries.rows[asked, WORDS + 1], queries.rows[asked, WORDS + 2]
    rarities = index.rarities
    near = np.sort(
        (np.arange(len(queries))[:, None] << 32 | queries.terms[:, REACH - 3 : REACH + 3]).ravel()
    )

    def mentioned(phrases: Phrases, known: Array, scope: Ids) -> Array:
        places = find_keys(known, phrases.keys(scope, phrases.terms))
        return np.where(phrases.terms == BLANK, False, places >= 0)

    texts = queries.owners[asked]
    name_found, title_found = (mentioned(p, queries.outside, texts) for p in (names, titles))
    own = np.sort(names.owners << 32 | names.terms)
    is_qualifier = find_keys(own, titles.owners << 32 | titles.terms) < 0
    name_rarity, title_rarity = (
        rarities[p.terms & len(rarities) - 1] / 100 for p in (names, titles)
    )
    name_terms = np.maximum(names.total(names.terms != BLANK), 1)
    return {
        "pair before": _lift(index, before, names.firsts),
        "pair after": _lift(index, names.lasts, after),
        "rarity of the name's words elsewhere": names.total(name_found * name_rarity) / name_terms,
        "name next to the span": names.total(mentioned(names, near, asked)) == name_terms,
        "rest of the title elsewhere": titles.total(title_found * is_qualifier * title_rarity),
        "rest of the title nearby": titles.total(mentioned(titles, near, asked) * is_qualifier) > 0,
        "rest of the title missing": titles.total(~title_found * is_qualifier * title_rarity),
    }


def _lift(index: Index, lefts: Keys, rights: Keys) -> Array:
    """The logarithm of how much more often the pairs occur than chance would have it."""
    expected = index.word_counts(lefts) * index.word_counts(rights) / index.total_words
    seen = index.pair_counts(lefts, rights)
    return np.asarray(np.log((seen + 0.5) / (np.minimum(expected, 100) + 0.5)))
