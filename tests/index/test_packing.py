import numpy as np

from glossator.index import packing, pairs, varints
from glossator.index.array_folder import ArrayFolder
from glossator.index.checked import Runs


def test_numbers_take_the_units_that_they_need_and_come_back():
    numbers = np.array([0, 61_439, 61_440, 251_658_239, 251_658_240, 2**40, 2**51])
    units, places = varints.encode(numbers)
    assert list(np.diff(places)) == [1, 1, 2, 2, 3, 4, 4]
    found, offsets = varints.decode(units, places[[0, 3]], places[[3, 7]], False)
    assert (list(found), list(offsets)) == (list(numbers), [0, 3, 7])


def test_lists_keep_their_first_numbers_however_they_are_sliced(tmp_path):
    arrays, lengths = ArrayFolder(tmp_path / "arrays"), np.array([0, 4, 0, 0, 2, 0])
    slices = [np.array(s, np.uint32) for s in ([], [1, 1, 70_000, 80_000], [], [5, 2**32 - 1], [])]
    packing.write_lists(arrays, "lists", lengths, slices, 3)
    lists = Runs.named(arrays.trusted, "lists")
    found, offsets = varints.decode(*lists.locate(np.arange(len(lists))), True)
    assert (list(found), list(offsets)) == ([1, 1, 70_000, 5, 2**32 - 1], [0, 0, 3, 3, 3, 5, 5])


def test_stored_pair_counts_are_those_of_the_sketch(tmp_path):
    words = np.random.default_rng(0).zipf(1.5, 50_000).astype(np.uint32)
    arrays, sketch = ArrayFolder(tmp_path / "arrays"), pairs.empty_sketch(len(words))
    pairs.add_pairs(sketch, words)
    packing.write_pairs(arrays, sketch)
    expected = pairs.pair_counts(sketch, words[1:], words[:-1])
    assert {0, 14, 15, 16, 255} <= set(expected)
    assert (pairs.stored_pair_counts(arrays.trusted, words[1:], words[:-1]) == expected).all()
