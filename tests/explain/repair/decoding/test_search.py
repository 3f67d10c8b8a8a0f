import random

import numpy as np
import pytest

from glossator.explain.repair.decoding.alignment import align
from glossator.explain.repair.decoding.channel import Channels, channels_of
from glossator.explain.repair.decoding.search import Beam, search
from glossator.explain.repair.language.alphabet import Alphabet, Spellings
from glossator.explain.repair.language.trie import NEVER, build_trie

ALPHABET = Alphabet()
WORDS = ["search", "sears", "thirty", "they", "modern", "modem", "number", "office", "of", "the"]
WIDE = Beam(60, 30.0, 8, 20.0)


def readings(written, channels, words=None, beam=WIDE):
    words = words or dict.fromkeys(WORDS, 8.0)
    trie = build_trie(ALPHABET.spell(list(words)), np.array(list(words.values())))
    _, paid, symbols = search(
        trie, np.array([0]), channels.costs["ocr"], channels.rules, ~ALPHABET.is_letter, NEVER,
        ALPHABET.spell([written]), np.array([45], np.float32), beam,
    )  # fmt: skip
    return dict(zip(ALPHABET.words(Spellings.of(symbols)), paid.tolist(), strict=True))


def cost(written, clean, channels):
    sides = ALPHABET.spell([written]), ALPHABET.spell([clean])
    return align(channels.costs["ocr"], channels.rules, *sides)[0][0]


def test_an_alignment_adds_up_its_cheapest_edits():
    channels = Channels.of(ALPHABET, {"ocr": {"rn<m": 2.0, "c<e": 3.0, " <": 4.0, "r<": 5.0}})
    assert cost("rnod crn", "modern", channels) == 2 + 4 + 3
    assert cost("Modern", "modern", channels) == 0


@pytest.mark.parametrize(
    ("written", "clean"),
    [("searh", "search"), ("rnodern", "modern"), ("of ce", "office"), ("ofthe", "of the")],
)
def test_the_best_reading_may_respell_join_or_split(written, clean):
    assert next(iter(readings(written, channels_of(ALPHABET)))) == clean


def test_the_search_pays_what_the_exact_alignment_does():
    draw, channels = random.Random(0), channels_of(ALPHABET)
    for _ in range(200):
        clean = draw.choice(WORDS[:8])
        at = draw.randrange(len(clean))
        written = clean[:at] + draw.choice(("", "x", "li", "e ")) + clean[at + 1 :]
        if written.strip() == written != clean:
            found = readings(written, channels)[clean]
            assert found == pytest.approx(cost(written, clean, channels), abs=1e-3), written


def test_a_narrow_beam_keeps_the_rare_word_that_the_next_letters_call_for():
    words = {"cable": 8.0, "gamut": 8.0, "matter": 8.0, "talon": 8.0, "harbour": 11.0}
    channels = Channels.of(ALPHABET, {"ocr": {f"x<{word[0]}": 4.0 for word in words}})
    assert readings("xarbour", channels, words, Beam(1, 9.0, 1, 1.0)) == {"harbour": 4.0}
