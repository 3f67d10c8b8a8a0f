"""Evidence that a word which nobody marked means the entry that it would if it were a link.

Few words of a text name an entry. The rest are ordinary words, namesakes, parts of longer names or
misreadings.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glossator.explain.entries.answers import Answer
from glossator.explain.words.readings import log_odds
from glossator.explain.words.titles.corpus import (
    capitalised_shares,
    commonness,
    keyness,
    namesakes,
    trust_in,
)
from glossator.explain.words.titles.mentions import Mention
from glossator.explain.words.titles.surface import (
    Values,
    columns,
    letter_case,
    neighbours,
    reading,
    word_form,
)
from glossator.index.store import Index
from glossator.linear import Features

# Of the evidence that ranked the entry, what also tells whether any entry is meant.
LINK_FEATURES = (
    "context: log cosine",
    "context: term likelihood",
    "context: term overlap",
    "context: word before",
    "context: word after",
    "context: pair before",
    "context: pair after",
    "context: rarity of the name's words elsewhere",
    "context: rest of the title missing",
    "context: rest of the title elsewhere",
    "garbling cost per letter",
    "unseen senses",
    "name is a title",
    "capital lost",
    "capital gained",
)


class Linked(NamedTuple):
    """A mention, and its answer if it were marked."""

    mention: Mention
    answer: Answer

    @property
    def is_named(self) -> bool:
        """Whether the first candidate has a name for the whole mention."""
        name = self.answer.candidates[0].reading if self.answer.candidates else None
        return bool(name and not self.mention.is_lost and self.mention.part_of(name))


def title_evidence(index: Index, named: Sequence[Linked]) -> tuple[Features, Features]:
    """That each word is spelled as its first candidate's name, and that the name means it."""
    senses = np.array([answer.sense for _, answer in named], np.intp)
    mentions, names = [mention for mention, _ in named], index.spellings.take(senses)
    titles = [answer.candidates[0].title for _, answer in named]
    stop_words = index.language.stop_words
    both = columns(_as_a_link(answer) for _, answer in named)
    both |= columns(map(letter_case, mentions, names))
    both |= columns(map(word_form, mentions, names))
    both |= columns(neighbours(mention, stop_words) for mention in mentions)
    proper = capitalised_shares(index, senses, names)
    both["proper, after a name"] = proper * (both["name before"] + both["abbreviation before"])
    both["proper, before a name"] = proper * (both["name after"] + both["hyphen after a name"])
    corpus = commonness(index, senses, proper, both) | keyness(index, names)
    corpus |= columns(map(namesakes, names, titles))
    both |= {f"corpus: {name}": trust_in(index) * values for name, values in corpus.items()}
    spelling = columns(map(reading, mentions, names))
    spelling["odds as a link, if not read so"] = both["odds as a link"] * (
        1 - spelling["read as the name"]
    )
    return both | spelling, both


def _as_a_link(answer: Answer) -> Values:
    return {
        "always": 1.0,
        "odds as a link": log_odds(answer.probability),
        "share among the entries": answer.probability / (answer.presence + 1e-6),
        **answer.features,
    }
