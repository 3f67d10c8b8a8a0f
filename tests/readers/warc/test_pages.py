import base64
import gzip
import hashlib
import io
import lzma
import random
import zipfile
import zlib

import pyarrow
import pytest
import zstandard
from crawls import HTML, page, response
from fastwarc.stream_io import zstd_train_dictionary_from_samples

from glossator import InputError, read_all
from glossator.readers.formats import read_records
from glossator.readers.io.records import parse_record
from glossator.readers.io.sources import Source

BODY = page("Möwe").encode()


def outcomes(content):
    """The second boat of each page, the error, or what a record is passed over as."""
    records = read_records(Source("crawl.warc", content))
    results = filter(None, (record.passed_over or parse_record(record) for record in records))
    return [r if isinstance(r, InputError | str) else r.tables[0].rows[2][0] for r in results]


def chunked(body):
    pieces = [body[:50], body[50:], b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


def members(records):
    return b"".join(gzip.compress(record, mtime=0) for record in records)


@pytest.mark.parametrize(
    "pack",
    [b"".join, members, lambda r: gzip.compress(b"".join(r)), lambda r: lzma.compress(b"".join(r))],
)
def test_only_successful_html_responses_are_documents(pack):
    records = [
        response("Request", kind="request"),
        response("Wren"),
        response("Image", b"\x89PNG", "Content-Type: image/png"),
        response("Missing", status="404 Not Found"),
        response("Blank", b""),
        response("Again", kind="revisit"),
        response("Untyped", b"<!DOCTYPE html>" + BODY, "Server: x"),
    ]
    assert outcomes(pack(records)) == ["Wren", "Möwe"]


def test_a_document_knows_its_url_and_record():
    (record,) = read_records(Source("crawl.warc", response("Wren")))
    assert (record.locator, record.parse().url) == ("<urn:test:Wren>", "https://club.example/Wren")


def test_the_http_charset_overrules_the_page():
    body = ('<meta charset="utf-8">' + page("Чайка")).encode("koi8-r")
    assert outcomes(response("a", body, "content-type: TEXT/HTML; charset=KOI8-R")) == ["Чайка"]


CODED = {
    "Transfer-Encoding: chunked": chunked(BODY),
    "Content-Encoding: gzip": gzip.compress(BODY),
    "Content-Encoding: deflate": zlib.compress(BODY),
    "Content-Encoding: Deflate": zlib.compress(BODY, wbits=-15),
    "Content-Encoding: br": pyarrow.compress(BODY, "brotli", asbytes=True),
    "Content-Encoding: zstd": pyarrow.compress(BODY, "zstd", asbytes=True),
    "Content-Encoding: gzip\r\nTransfer-Encoding: chunked": chunked(gzip.compress(BODY)),
}


@pytest.mark.parametrize("header", CODED)
def test_a_coded_body_is_read_whole_or_reported(header):
    def read(body):
        return outcomes(response("a", body, f"{HTML}\r\n{header}"))

    assert read(CODED[header]) == read(BODY) == ["Möwe"]  # crawlers store it either way
    (error,) = read(CODED[header][:-20])
    assert "<urn:test:a>" in str(error)


def digest(block):
    return f"WARC-Block-Digest: sha1:{base64.b32encode(hashlib.sha1(block).digest()).decode()}\r\n"


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (response("Bad", slack=-30), "Content-Length"),
        (response("Bad", fields=digest(b"other")), "digest"),
        (response("Bad").replace(b"Content-Length", b"Content-Lenxth"), "header"),
        (response("Bad", bytes(range(32)) * 9), "binary"),
    ],
)
def test_a_damaged_record_costs_only_itself(damaged, cause):
    first, error, last = outcomes(response("Wren") + damaged + response("Swift"))
    assert (first, last) == ("Wren", "Swift")
    assert cause in str(error) and "<urn:test:Bad>" in str(error)


def http_block(body):
    return f"HTTP/1.1 200 OK\r\n{HTML}\r\n\r\n".encode() + body


@pytest.mark.parametrize(
    "write", [base64.b32encode, base64.b64encode, lambda d: base64.b16encode(d).lower()]
)
@pytest.mark.parametrize(
    ("label", "algorithm"),
    [("sha1", "sha1"), ("SHA-256", "sha256"), ("sha384", "sha384"), ("sha3-256", "sha3_256")],
)
def test_a_digest_is_checked_however_it_is_spelt(label, algorithm, write):
    value = write(hashlib.new(algorithm, http_block(BODY)).digest()).decode().rstrip("=")
    fields = f"WARC-Block-Digest: {label}:{value}\r\n"
    assert outcomes(response("a", BODY, fields=fields)) == ["Möwe"]
    assert "digest" in str(outcomes(response("a", BODY + b"!", fields=fields))[0])


def test_a_digest_of_an_unknown_kind_is_no_fault():
    assert outcomes(response("a", BODY, fields="WARC-Block-Digest: xxh3:00\r\n")) == ["Möwe"]


FLAG = "WARC-Truncated: length\r\n"
ZIPPED = f"{HTML}\r\nContent-Encoding: gzip"
CUT = "page cut by the crawler"


@pytest.mark.parametrize(
    ("record", "outcome"),
    [
        (response("a", BODY[:-9], fields=FLAG), CUT),
        (response("a", BODY[:-9], f"{HTML}\r\nContent-Length: {len(BODY)}"), CUT),
        (response("a", BODY[:-9], fields="WARC-Segment-Number: 1\r\n"), CUT),
        (response("a", gzip.compress(BODY)[:-9], ZIPPED, fields=FLAG), CUT),
        (response("a", gzip.compress(BODY), ZIPPED, fields=FLAG), "Möwe"),
        (response("a", BODY + b"</HTML>\n<!-- 0.2 s -->\n", fields=FLAG), "Möwe"),
        (response("a", b"Notice: x\n" + BODY, ZIPPED), "Möwe"),
        (
            response("a", BODY, status="103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK"),
            "Möwe",
        ),
        (
            response("a", b"%PDF-1.4", fields=digest(http_block(b"%PDF-1.4"))),
            "binary file served as a page",
        ),
    ],
)
def test_what_the_crawler_met_is_read_or_counted_and_is_no_failure(record, outcome):
    assert outcomes(record) == [outcome]


def test_a_resource_record_is_read_by_its_own_type():
    header = "WARC/1.1\r\nWARC-Type: resource\r\nContent-Type: {}\r\nContent-Length: {}\r\n\r\n"
    records = [header.format(t, len(BODY)).encode() + BODY for t in ("text/html", "text/plain")]
    assert outcomes(b"\r\n\r\n".join(records) + b"\r\n\r\n") == ["Möwe"]


def test_a_target_uri_keeps_no_secret():
    crawl = response("a").replace(b"club.example/a", b"ann:pw@club.example/a?p=2&token=T")
    (record,) = read_records(Source("crawl.warc", crawl))
    assert record.url == record.parse().url == "https://club.example/a?p=2"


@pytest.mark.parametrize("pack", [bytes, lambda d: pyarrow.compress(d, "zstd", asbytes=True)])
def test_zstd_with_a_dictionary_frame(pack):
    samples = [response(f"Boat{n * 7919}") for n in range(200)]
    dictionary = zstd_train_dictionary_from_samples(samples, 1024)
    packer = zstandard.ZstdCompressor(dict_data=zstandard.ZstdCompressionDict(dictionary))
    stored = pack(dictionary)
    crawl = b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored
    crawl += packer.compress(response("Wren")) + packer.compress(response("Swift"))
    assert outcomes(crawl) == ["Wren", "Swift"]
    with pytest.raises(InputError, match="truncated or corrupt"):
        outcomes(crawl[:-9])


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return file.getvalue()


def test_a_wacz_gives_the_pages_of_all_its_archives(tmp_path):
    inner = zipped({"archive/data.warc": response("Swift")})
    files = {"archive/a.warc.gz": members([response("Wren")]), "b.wacz": inner, "pages.jsonl": "{}"}
    (path := tmp_path / "a.wacz").write_bytes(zipped(files))
    assert [page.tables[0].rows[2][0] for page in read_all(path)] == ["Wren", "Swift"]
    assert outcomes(zipped(files)) == ["Wren", "Swift"]
    with pytest.raises(InputError, match="truncated"):
        outcomes(zipped(files)[:-30])
    with pytest.raises(InputError, match="no WACZ"):
        outcomes(zipped({"a.txt": "x"}))


@pytest.mark.parametrize("pack", [b"".join, members])
def test_an_arc_file_is_read_and_its_cut_reported(tmp_path, pack):
    def entry(url, block):
        return b"%s 192.0.2.1 20100101000000 text/html %d\n%s\n" % (url, len(block), block)

    entries = [entry(b"filedesc://a.arc", b"1 0 Club\nURL IP-address"), entry(b"dns:a", b"x")]
    entries += [entry(b"http://club.example/a b", http_block(BODY))] * 2
    (tmp_path / "a.arc").write_bytes(pack(entries))
    (tmp_path / "lisp.arc").write_bytes(b"(def a (x) x)")
    assert [page.url for page in read_all(tmp_path)] == ["http://club.example/a b"] * 2
    kept, *faults = outcomes(pack(entries)[:-30])
    assert kept == "Möwe" and all("truncated" in str(fault) for fault in faults) and faults


@pytest.mark.parametrize("pack", [b"".join, members])
def test_a_file_cut_anywhere_is_reported_and_gives_no_short_page(pack):
    first, whole = pack([response("Wren")]), pack([response("Wren"), response("Swift")])
    for length in range(len(first) + 1, len(whole) - 4, 3):
        kept, *rest = outcomes(whole[:length])
        assert kept == "Wren"
        assert isinstance(rest[-1], InputError), length
        assert all(isinstance(result, InputError) or result == "Swift" for result in rest)


def test_a_corrupt_gzip_member_costs_only_its_record():
    before, middle, after = (members([response(name)]) for name in ("Wren", "Bad", "Swift"))
    generator = random.Random(0)
    for _ in range(200):
        spoiled = bytearray(middle)
        spoiled[generator.randrange(12, len(middle) - 10)] ^= generator.randrange(1, 256)
        results = outcomes(before + spoiled + after)
        assert [result for result in results if isinstance(result, str)] == ["Wren", "Swift"]
        assert len(results) == 3


def test_real_crawls_are_read(shared):
    iana = list(read_all(shared / "data/tables/warc/iana.warc.gz"))
    (wikipedia,) = read_all(shared / "data/tables/warc/whirlwind.warc.gz")
    assert len(iana) == 16 and sum(len(page.tables) for page in iana) >= 8
    assert wikipedia.url == "https://an.wikipedia.org/wiki/Escopete"
