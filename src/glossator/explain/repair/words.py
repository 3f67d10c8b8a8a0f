"""A text's words as a proofreader sees them: "bo#t" and "photo- graph" are one word each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from glossator.arrays import Ids
from glossator.explain.repair.lexicon import UNLISTED
from glossator.explain.repair.vocabulary import Knowledge, Vocabulary
from glossator.text.contexts import MarkedTexts
from glossator.text.tokens import Codes, code_points, number_distinct

Mask = NDArray[np.bool_]

# What may stand between two tokens of one word. Each pattern opens with a set, for speed.
_INSIDE = re.compile(
    r"[#?_*\ufffd!|\]}{.$£€'’](?<=\w.)"
    r"(?:(?<=[#?_*\ufffd])[#?_*\ufffd]{0,5}|(?<=['’])(?!s\b)(?=\w\w?\b)|(?<=\bO['’])|(?<!['’]))",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"[-‐¬⸗\u00ad](?:[ \t]*(?:\r\n?|\n)[ \t]*|(?<=\w\w.) )")
_GAP = re.compile(r"[-‐¬⸗\u00ad\s]")
_LOST_AT_AN_END = "#\ufffd"
_LOST_AT_A_MARKED_END = "#\ufffd?_*!|[]{}"
# Any stretch between spaces that holds one of these is an address, a path, code, a name in
# camel case, or a transcription in a private alphabet.
_CODE = re.compile(
    r"[:.@`=\\(/&%~$A-Z\ue000-\uf8ff](?:(?<=[\ue000-\uf8ff])|(?<=[a-z]{3}[A-Z])[a-z]{2}"
    r"|(?<=:)(?://|:\w)|(?<=www\.)|(?<=@)(?=\w{2})|(?<=[`\\])|(?<=\w=)"
    r"|(?<=\w\()\)|(?<!\S/)(?<=/)\w|(?<=&)#?\w+;|(?<=%)[0-9A-F]{2}|(?<=[~.])/|(?<!\w\$)(?<=\$)\w"
    r"|(?<=\w\.)(?:com|org|net|edu|gov|io|uk|de|html?|php|pdf|txt|md|csv|xml|json|py|js|png|jpg)\b)"
)
_WHITE_SPACE = code_points(" \n\r\t\f")
# How much likelier than its two halves a word must be for them to be joined, in nats.
_ODDS_OF_FRAGMENT, _ODDS_IN_LINE, _ODDS_IF_MARKED = -8.0, 11.0, 4.0
_LEAST_JOINED = -60.0  # below this, the whole is no word of the language
_LEAST_SPACED_LETTERS = 4


@dataclass(frozen=True)
class TextWords:
    """Word i is `vocabulary.words[ids[i]]`, at `starts[i]:ends[i]` of the joined texts."""

    text: str
    codes: Codes  # of the text, and two line breaks after it
    starts: Ids
    ends: Ids
    ids: Ids
    owners: Ids  # each word's text
    is_broken: Mask  # it was put together from pieces, and its spelling omits the gaps
    is_code: Mask  # or a letter at an apostrophe: no word of the language
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def bounds(self) -> Ids:
        """Text t has the words `bounds[t]:bounds[t + 1]`, up to the last text that has any."""
        return self.owners.searchsorted(np.arange(self.owners[-1] + 2))


def find_words(text: str, marked: MarkedTexts, knowledge: Knowledge) -> TextWords:
    """The words of texts that are joined into `text`. None reaches across a marked span's ends."""
    tokens, codes = marked.tokens, code_points(text.replace("\u00a0", " ") + "\n\n")
    known = knowledge.look_up(tokens.words)
    owners = np.repeat(np.arange(len(marked.bounds) - 1), np.diff(marked.bounds))
    # In these masks, item i says whether token i goes on into token i + 1.
    is_inside = _gaps_matching(_INSIDE, text, marked)
    is_break = _breaks(text, codes, marked, known, knowledge)
    may_join = owners == np.roll(owners, -1)
    may_join[marked.firsts[marked.firsts > 0] - 1] = False
    may_join[marked.lasts[marked.lasts > 0] - 1] = False
    may_join[-1] = False
    is_break &= may_join
    lasts = np.flatnonzero(~(is_inside & may_join | is_break))
    firsts = np.concatenate([[0], lasts[:-1] + 1])

    token_starts, token_ends = _widen(text, codes, marked)
    starts, ends, ids = token_starts[firsts], token_ends[lasts], tokens.ids[firsts]
    is_broken = np.logical_or.reduceat(is_break, firsts)
    changed = np.flatnonzero((starts != tokens.starts[firsts]) | (ends != tokens.ends[firsts]))
    spellings = [without_gaps(text[starts[i] : ends[i]]).lower() for i in changed.tolist()]
    numbers, distinct = number_distinct(tokens.words + spellings)
    ids[changed] = numbers[len(known) :]
    known += knowledge.look_up(distinct[len(known) :])
    is_ending = np.isin(codes[starts - 1], code_points("'’")) & (starts - 1 == np.roll(ends, 1))
    is_ending |= np.roll(is_ending, -1)
    is_code = _in_code(text, codes, starts) | is_ending & (ends - starts == 1)
    return TextWords(text, codes, starts, ends, ids, owners[firsts], is_broken, is_code, known)


def without_gaps(word: str) -> str:
    """A broken word in one piece."""
    return _GAP.sub("", word)


def _gaps_matching(pattern: re.Pattern[str], text: str, marked: MarkedTexts) -> Mask:
    """Whether all that lies between each token and the next is a match."""
    tokens = marked.tokens
    starts, ends = np.array([m.span() for m in pattern.finditer(text)], np.intp).reshape(-1, 2).T
    before = tokens.starts.searchsorted(ends) - 1
    fits = (before >= 0) & (tokens.ends[before] >= starts)
    fits &= np.append(tokens.starts, -1)[before + 1] == ends
    matches = np.zeros(len(tokens), bool)
    matches[before[fits]] = True
    return matches


def _breaks(
    text: str, codes: Codes, marked: MarkedTexts, known: Vocabulary, knowledge: Knowledge
) -> Mask:
    """Whether each token and the next are pieces of one word."""
    tokens = marked.tokens
    ids, following = tokens.ids, np.roll(tokens.ids, -1)
    is_alphabetic = np.array([not any(map(str.isdecimal, (w[0], w[-1]))) for w in tokens.words])
    are_alphabetic = is_alphabetic[ids] & is_alphabetic[following]
    is_narrow = (np.roll(tokens.starts, -1) - tokens.ends == 1) & are_alphabetic
    at_space = is_narrow & (codes[tokens.ends] == ord(" "))
    at_line_end = _gaps_matching(_LINE_BREAK, text, marked) & are_alphabetic
    is_letter = tokens.ends - tokens.starts == 1
    at_line_end &= ~np.roll(is_letter, -1)  # that is a speck in the margin
    depth = np.bincount(marked.firsts, minlength=len(ids) + 1)
    depth -= np.bincount(marked.lasts, minlength=len(ids) + 1)
    is_marked = depth.cumsum()[:-1] > 0
    at_hyphen = is_narrow & (codes[tokens.ends] == ord("-")) & is_marked

    apart = known.priors[ids] + known.priors[following]
    odds = np.where(is_marked, _ODDS_IF_MARKED, _ODDS_IN_LINE)
    rarer = np.minimum(known.priors[ids], known.priors[following])
    # A piece that is no word is hardly half of a hyphenated compound.
    line_end_odds = np.where(rarer < knowledge.lexicon.floor, _ODDS_OF_FRAGMENT, 0)
    needed = np.where(at_line_end, apart + line_end_odds, np.maximum(apart + odds, rarer + 1))
    is_capital = (codes[tokens.starts] >= ord("A")) & (codes[tokens.starts] <= ord("Z"))
    opens_name = np.roll(is_capital & (codes[tokens.starts + 1] >= ord("a")), -1)
    tried = np.flatnonzero((at_line_end | (at_space | at_hyphen) & (needed < -6)) & ~opens_name)
    pairs = zip(ids[tried].tolist(), following[tried].tolist(), strict=True)
    joined = [known.words[left] + known.words[right] for left, right in pairs]
    together = knowledge.lexicon.log_frequencies(joined)
    # Only at a line end may the whole be a word that the list lacks.
    ending = np.flatnonzero(at_line_end[tried])
    wholes = [joined[i].replace("\u00ad", "") for i in ending.tolist()]
    written = set(tokens.words)
    is_written = np.array([whole in written for whole in wholes], bool)
    together[ending] = np.where(is_written, 0, knowledge.look_up(wholes).priors)

    is_break = np.zeros(len(ids), bool)
    is_break[tried[together > np.maximum(needed[tried], _LEAST_JOINED)]] = True
    is_spacing = at_space & is_letter & np.roll(is_letter, -1)
    is_break[is_spacing] = False
    for first, last in _spaced_words(is_spacing, ids, known, knowledge):
        is_break[first:last] = True
    return is_break


def _spaced_words(
    is_spacing: Mask, ids: Ids, known: Vocabulary, knowledge: Knowledge
) -> Iterator[tuple[int, int]]:
    """The first and last token of each word written as "N e w c a s t l e"."""
    edges = np.flatnonzero(np.diff(is_spacing, prepend=False, append=False)).reshape(-1, 2)
    runs = edges[edges[:, 1] - edges[:, 0] >= _LEAST_SPACED_LETTERS - 1].tolist()
    if not runs:
        return
    spelled = [
        "".join(known.words[i] for i in ids[first : last + 1].tolist()) for first, last in runs
    ]
    # A word such as "a" or "I" may stand before or after it.
    options = knowledge.look_up([part for word in spelled for part in (word, word[1:], word[:-1])])
    is_listed = (options.listed > UNLISTED).reshape(-1, 3)
    scores = options.priors.reshape(-1, 3) - [0, 4, 4]
    for i, ((first, last), word) in enumerate(zip(runs, spelled, strict=True)):
        may_trim = len(word) > _LEAST_SPACED_LETTERS and is_listed[i].any()
        best = int(scores[i].argmax()) if may_trim else 0
        is_wordlike = len(word) > 5 and options.letters[3 * i] > -3 * len(word)
        if (is_listed[i, best] or is_wordlike) and word not in ascii_lowercase:
            yield first + (best == 1), last - (best == 2)


def _widen(text: str, codes: Codes, marked: MarkedTexts) -> tuple[Ids, Ids]:
    """The tokens' starts and ends, with the lost letters beside them, and cut at spans' ends."""
    tokens = marked.tokens
    starts, ends = tokens.starts.copy(), tokens.ends.copy()
    lost = code_points(_LOST_AT_AN_END)
    for _ in range(3):
        starts -= np.isin(codes[starts - 1], lost)
        ends += np.isin(codes[ends], lost)
    for first, last, start, end in zip(
        marked.firsts, marked.lasts - 1, marked.starts, marked.ends, strict=True
    ):
        if first <= last:
            if not text[start : starts[first]].strip(_LOST_AT_A_MARKED_END):
                starts[first] = start
            if not text[ends[last] : end].strip(_LOST_AT_A_MARKED_END):
                ends[last] = end
    return starts, ends


def _in_code(text: str, codes: Codes, starts: Ids) -> Mask:
    signs = [match.start() for match in _CODE.finditer(text)]
    if not signs:
        return np.zeros(len(starts), bool)
    spaces = np.flatnonzero(np.isin(codes, _WHITE_SPACE))
    return np.isin(spaces.searchsorted(starts), spaces.searchsorted(signs))
