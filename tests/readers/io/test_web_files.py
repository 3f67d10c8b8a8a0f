import gzip
import threading
import traceback
import zlib

import pytest
from crawls import page, response
from servers import site as site
from wikis import web_server

from glossator import InputError, read, read_all
from glossator.readers.formats import read_records
from glossator.readers.io.sources import Source, find_sources


@pytest.mark.parametrize("path", ["/", "/club.html?x=1", "/wiki/Node.js", "/README.md"])
def test_a_page_is_fetched_once_and_read_by_its_headers(site, path):
    headers = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    site.pages[path] = gzip.compress(page("Чайка").encode("koi8-r")), headers
    assert read(site.url + path).tables[0].rows[2][0] == "Чайка"
    assert site.requests == [path]


def test_a_redirect_is_followed(site):
    site.pages |= {"/old": (b"", {"Location": "/new"}), "/new": (page().encode(), {})}
    assert read(site.url + "/old").title == "Rowing club"


def test_archives_are_streamed(site):
    site.pages["/a.warc.gz"] = gzip.compress(response("Wren") + response("Swift")), {}
    site.pages["/a.jsonl"] = b'{"text": "one"}\n{"text": "two"}', {}
    assert len(list(read_all(site.url + "/a.warc.gz", site.url + "/a.jsonl"))) == 4


def test_a_missing_or_broken_off_page_is_an_error(site):
    site.pages["/short"] = page().encode(), {"Content-Length": 9999}
    with pytest.raises(InputError, match="404"):
        read(site.url + "/missing")
    with pytest.raises(InputError, match="connection failed"):
        read(site.url + "/short")


def test_a_password_is_sent_to_its_host_alone_and_written_nowhere():
    logins = []

    def answer(request):
        logins.append(request.headers["Authorization"])
        onward = {"/a?p=1&token=SECRET": "/b", "/b": f"{other}/c"}.get(request.path)
        return (302, {"Location": onward}, b"") if onward else (200, {}, page().encode())

    with web_server(answer) as own, web_server(answer) as other:
        url = own.replace("//", "//ann:p%40ss@") + "/a?p=1&token=SECRET"
        document = read(url)
    assert logins == ["Basic YW5uOnBAc3M=", "Basic YW5uOnBAc3M=", None]
    assert document.source == document.url == f"{own}/a?p=1"
    assert "SECRET" not in repr(Source(url)) and "ann" not in repr(Source(url))


@pytest.mark.parametrize("path", ["/missing", "/loop.warc"])
def test_no_traceback_shows_a_secret(site, path):
    site.pages["/loop.warc?sig=SECRET"] = b"", {"Location": "/loop.warc?sig=SECRET"}
    url = site.url.replace("//", "//ann:SECRET@") + path + "?sig=SECRET"
    with pytest.raises(InputError) as caught:
        read(url)
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("has_tag", [True, False])
def test_a_fingerprint_outlasts_a_signature_and_follows_the_page_with_no_head(has_tag):
    body = [b"one"]
    with web_server(lambda _: (200, {"ETag": body[0].hex()} if has_tag else {}, body[0])) as url:
        first, second = (Source(f"{url}/a?se={n}&sig={n}").fingerprint() for n in (1, 2))
        body[0] = b"two"
        assert first == second != Source(f"{url}/a").fingerprint()


@pytest.mark.parametrize("path", ["/page", "/a.jsonl"])
@pytest.mark.parametrize(("coding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_a_coded_body_is_read_whole_or_fails(site, path, coding, pack):
    packed = pack(b'{"text": "one"}\n' * 9)
    site.pages[path] = packed, {"Content-Encoding": coding}
    assert len(list(read_all(site.url + path))) == 9
    site.pages[path] = packed[:-5], {"Content-Encoding": coding}
    with pytest.raises(InputError):
        list(read_all(site.url + path))


CRAWL = b"".join(response(f"Boat{n}") for n in range(30))


def breaking(has_ranges=True, tags="aaaaaaaaa"):
    """Answers that each get 4,000 bytes further."""
    tries = enumerate(tags, 1)

    def answer(request):
        number, tag = next(tries)
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if has_ranges else 0
        headers = {"Content-Length": len(CRAWL) - start} | ({"ETag": tag} if tag else {})
        return 206 if start else 200, headers, CRAWL[start : number * 4000]

    return web_server(answer)


def boats(url):
    return [record.parse().tables[0].rows[2][0] for record in records_at(f"{url}/a.warc")]


def records_at(url, **settings):
    return list(read_records(*find_sources([url], **settings)))


@pytest.mark.parametrize("has_ranges", [True, False])
def test_an_archive_goes_on_from_where_it_broke(has_ranges):
    with breaking(has_ranges) as url:
        assert boats(url) == [f"Boat{n}" for n in range(30)]


@pytest.mark.parametrize(("tags", "cause"), [("ab", "changed"), ([None], "connection failed")])
def test_two_versions_of_an_archive_are_never_joined(tags, cause):
    with breaking(tags=tags) as url, pytest.raises(InputError, match=cause):
        boats(url)


def test_the_time_limit_stops_a_slow_page_with_no_ending():
    done = threading.Event()
    with web_server(lambda _: done.wait(20) and (200, {}, b"")) as url:
        with pytest.raises(InputError, match="--timeout"):
            records_at(f"{url}/slow", seconds=0.1)
        done.set()
