"""Evidence that a word which nobody marked means the entry that it would if it were a link.

Few words of a text name an entry. The rest are ordinary words, namesakes, parts of longer names or
misreadings, and each function here looks for one of those.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from glossator.arrays import Array, Ids
from glossator.explain.entries.answers import Answer
from glossator.explain.words.mentions import Mention, words_of
from glossator.explain.words.readings import letters_of, log_odds
from glossator.index.store import Index
from glossator.linear import Features
from glossator.text.garbling.edits import WILDCARDS
from glossator.text.spellings import fold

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
_TELLING_LINKS = 10_000  # what a corpus with this many links says of its names counts half
_REACH = 40  # characters, within which a neighbour is sought
_SENTENCE_OPENING = re.compile(r"(?:\A|[.!?:\"“—]|\n\s*\n)[\s\"“‘'(-]*\Z")
_WORD_BEFORE = re.compile(r"(?<![\w'’])(\w[\w'’]*)(\.?\s+|-)\Z")
_WORD_AFTER = re.compile(r"(\s+|-)(\w+)")
_QUALIFIER = re.compile(r" \(.*\)$|, .*$")
_FAR = 6  # edits, beyond which a name is simply another than the title
_LONGEST_ABBREVIATION = 4  # "Mr.", "Capt." or an initial

Values = dict[str, float]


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
    both = _columns(_as_a_link(answer) for _, answer in named)
    both |= _columns(map(_letter_case, mentions, names))
    both |= _columns(map(_word_form, mentions, names))
    both |= _columns(_longer_name(mention, stop_words) for mention in mentions)
    proper = _capitalised_shares(index, senses, names)
    both["proper, after a name"] = proper * (both["name before"] + both["abbreviation before"])
    both["proper, before a name"] = proper * (both["name after"] + both["hyphen after a name"])
    # A glossary or a few notes hold what their user means, and have too few links to tell by.
    trust = index.total_links / (index.total_links + _TELLING_LINKS)
    corpus = _commonness(index, senses, proper, both) | _columns(map(_namesakes, names, titles))
    both |= {f"corpus: {name}": trust * values for name, values in corpus.items()}
    spelling = _columns(map(_reading, mentions, names))
    spelling["odds as a link, if not read so"] = both["odds as a link"] * (
        1 - spelling["read as the name"]
    )
    return both | spelling, both


def _columns(rows: Iterable[Values]) -> Features:
    listed = list(rows)
    return {name: np.array([row[name] for row in listed], float) for name in listed[0]}


def _reading(mention: Mention, name: str) -> Values:
    """Whether the word is really the name, garbled."""
    suspect, spelling = mention.suspect, letters_of(name)

    def with_word(word: str) -> str:
        return letters_of(mention.before + word + mention.after)

    mended, seen = letters_of(mention.phrase), with_word(mention.written)
    readings = [(with_word(word), chance) for word, chance in suspect.readings]
    if readings and suspect.readings[0][1] > 0.5 and not mention.has_wildcards:
        readings[0] = (mended, readings[0][1])
    readings.append((seen, 1 - suspect.probability))
    own = sum(chance for letters, chance in readings if _is_form(letters, spelling))
    other = max(chance * (not _is_form(letters, spelling)) for letters, chance in readings)
    is_long = mention.span != mention.word
    return {
        "read as the name": own,
        "log read as the name": log(own + 0.02),
        "read as another word": other,
        "garbled at all": log(suspect.probability + 1e-3) * (seen != spelling),
        "letters changed": OSA.normalized_distance(seen, spelling),
        "letters changed in the reading": OSA.normalized_distance(mended, spelling),
        "wildcards": mention.has_wildcards,
        "wildcards that fit": _fits(mention.written, mention.part_of(name) or ""),
        "wildcards, read as another word": mention.has_wildcards * other,
        "digits": any(map(str.isdigit, mention.written)),
        "phrase": is_long,
        "phrase, read otherwise": is_long * (1 - min(own, 1)),
    }


def _fits(written: str, word: str) -> bool:
    """Whether the word is what was written, with letters in place of its wildcards."""
    return (
        len(written) == len(word)
        and fold(written) != fold(word)
        and all(a in WILDCARDS or fold(a) == fold(b) for a, b in zip(written, word, strict=True))
    )


def _is_form(letters: str, spelling: str) -> bool:
    """The same, or its plural or possessive."""
    return letters in (spelling, spelling + "s")


def _word_form(mention: Mention, name: str) -> Values:
    """A short word or a verb seldom names an entry, and nor does a near miss of a longer name."""
    phrase, words = mention.phrase.lower(), len(words_of(mention.phrase)) or 1
    is_other = not _is_form(letters_of(phrase), letters_of(name))
    return {
        "letters": log(len(phrase)),
        "words": log(words),
        "ends in -ed": phrase.endswith("ed"),
        "ends in -ing": phrase.endswith("ing"),
        "another spelling": is_other and not mention.has_wildcards,
        "another spelling of several words": is_other and words > 1,
    }


def _letter_case(mention: Mention, name: str) -> Values:
    """Ordinary words are no album's name, and a surname is no common noun."""
    start, phrase = mention.span.start, mention.phrase
    opens = bool(_SENTENCE_OPENING.search(mention.text, max(0, start - _REACH), start))
    is_headline = phrase.isupper() and not name.isupper()
    pairs = zip(words_of(phrase)[1:], words_of(name)[1:], strict=False)
    return {
        "lower case": not phrase[:1].isupper(),
        "capital in a sentence": phrase[:1].isupper() and not opens and not is_headline,
        "later capital lost": any(a[0].islower() and b[0].isupper() for a, b in pairs),
        "acronym": name.isupper(),
        "acronym lost": name.isupper() and not phrase.isupper(),
    }


def _longer_name(mention: Mention, stop_words: frozenset[str]) -> Values:
    """ "South Wales" may be the end of "New South Wales", and "Oxford" begin "Oxford-street"."""
    text, (start, end) = mention.text, mention.span
    left = _WORD_BEFORE.search(text, max(0, start - _REACH), start)
    right = _WORD_AFTER.match(text, end)
    before, gap_before = left.groups() if left else ("", "")
    gap_after, after = right.groups() if right else ("", "")
    is_capital = mention.phrase[:1].isupper()

    def is_name(word: str) -> bool:
        return is_capital and word[:1].isupper() and word.lower() not in stop_words

    is_stopped = "." in gap_before
    return {
        "name before": is_name(before) and not is_stopped,
        "abbreviation before": is_capital
        and is_stopped
        and before[0].isupper()
        and len(before) <= _LONGEST_ABBREVIATION,
        "name after": is_name(after),
        "hyphen beside": "-" in (gap_before, gap_after),
        "hyphen after a name": is_capital and gap_after == "-",
        "stop word before": before.lower() in stop_words,
        "other word after": bool(after) and after.lower() not in stop_words,
    }


def _namesakes(name: str, title: str) -> Values:
    """A name that is only a part of its title, or that needs a qualifier, has namesakes."""
    bare = _QUALIFIER.sub("", title)
    spelling, heading = letters_of(name), letters_of(bare)
    is_same = _is_form(spelling, heading)
    return {
        "name is the title": is_same,
        "title is qualified": title.endswith(")"),
        "title has a comma": ", " in title,
        "name is a part of the title": spelling in heading and " " in bare and not is_same,
        "likeness to the title": OSA.normalized_similarity(spelling, heading),
        "edits from the title": min(OSA.distance(name[:1].upper() + name[1:], title), _FAR),
        "words of the title": log(len(words_of(bare)) or 1),
    }


def _as_a_link(answer: Answer) -> Values:
    return {
        "always": 1.0,
        "odds as a link": log_odds(answer.probability),
        "share among the entries": answer.probability / (answer.presence + 1e-6),
        **answer.features,
    }


def _capitalised_shares(index: Index, senses: Ids, names: list[str]) -> Array:
    """Of each sense's links: near 1 for a proper name."""
    capitalised = index.capitalised_links_of(senses) + 0.5 * np.char.isupper(np.array(names, "U1"))
    return np.asarray(capitalised / (index.links_of(senses) + 0.5))


def _commonness(index: Index, senses: Ids, proper: Array, known: Features) -> Features:
    """How often the name is a link at all, and how well known the entry is.

    Counts are taken as shares of the corpus, or level off, so that they hold for a larger one.
    """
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
