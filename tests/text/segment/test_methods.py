import random
from collections import Counter
from itertools import combinations, pairwise
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tokenize import TextTilingTokenizer
from scipy import sparse

from glossator import UsageError
from glossator.text.segment.cohesion import Cohesion, best_partition
from glossator.text.segment.methods import make_segmenter
from glossator.text.segment.texttiling import block_similarity, dips, moving_average

TOPICS = (
    "puffin tern gull nest egg wing beak chick",
    "bank loan debt cash tax profit bond fund",
    "oven flour yeast dough crust loaf salt crumb",
)
METHODS = [
    "auto",
    "texttiling",
    "texttiling:unit=pseudo,length=6,similarity=cosine",
    "texttiling:similarity=jaccard,rounds=2,snap=sentence",
]


def sentences(topic, count=8):
    dice = random.Random(topic)
    return [" ".join(dice.sample(topic.split(), 6)).capitalize() + "." for _ in range(count)]


def cut(method, text):
    return [text[start:end] for start, end in make_segmenter(method).segment(text).spans]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("separator", [" ", "\n\n", "\r\n\r\n"])
def test_cuts_fall_where_the_topic_changes(method, separator):
    parts = [" ".join(sentences(topic)) for topic in TOPICS]
    assert cut(method, separator.join(parts)) == parts


@pytest.mark.parametrize("method", METHODS)
def test_the_curve_is_lowest_at_the_change(method):
    first, second = (" ".join(sentences(topic)) for topic in TOPICS[:2])
    found = make_segmenter(method).segment(f"{first} {second}")
    assert found.positions[np.argmin(found.coherence)] == len(first) + 1


@pytest.mark.parametrize("method", ["auto", "texttiling"])
def test_text_without_punctuation_is_cut_too(method):
    dice = random.Random(0)
    parts = [" ".join(dice.choices(topic.split(), k=200)) for topic in TOPICS]
    starts = {span.start for span in make_segmenter(method).segment(" ".join(parts)).spans}
    assert {len(parts[0]) + 1, len(parts[0]) + len(parts[1]) + 2} <= starts


def test_chinese_is_cut():
    parts = ["海鸟在悬崖上筑巢产卵。" * 8, "银行提高贷款利率税收。" * 8]
    assert cut("auto", "".join(parts)) == parts


def test_texttiling_snaps_to_a_paragraph_break_nearby():
    birds, money = sentences(TOPICS[0]), sentences(TOPICS[1])
    paragraphs = [" ".join(birds + money[:2]), " ".join(money[2:])]
    text = "\n\n".join(paragraphs)
    assert cut("texttiling:spread=0", text) == paragraphs
    assert cut("texttiling:spread=0,snap=sentence", text)[0] == " ".join(birds)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["Cats", "purr", "the", ". ", " ", "\n\n", "\r", "。", "?", "\x1c", "\ud800"]
        ),
        max_size=40,
    )
)
def test_segments_cover_any_text_in_order(method, words):
    text = "".join(words)
    found = make_segmenter(method).segment(text)
    assert "".join("".join(cut(method, text)).split()) == "".join(text.split())
    assert all(left.end <= right.start for left, right in pairwise(found.spans))
    assert len(found.positions) == len(found.coherence)
    assert all(0 <= value <= 1 + 1e-9 for value in found.coherence)


def test_hand_worked_block_similarity():
    units = sparse.csr_array(np.array([[1.0, 0], [1, 1], [0, 1], [0, 2]]))
    # Blocks of two: (1,0)|(1,2), (2,1)|(0,3) and (1,2)|(0,2).
    expected = [1 / sqrt(5), 1 / sqrt(5), 2 / sqrt(5)]
    assert block_similarity(units, 2, "cosine") == pytest.approx(expected)
    assert block_similarity(units, 2, "jaccard") == pytest.approx([0.5, 0.5, 0.5])
    first, second = log(4 / 2), log(4 / 3)
    weighted = first / sqrt(first**2 + 4 * second**2)
    assert block_similarity(units, 2, "cosine-idf")[0] == pytest.approx(weighted)


def test_hand_worked_smoothing_and_depths():
    assert moving_average(np.array([3.0, 0, 6, 0]), 3) == pytest.approx([1.5, 3, 2, 3])
    gaps, depths = dips(np.array([0.5, 0.9, 0.6, 0.2, 0.7, 0.4, 0.4, 0.4, 0.8, 0.1]))
    assert gaps.tolist() == [3, 6]
    assert depths == pytest.approx([0.9 + 0.7 - 0.4, 0.7 + 0.8 - 0.8])


def test_depths_agree_with_nltk():
    curve = np.random.default_rng(0).random(200)
    gaps, depths = dips(curve)
    inner = (gaps >= 5) & (gaps < 195)  # NLTK leaves out the ends
    expected = np.array(TextTilingTokenizer(stopwords=[])._depth_scores(curve.tolist()))
    assert depths[inner] == pytest.approx(expected[gaps[inner]])


@pytest.mark.parametrize("seed", range(5))
def test_the_default_finds_the_most_probable_partition(seed):
    dice = np.random.default_rng(seed)
    units = [
        dice.integers(-1, 4, dice.integers(0, 6)) + 3 * (n // 3) * (seed % 2) for n in range(8)
    ]

    def log_probability(first, end):
        seen, total = Counter(), 0.0
        for term in np.concatenate(units[first:end]):
            if term >= 0:
                total += log((seen[term] + 0.5) / (seen.total() + 10 * 0.5))
                seen[term] += 1
        return total - 0.3

    def total(firsts):
        return sum(log_probability(*pair) for pair in pairwise([*firsts, 8]))

    every = [(0, *cuts) for count in range(8) for cuts in combinations(range(1, 8), count)]
    bounds = np.cumsum([0, *map(len, units)])
    fits = Cohesion(prior=0.5, vocabulary=10).fits(np.concatenate(units), bounds)
    assert total(best_partition(fits - 0.3)) == pytest.approx(max(map(total, every)))


def test_no_segment_passes_the_longest():
    assert {part.count(".") for part in cut("auto:longest=5", "Puffins nest here. " * 20)} == {5}


@pytest.mark.parametrize(
    "method", ["c99", "texttiling:block=0", "texttiling:unit=word", "auto:prior=0"]
)
def test_wrong_settings_are_refused(method):
    with pytest.raises(UsageError):
        make_segmenter(method)
