import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from linked import linked

from glossator import Document, Index, InputError, UsageError
from glossator.arrays import Strings
from glossator.index import inversion
from glossator.index.format import MANIFEST
from glossator.index.keys import keys_of
from glossator.index.rows import HEADER, KIND, LINK, MENTION, SIDE, KeyedTexts

PAGES = [
    linked("Red lava fills the [crater].\n\nThe [craters|Craters] smoke.", title="Etna"),
    linked("A crater is a bowl. Lava made it.", title="Crater", url="https://wiki.example/Crater"),
    Document("test", "", title="Craters", redirect="Crater"),
]


@pytest.fixture
def path(tmp_path):
    return Index.build(PAGES, tmp_path / "it's [an] index", jobs=1).path


def contexts_of(index, title):
    _, offsets, keys = index.contexts.of(np.array([index.find_entry(title)]))
    return np.split(keys, offsets[1:-1])


def test_entries_have_their_redirects_url_and_first_sentence(path):
    index = Index.open(path)
    assert list(index.titles) == ["Crater", "Etna"]
    assert (index.find_entry("Craters"), index.find_entry("Vesuvius")) == (0, None)
    assert (index.urls[0], index.summaries[0]) == (PAGES[1].url, "A crater is a bowl.")
    assert sorted(index.names) == ["crater", "craters", "etna"]


def test_counts_are_those_of_the_text(path):
    index = Index.open(path)
    found = index.term_statistics(["crater", "lava", "unseen"])
    assert [list(column) for column in found[:3]] == [[3, 2, 0], [2, 2, 0], [3, 2, 0]]
    assert found[3:] == (10, 2, 3)
    assert list(index.word_counts(["the", "craters", "unseen"])) == [2, 1, 0]
    assert list(index.pair_counts(keys_of(["red", "lava"]), keys_of(["lava", "red"]))) == [1, 0]


def test_a_names_count_is_of_its_words_linked_or_not(tmp_path):
    pages = [
        linked("The [Red Sea] is a [sea]. The red sea, the RED SEA coast and a red wine."),
        linked("It ends in red"),
        linked("Sea air of the [Côte d'Azur], or côte d'azur.", title="Air (gas)"),
    ]
    index = Index.build(pages, tmp_path / "index", jobs=1)
    counts = dict(zip(index.names, index.name_counts(np.arange(len(index.names))), strict=True))
    assert counts == {"red sea": 3, "sea": 5, "cote d'azur": 2, "air": 1}


def test_stored_contexts_are_the_rows_of_the_same_spans_as_queries(tmp_path, monkeypatch):
    """With more terms than one unit can number, and links that overlap, across several shards."""
    monkeypatch.setattr("glossator.index.build.staging._SHARD_BYTES", 100_000)
    draw, words = random.Random(0), (f"w{n}" for n in range(10**6))
    pieces = ["{}"] * 60 + ["the", "({}),", "Up", "7", "[{} of {}|A]", "[the|B].", "\n"]
    texts = [" ".join(draw.choices(pieces, k=draw.choice([3, 900]))) for _ in range(200)]
    pages = [linked(text.format(*islice(words, text.count("{}")))) for text in texts]
    index = Index.build(pages, tmp_path / "index", contexts=10_000, jobs=1)
    assert index.info()["terms"] > 2**16
    keyed = KeyedTexts.of([p.text for p in pages], [p.links for p in pages], index.language)
    stored = [row for title in "AB" for row in contexts_of(index, title) if row[KIND] == LINK]
    assert sorted(map(tuple, stored)) == sorted(map(tuple, keyed.span_rows()))


def test_a_links_context_is_twenty_terms_each_side(tmp_path):
    words = [f"w{n}" for n in range(50)]
    page = linked(" the ".join(words[:25]) + " [anchor] " + " of ".join(words[25:]))
    (row,) = contexts_of(Index.build([page], tmp_path / "index", jobs=1), "Anchor")
    assert row[KIND] == LINK
    assert list(row[HEADER:]) == list(keys_of(words[25 - SIDE : 25 + SIDE]))


def test_a_labelled_text_is_one_whole_context(tmp_path):
    words = [f"w{n}" for n in range(300)]
    index = Index.build([Document("test", " ".join(words), label="Long")], tmp_path / "index")
    (row,) = contexts_of(index, "Long")
    assert list(row[HEADER:]) == list(keys_of(words))


def test_contexts_are_a_seeded_sample_of_at_most_the_cap(tmp_path):
    pages = [linked(f"w{n} [anchor]") for n in range(300)]
    samples = [
        [
            row.tobytes()
            for row in contexts_of(
                Index.build(pages, tmp_path / name, contexts=7, seed=seed, jobs=1), "Anchor"
            )
        ]
        for name, seed in (("a", 0), ("b", 0), ("c", 1))
    ]
    assert len(set(samples[0])) == 7
    assert samples[0] == samples[1] != samples[2]


def test_unlinked_mentions_add_contexts_to_an_entry_with_few_links(tmp_path):
    pages = [linked("By the [Red Sea|Red Sea].")] * 3 + [linked("The red sea is warm. Red wine.")]
    rows = contexts_of(Index.build(pages, tmp_path / "index", jobs=1), "Red Sea")
    assert Counter(int(row[KIND]) for row in rows) == {LINK: 3, MENTION: 1}


def test_rebuilding_leaves_one_generation_and_an_open_index_readable(path):
    earlier = Index.open(path)
    later = Index.build([linked("A [boat].")], path, jobs=1)
    assert (list(earlier.titles), list(later.titles)) == (["Crater", "Etna"], ["Boat"])
    assert sorted(item.name for item in path.parent.glob("*/*")) == ["arrays-2", MANIFEST]


def test_a_link_to_a_folder_stays_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    Index.build(PAGES, tmp_path / "link", jobs=1)
    assert len(Index.open(tmp_path / "real")) == 2


def test_wrong_settings_and_a_missing_input_are_refused(tmp_path):
    with pytest.raises(UsageError, match="contexts"):
        Index.build(PAGES, tmp_path / "index", contexts=0)
    with pytest.raises(InputError, match=r"missing\.jsonl"):
        Index.build(tmp_path / "missing.jsonl", tmp_path / "index")
    assert not list(tmp_path.iterdir())


def test_strings_of_any_script_come_back():
    strings = ["", "é", "plain", "東京😀", "", "ж"]
    assert list(Strings.of(strings)) == strings


def test_lists_are_the_same_when_inverted_in_slices(monkeypatch):
    monkeypatch.setattr(inversion, "_SLICE", 50)
    keys = np.array(random.Random(0).choices(range(1000), k=900), np.uint32)
    values = np.arange(900, dtype=np.uint32)
    pieces = [(keys[:400], values[:400]), (keys[400:], values[400:])]
    lengths, slices = inversion.invert(lambda: pieces, 64)
    assert list(lengths) == list(np.bincount(keys % 64))
    assert list(np.concatenate(list(slices))) == list(np.argsort(keys % 64, kind="stable"))
