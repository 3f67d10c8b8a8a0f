import numpy as np
import pytest

from glossator.explain.repair.decoding.lattice import _SLACK, Edges, no_usage, posteriors
from glossator.explain.repair.decoding.tokens import find_tokens
from glossator.explain.repair.language.english import no_pairs
from glossator.explain.repair.language.lexicon import lexicon_of
from glossator.explain.repair.language.vocabulary import Vocabulary


def test_posteriors_are_the_shares_of_the_paths_through_each_edge():
    lexicon = lexicon_of("en")
    tokens, vocabulary = find_tokens(["in to tbe"], lexicon), Vocabulary(lexicon, None, ())
    types, _ = vocabulary.of_types(tokens.words, tokens.spellings)
    readings = types.followed_by(vocabulary.of_readings(lexicon.alphabet.spell(["into", "the"])))
    first, second, third = tokens.types
    # in, into, to, tbe, the
    edges = Edges(
        np.array([0, 0, 1, 2, 2]),
        np.array([1, 2, 2, 3, 3]),
        np.array([first, 3, second, third, 4]),
        np.array([0, 2, 0, 0, 12], np.float32),
        np.array([-1, 0, -1, -1, 1]),
    )
    transitions, doubts = lexicon.transitions, np.zeros(3, np.float32)
    found = posteriors(tokens, edges, readings, no_usage(3), no_pairs(), transitions, doubts)
    weights = np.exp(-readings.words.costs[edges.readings] - edges.costs.astype(float))
    classes = readings.words.classes[edges.readings]
    lifts = np.exp(transitions.as_left[classes] @ transitions.as_right[classes].T) + _SLACK
    paths = [[0, 2, 3], [0, 2, 4], [1, 3], [1, 4]]
    shares = np.array([weights[path].prod() * lifts[path[:-1], path[1:]].prod() for path in paths])
    expected = [shares[[edge in path for path in paths]].sum() / shares.sum() for edge in range(5)]
    assert found.probabilities == pytest.approx(expected, rel=1e-3)
