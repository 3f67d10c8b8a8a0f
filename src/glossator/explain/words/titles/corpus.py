"""What the index says of a name and its entry, wherever they stand.

Counts are taken as shares of the corpus, or level off, so that they hold for a larger one.
"""

from __future__ import annotations

import re
from math import log

import numpy as np
from rapidfuzz.distance import OSA

from glossator.arrays import Array, Ids
from glossator.explain.words.readings import letters_of
from glossator.explain.words.titles.mentions import words_of
from glossator.explain.words.titles.surface import Values, is_form
from glossator.index.store import Index
from glossator.linear import Features

_QUALIFIER = re.compile(r" \(.*\)$|, .*$")
_FAR = 6  # edits, beyond which a name is simply another than the title
_TELLING_LINKS = 10_000


def trust_in(index: Index) -> float:
    """How much its counts tell, from 0 to 1.

    A glossary or a few notes have too few links to tell by, and hold what their user means.
    """
    return index.total_links / (index.total_links + _TELLING_LINKS)


def capitalised_shares(index: Index, senses: Ids, names: list[str]) -> Array:
    """Of each sense's links: near 1 for a proper name."""
    capitalised = index.capitalised_links_of(senses) + 0.5 * np.char.isupper(np.array(names, "U1"))
    return np.asarray(capitalised / (index.links_of(senses) + 0.5))


def commonness(index: Index, senses: Ids, proper: Array, known: Features) -> Features:
    """How often the name is a link at all, and how well known the entry is."""
    links, entry_links = index.links_of(senses), index.links_to(index.entries_of(senses))
    uses = index.name_counts(index.names_of(senses))
    linked = np.log((links + 0.3) / (uses + 1))
    seldom = 1 / np.sqrt(entry_links + 1)
    return {
        "size": np.ones(len(senses)),
        "linked share of the name's uses": linked,
        "frequency of the name": np.log((uses + 1) / index.total_words * 1e6),
        "frequency of the entry": np.log((entry_links + 1) / index.total_words * 1e6),
        "entry seldom linked": seldom,
        "name seldom linked": 1 / np.sqrt(links + 1),
        "proper": proper,
        "proper: linked share of the name's uses": proper * linked,
        "proper: entry seldom linked": proper * seldom,
        "proper: in lower case": proper * known["lower case"],
        "proper: words": proper * known["words"],
    }


def namesakes(name: str, title: str) -> Values:
    """A name that is only a part of its title, or that needs a qualifier, has namesakes."""
    bare = _QUALIFIER.sub("", title)
    spelling, heading = letters_of(name), letters_of(bare)
    is_same = is_form(spelling, heading)
    return {
        "name is the title": is_same,
        "title is qualified": title.endswith(")"),
        "title has a comma": ", " in title,
        "name is a part of the title": spelling in heading and " " in bare and not is_same,
        "likeness to the title": OSA.normalized_similarity(spelling, heading),
        "edits from the title": min(OSA.distance(name[:1].upper() + name[1:], title), _FAR),
        "words of the title": log(len(words_of(bare)) or 1),
    }


def keyness(index: Index, names: list[str]) -> Features:
    """Of each name's last word. A subject gathers in a few documents, and "nature" or "fact" don't.

    The measure is the residual IDF of Church and Gale (1995).
    """
    words = [(words_of(name.lower()) or [name])[-1] for name in names]
    terms = index.term_statistics(index.language.stems(words))
    counts, documents = terms.counts + 1, terms.total_documents + 1
    spread = np.log((terms.document_frequencies + 1) / documents)
    uses = index.word_counts(words) + 1
    return {
        "share of the documents": spread,
        "residual IDF": np.log(-np.expm1(-counts / documents)) - spread,
        "share of its stem's uses": np.log(uses / np.maximum(counts, uses)),
    }
