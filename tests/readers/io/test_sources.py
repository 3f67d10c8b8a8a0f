import bz2
import gzip
import io
import lzma
import os
import random
from collections import Counter
from functools import partial
from pathlib import Path

import pyarrow
import pytest

from glossator import InputError, UsageError, read, read_all
from glossator.readers.formats import read_records
from glossator.readers.io import sources
from glossator.readers.io.records import batches
from glossator.readers.io.sources import Record, Source, find_sources

TEXT = "The café in Zürich 🚣 was naïve.\r\nSecond line.\rThird.\n"
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": partial(pyarrow.compress, codec="zstd", asbytes=True),
}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["b.txt", "a[1].txt", "sub/c.txt", ".hidden.txt", ".git/d.txt", "e.txt.part"]:
        Path("site", name).parent.mkdir(parents=True, exist_ok=True)
        Path("site", name).write_text(name)
    Path("site/logo.png").write_bytes(b"\x89PNG\0\0\0")
    Path("site/manifest.json").write_text('{"name": "site"}')
    Path("site/sub/loop").symlink_to(tmp_path / "site")


@pytest.mark.parametrize(
    ("location", "texts"),
    [
        ("site", ["a[1].txt", "b.txt", "sub/c.txt"]),
        ("site/*.txt", ["a[1].txt", "b.txt"]),
        ("site/a[1].txt", ["a[1].txt"]),
        ("site/s*", ["sub/c.txt"]),
        (Path("site/.hidden.txt"), [".hidden.txt"]),
    ],
)
def test_folders_and_globs_give_their_documents_in_order(tree, location, texts):
    assert [document.text for document in read_all(location)] == texts


@pytest.mark.parametrize("location", ["<p>A page", "Two\nlines", io.BytesIO(b"Open"), ""])
def test_content_in_place_of_a_name_is_refused_with_the_remedy(location):
    with pytest.raises(UsageError, match="as bytes"):
        read(location)


def test_read_takes_only_one_document(tree):
    with pytest.raises(UsageError, match="read_all"):
        read("site")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_text_is_untouched(tmp_path, encoding):
    (path := tmp_path / "A.TXT").write_bytes(TEXT.encode(encoding))
    assert read(path).text == TEXT


@pytest.mark.parametrize("name", ["notes.txt", "notes.md", "notes.wikitext"])
def test_text_that_quotes_a_declaration_is_not_decoded_by_it(tmp_path, name):
    (path := tmp_path / name).write_text('Write `<meta charset="koi8-r">` in the café.', "utf-8")
    assert "café" in read(path).text


def test_a_page_is_decoded_by_its_declaration():
    assert read('<meta charset="koi8-r"><p>я</p>'.encode("koi8-r")).text.strip() == "я"


@pytest.mark.parametrize("stray", [b"\x98", b"\xc3", b"\xe3\x81"])
@pytest.mark.parametrize("text", ["Die Fähre", "Паром идёт через реку", "船は川を渡ります"])
def test_a_stray_byte_in_utf8_costs_one_character(text, stray):
    assert read(text.encode() + b" " + stray + b" end").text == f"{text} \ufffd end"


def test_a_legacy_encoding_is_recognised():
    text = TEXT.replace("🚣", "")
    assert read(text.encode("cp1252")).text == text


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_input_is_read_whole_or_refused(tmp_path, suffix):
    text = random.Random(0).randbytes(3000).hex()
    packed = COMPRESSORS[suffix](text.encode())
    path = tmp_path / f"a.txt.{suffix}"
    path.write_bytes(packed * 2)
    assert read(path).text == read(packed * 2).text == text * 2
    path.write_bytes(packed + packed[:-100])
    with pytest.raises(InputError, match="truncated or corrupt"):
        read(path)


@pytest.mark.parametrize("suffix", ["html", "txt", "jsonl", "md", "xml", "bin"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b" \r\n", "empty"),
        (random.Random(0).randbytes(5000), "binary"),
    ],
    ids=["missing", "empty", "blank", "binary"],
)
def test_a_bad_input_is_named_with_its_cause(tmp_path, suffix, content, cause):
    path = tmp_path / f"input.{suffix}"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError) as caught:
        read(path)
    assert caught.value.source == str(path) and cause in caught.value.cause


def test_a_pdf_named_as_text_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"%PDF-1.7\n")
    with pytest.raises(InputError, match="is a PDF"):
        read(path)


def test_an_empty_folder_and_a_vain_glob_are_errors(tmp_path):
    with pytest.raises(InputError, match="no files"):
        read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "*.html")


def test_the_limit_counts_decompressed_bytes(monkeypatch):
    monkeypatch.setattr(sources, "MOST_BYTES", 1000)
    for content in (b"a" * 1001, b'{"text": "%s"}' % (b"a" * 1001)):
        with pytest.raises(InputError, match="limit"):
            read(gzip.compress(content))


@pytest.mark.parametrize("repeats", [1, 2**24])
def test_standard_input_can_be_read_twice(monkeypatch, repeats):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"ab" * repeats)))
    (source,) = find_sources(["-"])
    assert source.name == "-"
    assert source.read_bytes() == source.read_bytes() == b"ab" * repeats


def test_standard_input_knows_the_file_that_it_comes_from(tree, monkeypatch):
    with Path("site/b.txt").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        (source,) = find_sources(["-"])
    assert source.is_same_file("site/b.txt") and not source.is_same_file("site/sub/c.txt")


def test_a_temporary_folder_that_fails_is_blamed(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(bytes(2**24))))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match=r"temporary folder.*TMPDIR"):
        list(find_sources(["-"]))


def test_linked_folders_are_read_once_and_the_rest_is_counted(tree):
    Path("elsewhere").mkdir()
    Path("elsewhere/f.txt").write_text("f")
    links = {"a": "sub", "more": "../elsewhere", "up": "..", "gone": "nowhere", "self": "self"}
    for name, target in links.items():
        Path("site", name).symlink_to(target)
    found = list(find_sources(["site"], with_passed_over=True))
    records = [(s.inner_path, r.passed_over) for s in found for r in read_records(s)]
    texts = ["a[1].txt", "b.txt", "sub/c.txt", "more/f.txt"]
    assert [name for name, what in records if not what] == texts
    assert Counter(what for _, what in records if what) == {
        "hidden file or folder": 2,
        "unfinished download": 1,
        "file of another kind": 2,
        "broken link or special file": 2,
        "repeated or looping folder link": 3,
    }
    assert [source.inner_path for source in find_sources(["site/**/*.txt"])] == sorted(texts)


@pytest.mark.parametrize(
    ("location", "inner"),
    [("./site/sub/*", "c.txt"), ("**/c.txt", "site/sub/c.txt"), ("site/b.txt", None)],
)
def test_a_source_knows_its_path_within_the_location(tree, location, inner):
    assert next(find_sources([location])).inner_path == inner


def test_a_moved_folder_keeps_its_fingerprints(tree, monkeypatch):
    before = [source.fingerprint() for source in find_sources(["site"])]
    Path("moved").mkdir()
    Path("site").rename("moved/site")
    monkeypatch.chdir("moved")
    assert [source.fingerprint() for source in find_sources(["site"])] == before


def test_a_fingerprint_follows_the_content_and_tells_namesakes_apart(tmp_path):
    paths = [tmp_path / folder / "a.txt" for folder in "xy"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("one")
        os.utime(path, (1, 1))
    first, second = (source.fingerprint() for source in find_sources(paths))
    paths[0].write_text("two")
    assert len({first, second, Source(str(paths[0])).fingerprint()}) == 3


def test_batches_close_once_they_are_full():
    records = [Record(dict, size) for size in (400, 400, 400, 5000, 400)]
    assert list(map(len, batches(records, 1000))) == [3, 1, 1]


def test_a_pasted_url_keeps_its_secrets():
    (source,) = find_sources([" https://ann:pw@h.example/a.html?sig=S\r\n"])
    assert source.name == "https://h.example/a.html"
    with pytest.raises(UsageError, match=r"^h.example/a.html is no file; begin a URL"):
        list(find_sources(["ann:pw@h.example/a.html?sig=S"]))
