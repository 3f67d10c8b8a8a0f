import numpy as np
import pytest

from glossator.explain.repair.language.alphabet import Alphabet
from glossator.explain.repair.language.lexicon import lexicon_of
from glossator.explain.repair.language.transitions import Transitions, transition_lift

ALPHABET = Alphabet()


def lift(language, left, right):
    lexicon = lexicon_of(language)
    classes = lexicon.transitions.classes_of(lexicon.alphabet.spell([left, right]))
    return transition_lift(*lexicon.transitions[1:], *classes)


def test_a_word_is_its_own_class_or_else_goes_by_its_longest_known_ending():
    names = np.frombuffer(b"the 00 -ing -g -0th", np.uint8)
    transitions = Transitions.of({"names": names, "vectors": np.zeros((2, 6, 1))}, ALPHABET)
    words = ["the", "42", "rowing", "log", "117th", "bathe", "7", ""]
    assert transitions.classes_of(ALPHABET.spell(words)).tolist() == [1, 2, 3, 4, 5, 0, 0, 0]


@pytest.mark.parametrize(
    ("language", "left", "right", "wrong"),
    [
        ("en", "to", "be", "he"),
        ("en", "was", "bamboozled", "bamboozles"),
        ("fr", "la", "maison", "maisons"),
        ("fr", "il", "a", "à"),
        ("de", "der", "regierung", "regieren"),
    ],
)
def test_what_grammar_allows_is_lifted_above_what_it_does_not(language, left, right, wrong):
    assert lift(language, left, right) > max(1, 2 * lift(language, left, wrong))


def test_a_language_that_was_not_fitted_lifts_nothing():
    assert lift("es", "la", "casa") == 1
