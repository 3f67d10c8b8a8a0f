"""What is never changed: code, addresses, markup, identifiers and numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from glossator.arrays import Array
from glossator.explain.repair.decoding.channel import LONGEST
from glossator.explain.repair.decoding.tokens import TOUCHING, Tokens
from glossator.explain.repair.language.alphabet import FOREIGN, SYMBOLS
from glossator.explain.repair.language.counts import values_of
from glossator.explain.repair.language.lexicon import Lexicon

WHOLLY_LOST = re.compile(r"[?\ufffd](?<![^\s(\"“'‘\[].)(?:(?<=\ufffd)\ufffd*+|\?{2,}+)(?!\w)")
# ERK5, Pax6, sha256, H2O2, D1R, and any number of three digits or more
_IDENTIFIER = re.compile(
    r"[A-Z]{2,}[a-z]?\d+[A-Za-z]?|[A-Z][a-z]{1,4}[2-9]|[A-Za-z]{2,}\d{2,}|\d{3,}"
    r"|[A-Z]\d\d+\w*|[A-Z]+[2-9]\d*[A-Z]\w*|[A-Z]\d+[A-Z]s?|[A-Z]\w*\d[A-Za-z]+\d+"
)
_NUMBERED = re.compile(r"([^\W\d_]{4,})\d|\d+([^\W\d_]{6,})")  # note1, 15million
_PLAIN_WORD = 12.0  # the highest cost of a word that may well be a part of an identifier

# A sign of one. It protects everything up to the white space on either side.
_SIGNS = (
    r"://|www\.|@(?<=\w@)[\w-]+\.\w\w",  # addresses
    r"\.(?<=\w\w\.)(?:com|org|net|edu|gov|html?|php|pdf|txt|md|py|js|json|xml|csv|png|jpg|exe)\b",
    r"/(?:(?<!\S/)|(?<=[.~]/))[\w.-]+/\w|\\(?<=[A-Z]:\\)|/[\w.-]{2,}/[\w.-]{2,}/",  # paths
    r"\(\)|::\w|=(?<=\w\w=)[\w\"']{2}|_(?<=\w_)[^\W_]{2,}_\w|__\w|--(?<!\S--)[a-z]{2}",  # code
    r"&#?\w{2,8};|\\(?<!\S\\)[a-z]{2,}\{",  # entities and TeX
    r"[ÃÂÐÑ][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]|â€|Ã(?<![A-Z]Ã)\s",  # mojibake
)  # fmt: skip
_STRETCHES = (
    r"(```+|~~~+)(?<![^\n]...)[^\n]*\n(?s:.*?)(?:\n\1|\Z)",
    r"```(?<=[ \t>]```)[^\n`]*\n(?s:.*?)\n[ \t>]*```",  # in a list or a quotation
    r"[aA](?<!\w.) [bB] [cC](?: \w\b)+",  # an alphabet, and no letter-spaced word
    r"['’](?<!\w.)[Tt](?:is|was|were|will|would)(?:n['’]t)?\b",  # elisions, not quoted slips
    r"``?(?<![\w`]`)(?=\S)[^`\n]{1,120}(?<=\S)``?(?!\w)",
    r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+))*\s*/?>",
    r"\]\([^\s()]+\)|\{\{[^{}\n]{1,120}\}\}",
)
_SIGN, _STRETCH = re.compile("|".join(_SIGNS)), re.compile("|".join(_STRETCHES))
_REST, _REACH = re.compile(r"\S*"), 300


def is_legible(tokens: Tokens, lexicon: Lexicon) -> Array:
    """Whether each token is in the language's script, and of a length that can be decoded."""
    spellings = tokens.spellings
    is_native = spellings.count_of(np.arange(SYMBOLS) == FOREIGN) == 0
    fits = (spellings.lengths > 0) & (spellings.lengths <= LONGEST) & (not lexicon.is_empty)
    is_lost = tokens.within([match.span() for match in WHOLLY_LOST.finditer(tokens.text)])
    return np.asarray((is_native & fits)[tokens.types] & ~is_lost)


def is_protected(tokens: Tokens, lexicon: Lexicon) -> Array:
    """Whether each token is an identifier, a number, or in one of the `protected_spans`."""

    def are_plain(keys: Array) -> Array:
        costs = values_of(lexicon.costs.listed, keys)
        return (costs > 0) & (costs < _PLAIN_WORD)

    spans = [
        (start + first, start + last)
        for start, end in pairwise(tokens.offsets.tolist())
        for first, last in protected_spans(tokens.text[start : end - 2])
    ]
    with_digits = np.flatnonzero(tokens.spellings.count_of(lexicon.alphabet.is_digit))
    words = [tokens.words[i] for i in with_digits]
    stems = [(m[1] or m[2]) if (m := _NUMBERED.fullmatch(word)) else "" for word in words]
    is_code = np.zeros(len(tokens.words), bool)
    is_code[with_digits] = are_plain(lexicon.alphabet.spell(stems).keys())
    is_code[with_digits] |= np.array([bool(_IDENTIFIER.fullmatch(word)) for word in words], bool)
    # file_name is an identifier, and v_lcano a word that has lost a letter.
    is_word = (are_plain(tokens.spellings.keys()) & (tokens.spellings.lengths > 1))[tokens.types]
    is_joint = np.array([word == "_" for word in tokens.words], bool)[tokens.types]
    is_joint &= (tokens.gaps[:-1] == TOUCHING) & (tokens.gaps[1:] == TOUCHING)
    joints = np.flatnonzero(is_joint)
    joints = joints[is_word[joints - 1] & is_word[joints + 1]]
    return np.asarray(
        is_code[tokens.types] | tokens.within(spans) | tokens.covered(joints - 1, joints + 2)
    )


def protected_spans(text: str) -> Iterator[tuple[int, int]]:
    """Addresses, paths, code, markup and mojibake, in no order, and perhaps overlapping."""
    for stretch in _STRETCH.finditer(text):
        yield stretch.span()
    end = 0
    while sign := _SIGN.search(text, end):
        head = _REST.match(text[max(end, sign.start() - _REACH) : sign.start()][::-1])
        tail = _REST.match(text, sign.end())
        assert head and tail
        end = tail.end()
        yield sign.start() - head.end(), end
