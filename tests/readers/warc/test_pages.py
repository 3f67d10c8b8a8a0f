import base64
import gzip
import hashlib
import lzma
import random
import zlib

import pyarrow
import pytest
from crawls import HTML, page, response

from glossator import InputError, read_all
from glossator.readers.formats import read_records
from glossator.readers.io.records import parse_record
from glossator.readers.io.sources import Source

BODY = page("Möwe").encode()


def outcomes(content):
    """The second boat of each page, or the error."""
    results = filter(None, map(parse_record, read_records(Source("crawl.warc", content))))
    return [r if isinstance(r, InputError) else r.tables[0].rows[2][0] for r in results]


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
    f"Content-Length: {len(BODY)}": BODY,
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
        (response("Bad", fields="WARC-Truncated: length\r\n"), "truncated by the crawler"),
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


def test_a_right_digest_passes():
    block = f"HTTP/1.1 200 OK\r\n{HTML}\r\n\r\n".encode() + BODY
    assert outcomes(response("a", BODY, fields=digest(block))) == ["Möwe"]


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
