import numpy as np
import pytest
import wordfreq

from glossator.explain.repair.language.counts import tally, values_of
from glossator.explain.repair.language.lexicon import lexicon_of, word_costs


def costs(language, *words):
    lexicon = lexicon_of(language)
    return word_costs(lexicon.costs, lexicon.alphabet.spell(words))


@pytest.mark.parametrize(("language", "word"), [("en", "new"), ("fr", "à"), ("de", "über")])
def test_a_listed_word_costs_what_wordfreq_says(language, word):
    (cost,), (is_listed,) = costs(language, word)
    assert is_listed
    assert np.exp(-cost) == pytest.approx(wordfreq.word_frequency(word, language), rel=0.01)


def test_an_unlisted_word_is_cheaper_as_a_compound_or_with_likely_letters():
    (compound, garbled, noise), is_listed = costs(
        "de", "lampenhoffnung", "lampcnhoffnnng", "lxmpqnhzffnkng"
    )
    assert not is_listed.any()
    assert compound + 5 < garbled < noise


def test_a_table_sums_by_key():
    keys = np.random.default_rng(0).integers(-(2**63), 2**63 - 1, 500)
    table = tally(np.concatenate([keys[:400], keys[:100]]))
    assert values_of(table, keys).tolist() == [2] * 100 + [1] * 300 + [0] * 100
