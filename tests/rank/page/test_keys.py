import random

import numpy as np
import pytest

from glossator.rank.page import keys
from glossator.text.languages import language_named
from glossator.text.tokens import find_tokens, from_code_points, number_distinct, tokenize


def keys_of(text, language="en"):
    codes, starts, ends = find_tokens(text)
    return keys.term_keys(language_named(language), from_code_points(codes), codes, starts, ends)


@pytest.mark.parametrize("slot_bits", [2, 17])
@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_two_tokens_share_a_key_exactly_if_they_share_a_stem(language, slot_bits, monkeypatch):
    monkeypatch.setattr(keys, "_SLOT_BITS", slot_bits)  # with few slots, words evict each other
    monkeypatch.setattr(keys, "_memory", keys.lru_cache(keys._Memory))
    dice = random.Random(0)
    pieces = [*"abeÄß019,.  北京", "ing ", "s ", " the ", " und ", "ﬁ", "\u00ad", "\ud800"]
    for length in (0, 1, 300, 300, 40_000):
        text = "".join(dice.choices(pieces, k=length))
        tokens = tokenize(text)
        stems = language_named(language).stems([tokens.words[i] for i in tokens.ids])
        found = keys_of(text, language).tolist()
        assert number_distinct(found)[0].tolist() == number_distinct(stems)[0].tolist()
        assert [key == keys.STOP_WORD for key in found] == [not stem for stem in stems]


def test_a_key_tells_its_kind():
    kinds = keys_of("The 1999 fare: 4,500 or 12, higher in Tables") & keys.KIND_MASK
    assert kinds[np.flatnonzero(kinds)].tolist() == [
        *(keys.YEAR, keys.WORD, keys.FIGURE, keys.SMALL_NUMBER),
        *(keys.COMPARING, keys.PRESENTING),
    ]


@pytest.mark.parametrize("length", [0, 1, 500])
def test_distinct_keys_agree_with_numpy(length):
    given = np.random.default_rng(0).integers(0, 99, length).astype(np.uint64)
    distinct, places, numbers = keys.distinct_keys(given)
    assert distinct.tolist() == np.unique(given).tolist() == given[places].tolist()
    assert distinct[numbers].tolist() == given.tolist()


def test_a_word_has_one_key_however_far_apart_its_uses_are():
    first, *_, last = keys_of("boats" + " " * 100_000 + "boats")
    assert first == last == keys_of("boats")[0]
