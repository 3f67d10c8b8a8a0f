"""The texts that the decoder is fitted on: real scans, clean prose, and damage done to that."""

import pydoc_data.topics
import random
import re
import unicodedata
import zlib
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import wordfreq
from rapidfuzz.distance import Levenshtein

from glossator.explain.repair.calibration.features import consonant_keys
from glossator.explain.repair.language.counts import values_of
from glossator.explain.repair.language.lexicon import lexicon_of
from scripts.word_data import records

SCANS = ("bln-en", "icdar-en", "overproof-en", "icdar-fr", "dta-de", "nzz-de")
_TWINS = dict(zip("mheloindy", ("rn", "b", "c", "1", "0", "l", "u", "cl", "v"), strict=True))
_TWINS |= dict(zip("EOIGBRNDSL", "F0lCRBMO5I", strict=True))
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_ALIKE = (
    "c s", "c k", "s z", "f ph", "g j", "i y", "ie ei", "ee ea", "ee ie", "ou o", "ou u", "ow ou",
    "er ur", "er ir", "er or", "er ar", "er re", "le el", "le al", "ti sh", "ti si", "ti ci",
    "x cs", "sc s", "ck k", "ck c", "wh w", "gh ", "ai a", "ai ay", "oa o", "oo u", "qu q", "ch sh",
    "m n", "t d", "y ey", "y ie", "ce se", "ous us", "au or", "h ", "ed t", "ed d", "ia a", "io o",
)  # fmt: skip
_UNITS = (
    "h", "d", "s", "g", "m", "l", "kg", "mg", "ml", "mL", "mM", "nM", "kDa", "kb", "bp", "nm", "mm",
    "cM", "Hz", "kV", "hr", "min", "wt", "rpm",
)  # fmt: skip
# Of symbols: a capital, a small letter, a digit, or the beginning of a word.
_SHAPES = (
    "Xxx9", "XxxX", "XX", "XXX", "xXXX", "XxXx", "X9", "XxX", "xxx9", "x", "X", "9", "xxxX", "W9",
    "w9", "W9x", "wX", "Xx9",
)  # fmt: skip


class Pair(NamedTuple):
    text: str
    truth: str


@cache
def scans(name):
    """The passages of one collection of `fit/`, by source."""
    passages = sorted(records(f"real/fit/ocr-{name}"), key=lambda passage: passage["id"])
    # The Deutsches Textarchiv keeps black letter's one capital for I and J.
    capital_i = re.compile(r"\bJ(?=[^\Waeiouäöüy_]|\b)" if name == "dta-de" else "$^")
    pairs = [Pair(*(capital_i.sub("I", p[side]) for side in ("text", "truth"))) for p in passages]
    return [rebroken(pair, "-", name[-2:]) for pair in pairs] if "icdar" in name else pairs


def rebroken(pair, gap, language):
    """A scan whose words, broken by a hyphen within a line, are broken by `gap` instead.

    Some transcribers kept such hyphens and others didn't. Here the true word is always whole.
    """
    return Pair(with_breaks(pair.text, gap, language), with_breaks(pair.truth, "", language))


def with_breaks(text, gap, language):
    """The text with `gap` for each hyphen that breaks a word and makes no compound."""
    frequencies = wordfreq.get_frequency_dict(language)

    def mended(match):
        words = (match[1], match[2], match[1] + match[2])
        head, tail, whole = (frequencies.get(word.lower(), 1e-9) for word in words)
        is_break = whole > 300 * head * tail and match[2].islower()
        return match[1] + gap + match[2] if is_break else match[0]

    return re.sub(r"([^\W\d]{2,})-([^\W\d]{2,})", mended, text)


@cache
def articles():
    """Passages of the training articles, a list for each article."""
    found = []
    for article in records("articles/train")[::4]:
        paragraphs = article["text"].split("\n\n")[:16]
        found.append(["\n\n".join(paragraphs[i : i + 2]) for i in range(0, len(paragraphs), 2)])
    return found


def manuals():
    """Technical prose with code in it: Python's own help."""
    topics = sorted(set(pydoc_data.topics.topics.values()))
    return [" ".join(topic.replace('"', "").split())[:4000] for topic in topics]


def comments():
    """Sentences from the comments of Python's library, with jargon that no dictionary has."""
    listed, found = wordfreq.get_frequency_dict("en"), set()
    for path in Path(random.__file__).parent.glob("*.py"):
        for block in re.findall(r"(?:^ *# .*\n)+", path.read_text("utf-8"), re.MULTILINE):
            for sentence in re.split(r"(?<=\w\.) ", " ".join(block.replace("# ", " ").split())):
                rare = [
                    w for w in re.findall(r"\b[a-z]{4,}\b", sentence) if listed.get(w, 0) < 1e-7
                ]
                if rare and 40 < len(sentence) < 250 and not re.search(r"[=()\[]", sentence):
                    found.add(sentence)
    return sorted(found)


@cache
def shared_misspellings():
    """By word of the dictionary, the like words that only the frequency list has, as "recieve"."""
    lexicon, shares = lexicon_of("en"), wordfreq.get_frequency_dict("en")
    words = [word for word in shares if len(word) > 5 and word.isascii() and word.isalpha()]
    spellings, by_consonants, found = lexicon.alphabet.spell(words), {}, {}
    approvals = values_of(lexicon.pairs.shares, spellings.keys()) > 0
    for word, key, is_approved in zip(words, consonant_keys(spellings), approvals, strict=True):
        alike = by_consonants.setdefault(key, [])
        if is_approved:
            alike.append(word)
            continue
        for right in alike:  # the commonest first
            is_near = Levenshtein.distance(word, right) <= 2 and word[-1] == right[-1]
            if is_near and 20 < shares[right] / shares[word] < 2000:
                found.setdefault(right, []).append(word)
                break
    return found


def misspelt(word, draw):
    """A word as a hasty typist or a poor speller might write it."""
    for _ in range(draw.choice((1, 1, 1, 2, 2, 3)) if len(word) > 5 else 1):
        word = _slip(word, draw)
    return word


def _slip(word, draw):
    for _ in range(30):
        i = draw.randrange(draw.random() > 0.15, len(word)) if len(word) > 1 else 0
        head, letter, tail = word[:i], word[i], word[i + 1 :]
        row = next((row for row in _KEYS if letter in row), ascii_lowercase)
        beside = draw.choice(row[max(0, row.find(letter) - 1) : row.find(letter) + 2] or "e")
        a, b = draw.sample(draw.choice(_ALIKE).split(" "), 2)
        slips = (
            (5, head + draw.choice("aaeeeiiou") + tail, letter in "aeiou"),
            (2, head + tail, len(word) > 2),
            (2, head + tail, letter in "aeiou" and len(word) > 3),
            (14, head + tail, tail[:1] == letter),
            (1.5, head + letter * 2 + tail, letter in "cdflmnprst" and i),
            (1.3, head + tail[:1] + letter + tail[1:], True),
            (0.6, head + beside + tail, True),
            (0.3, head + letter + beside + tail, True),
            (1, head + letter + draw.choice("aeeeiou") + tail, True),
            (0.9, head + draw.choice("cdhhlnrstw") + draw.choice(("", letter)) + tail, True),
            (30, head + b + word[i + len(a) :], a and word.startswith(a, i)),
        )
        _, slipped, is_possible = draw.choices(slips, [slip[0] for slip in slips])[0]
        if is_possible and slipped and slipped != word:
            return slipped
    return word


def mistyped(text, rate, draw):
    """Some words are hard for everyone, and are mostly misspelt in the same way."""

    def word(match):
        hardness = 7 if zlib.crc32(match[1].encode()) % 12 == 0 and len(match[1]) > 4 else 0.5
        if draw.random() > rate * hardness * min(len(match[1]), 8) / 5:
            return match[0]
        if match[2] and draw.random() < 0.06:
            return match[1]
        if len(match[1]) > 5 and draw.random() < 0.03:
            cut = draw.randrange(2, len(match[1]) - 1)
            return f"{match[0][:cut]} {match[0][cut:]}"
        if match[1] in shared_misspellings() and draw.random() < 0.6:
            return draw.choice(shared_misspellings()[match[1]][:2]) + match[2]
        return misspelt(match[1], seeded(match[1]) if draw.random() < 0.6 else draw) + match[2]

    return re.sub(r"\b([A-Za-z][a-z]+)\b( ?)", word, text)


def in_dialect(text, draw):
    """Right text as a novelist writes speech, with the same respelling throughout."""
    rules = [
        (r"(?<=\w\w)ing\b", "in'"), (r"\band\b", "an'"), (r"\bof\b", "o'"), (r"\bthem\b", "'em"),
        (r"\bh(?=[aeiou]\w)", "'"), (r"(?<=\w\w[^e])ed\b", "'d"),
        (r"\b(?:a|be)(?=[bcfg]\w{3})", "'"), (r"\bth(?=[aei])", "d"), (r"(?<=\w\w)ow\b", "er"),
        (r"(?<=\w[sn])[td]\b", "'"), (r"(?<=\w\w)er\b", "ah"), (r"\byou\b", "ye"),
        (r"\bwas\b", "wuz"), (r"\bto\b", "ter"), (r"(?<=\w)ve(?=r)", "'e"),
        (r"\b(?=\w{3,}ing\b)", "a-"), (r"\b(to|any|every)(?=day|one|thing|body)", r"\1-"),
        (r"\b[Ii]t (?=w[aeio]|is\b)", "'t"),
    ]  # fmt: skip
    for pattern, spoken in draw.sample(rules, 7):
        share = draw.uniform(0.05, 0.5)
        text = re.sub(pattern, lambda m: m.expand(spoken) if draw.random() < share else m[0], text)  # noqa: B023
    return text


def with_symbols(text, draw):
    """Right text as a scientist writes: quantities, labels, and made-up symbols that recur."""

    def symbol():
        kinds = {"X": ascii_lowercase.upper(), "x": "aeioubcdglmnprst", "9": "1111222345679"}
        # Many are all but a word.
        word = draw.choice(wordfreq.top_n_list("en", 20_000)[500:])[: draw.randint(3, 4)]
        kinds |= {"w": [word], "W": [word.title()]}
        return "".join(draw.choice(kinds[kind]) for kind in draw.choice(_SHAPES))

    symbols, rate = [symbol() for _ in range(4 + len(text) // 1500)], draw.uniform(0.03, 0.15)

    def gap(_):
        if draw.random() > rate:
            return " "
        quantity = f"{draw.randrange(1, draw.choice((10, 100)))} {draw.choice(_UNITS)}"
        return f" {draw.choice((quantity, draw.choice(symbols), draw.choice(symbols), symbol()))} "

    return re.sub(" ", gap, text)


def _unaccented(match):
    return unicodedata.normalize("NFD", match[0])[0]


def _seldom_a_space(match):
    """As where a line ended, and its hyphen was lost."""
    return " " * (match.start() % 9 == 0)


_LIGATURE, _ACCENT = "ffi|ffl|fi|fl|ff", "[àáâäçèéêëíîïñóôöùúûü]"
DAMAGE = {
    "any": [
        [(_LIGATURE, "")],
        [(_LIGATURE, " ")],
        [(_LIGATURE, "\0")],
        [(_LIGATURE, r" \g<0> ")],
        [(_LIGATURE, r"\g<0> ")],
        [(r"s(?=[a-zäöüé])", "f")],
        [(r"(?<=\w)l", "I"), ("I(?=[a-z]{2})(?<!\\wI)", "l")],
        [(r"(?<=[a-zé]{2})(?<=[aeiouénr])(?=[bcdfglmprstv][aeioué][a-zé])", _seldom_a_space)],
        [(r"\bI\b", "|"), (r"(?<=[A-Z])I|I(?=[A-Z])", "l")],
    ],
    "accented": [
        [(_ACCENT, "\ufffd")],
        [(_ACCENT, _unaccented)],
        [("[äöüé]", r" \g<0>")],
        [(r"(?<=\w)'(?=\w)", "")],
    ],
}


def damaged(text, rules, share, draw):
    """Text with one kind of systematic damage, in this share of the places open to it."""
    for pattern, written in rules:

        def replace(match, written=written):
            if draw.random() > share:
                return match[0]
            return written(match) if callable(written) else match.expand(written)

        text = re.sub(pattern, replace, text)
    return re.sub("  +", " ", text)


def with_slips(text, rate, draw):
    """The slips of a good scan, and the marks of a person who couldn't read a letter."""

    def word(match):
        if draw.random() > rate:
            return match[0]
        i, kind = draw.randrange(len(match[0])), draw.random()
        if kind < 0.06:
            return " ".join(match[0])
        if kind < 0.12 and 1 < i < len(match[0]) - 2:
            return match[0][:i] + draw.choice(("- ", " ")) + match[0][i:]
        letter = (
            draw.choice("###??_*\ufffd") if kind < 0.35 else _TWINS.get(match[0][i], match[0][i])
        )
        if letter in "?_*" and i in (0, len(match[0]) - 1):
            return match[0]
        return match[0][:i] + letter + match[0][i + 1 + (letter == "*" and kind < 0.2) :]

    def ordinal(match):
        is_misread = draw.random() < 5 * rate
        return (
            match[0].replace("1", draw.choice("Il")).replace("0", "O") if is_misread else match[0]
        )

    return re.sub(r"\b\d\d(st|nd|rd|th)\b", ordinal, re.sub(r"[^\W\d_]{4,}", word, text))


def with_capitals(text, draw):
    """Right text with a few words, or all, in capitals, as in a heading or a notice."""
    share = draw.choice((0.1, 0.1, 1))
    return re.sub(r"\w+", lambda word: word[0].upper() if draw.random() < share else word[0], text)


def with_one_slip(text, draw):
    """As a good scan or a clean text has it. It is the same text if no word has room for one."""
    for word in draw.sample(words := list(re.finditer(r"\b[A-Za-z]{5,}\b", text)), len(words)):
        if places := [word.start() + i for i, letter in enumerate(word[0]) if letter in _TWINS]:
            at = draw.choice(places)
            return text[:at] + _TWINS[text[at]] + text[at + 1 :]
    return text


def with_coinages(text, draw):
    """Text in which a word that no list has recurs, and the same with one of those misread."""
    rare = [
        word
        for word in wordfreq.top_n_list("en", 90_000)[-9000:]
        if word.isalpha() and len(word) > 6
    ]
    coined = draw.choice(rare)[: draw.randint(4, 6)] + draw.choice(rare)[-draw.randint(3, 5) :]
    coined = coined.title() if draw.random() < 0.7 else coined
    parts = re.split(
        r"(?<= )([A-Z][a-z]{3,})" if coined.istitle() else r"(?<=the )([a-z]{5,})", text
    )
    places = draw.sample(range(1, len(parts), 2), min(len(parts) // 2, draw.randint(3, 5)))
    for place in places:
        parts[place] = coined
    truth = "".join(parts)
    i = draw.choice([i for i, letter in enumerate(coined) if letter in _TWINS] or [1])
    for place in places[:1]:
        parts[place] = coined[:i] + _TWINS.get(coined[i], "") + coined[i + 1 :]
    return Pair("".join(parts), truth)


def seeded(*name):
    return random.Random(repr(name))
