import gzip

import pytest
from crawls import page, response
from servers import site as site

from glossator import InputError, read, read_all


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
