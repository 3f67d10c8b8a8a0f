"""An open index through damage and through a rebuild."""

import json
import pickle
import random
import shutil

import numpy as np
import pytest
from linked import linked

import glossator
from glossator import Document, Index, InputError, Span
from glossator.arrays import Strings
from glossator.explain.words.explainer import WordExplainer
from glossator.index import checked, opening
from glossator.index.format import MANIFEST
from glossator.workers import Workers

BOATS = [linked("A red [boat] floats.", title="Quay", url="https://wiki.example/Quay")]
BOOTS = [linked("A wet [boot] sinks.")]


@pytest.fixture
def path(tmp_path):
    return Index.build(BOATS, tmp_path / "index", jobs=1).path


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """An index in which every array has several blocks, and the pages that it was built from."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghiklmnoprstu", k=7)) for _ in range(6000)]
    pages = []
    for title in words[:1500]:
        chosen = draw.choices(words, [1 / (n + 1) for n in range(len(words))], k=60)
        text = " ".join(f"[{word}]" if draw.random() < 0.2 else word for word in chosen)
        pages.append(linked(f"{text}.", title=title.capitalize(), url=f"https://a.example/{title}"))
    return Index.build(pages, tmp_path_factory.mktemp("large") / "index", jobs=1).path, pages


def answers(index, pages):
    asked = [
        Document("test", f"{p.text[:a]}{word}{p.text[b:]}", spans=(Span(a, a + len(word)),))
        for p in pages[:20]
        for a, b, _ in p.links[:1]
        for word in ("???", f"{p.text[a : b - 1]}#")
    ]
    terms = index.term_statistics([word for page in pages[:20] for word in page.text.split()])
    return repr(
        [
            WordExplainer(index, "auto").explain(asked),
            glossator.check_links(pages[0], index),
            [column.tolist() for column in terms[:3]],
            index.name_counts(np.arange(0, len(index.names), 50)).tolist(),
        ]
    )


def test_harm_inside_any_array_is_named_or_changes_no_answer(large, tmp_path, monkeypatch):
    monkeypatch.setattr(checked, "_FEW_BLOCKS", 0)
    copy, draw = shutil.copytree(large[0], tmp_path / "copy"), random.Random(0)
    expected, named = answers(Index.open(copy), large[1]), 0
    files = [file for file in sorted(copy.glob("*/*")) if file.stat().st_size > 3 * 4096]
    for file in files * 2:
        content = file.read_bytes()
        at = draw.randrange(4096, len(content) - 8192)
        file.write_bytes(content[:at] + draw.randbytes(2000) + content[at + 2000 :])
        index = Index.open(copy)
        try:
            assert answers(index, large[1]) == expected, file.name
        except InputError as error:
            named += f"damaged ({file.name} fails" in str(error)
        with pytest.raises(InputError, match="damaged"):
            Index.open(copy, verify=True)
        file.write_bytes(content)
    assert named > len(files) > 15


def test_a_look_up_checks_only_the_blocks_that_it_reads(monkeypatch):
    values = np.arange(4_000_000, dtype=np.uint32)
    seal = checked.Seal(checked.block_checksums(values), ValueError)
    values[2_000_000] = 7
    array = checked.CheckedArray(values, seal)
    assert list(array[np.array([5, 2_002_000])]) == [5, 2_002_000]
    assert list(array.find(np.array([3_000_000, 5_000_000]))) == [3_000_000, -1]
    for read in (
        lambda: array[np.array([2_000_001])],
        lambda: array.between(1_990_000, 2_010_000),
        lambda: array.check_runs(np.array([1_990_000]), np.array([2_010_000])),
        lambda: array.find(np.array([1_000_000])),  # the search's first step is misled
    ):
        with pytest.raises(ValueError):
            read()


def test_stored_strings_serve_as_strings(large):
    index, numbers = Index.open(large[0]), np.array([5, 0, 900, 5])
    for strings in (index.names, index.spellings):
        whole = Strings(strings.data, strings.offsets)
        assert list(strings.subset(numbers)) == strings.take(numbers) == whole.take(numbers)
        assert list(strings) == list(whole)


@pytest.mark.parametrize("harm", [lambda b: b[:-1], lambda b: b"", lambda b: b"?" * len(b), None])
def test_harm_to_any_file_is_noticed_on_opening(path, harm):
    for file in [file for file in path.rglob("*") if file.is_file() and file.stat().st_size]:
        content = file.read_bytes()
        file.unlink()
        if harm:
            file.write_bytes(harm(content))
        with pytest.raises(InputError, match=r"damaged|not a glossator index"):
            Index.open(path)
        file.write_bytes(content)


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 99}, r"format 99.*Upgrade"), ({"tokens": 5}, "damaged")]
)
def test_a_changed_manifest_is_refused(path, change, message):
    (path / MANIFEST).write_text(json.dumps(json.loads((path / MANIFEST).read_text()) | change))
    with pytest.raises(InputError, match=message):
        Index.open(path)


def test_an_index_travels_to_a_worker_as_its_path(path):
    index = Index.open(path)
    assert len(pickle.dumps(index)) < 500
    assert pickle.loads(pickle.dumps(index)) == index


def test_a_worker_keeps_its_index_through_a_rebuild_and_a_new_worker_refuses(path):
    index = Index.open(path)
    with Workers(1, isolate=True) as early, Workers(1, isolate=True) as late:
        assert list(early.map(len, [index])) == [2]
        assert len(Index.build(BOOTS, path, jobs=1)) == 1
        assert list(early.map(len, [index])) == [2]
        with pytest.raises(InputError, match="was rebuilt during this run"):
            list(late.map(len, [index]))


def test_opening_follows_a_rebuild_that_overtakes_it(path, monkeypatch):
    open_arrays = opening.open_arrays

    def rebuild_first(*arguments):
        monkeypatch.undo()
        Index.build(BOOTS, path, jobs=1)
        return open_arrays(*arguments)

    monkeypatch.setattr(opening, "open_arrays", rebuild_first)
    assert list(Index.open(path).titles) == ["Boot"]


@pytest.mark.parametrize("call", [Index.open, lambda url: Index.build(BOATS, url)])
def test_an_index_is_never_at_a_url(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="must be a local folder") as caught:
        call("sftp://ann:pw@wiki.example/x")
    assert caught.value.source == "sftp://ann@wiki.example/x"
    assert not any(tmp_path.iterdir())
