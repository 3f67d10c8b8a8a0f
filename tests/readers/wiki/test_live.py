"""Against a real MediaWiki on loopback, and a scripted server for the faults of a busy one."""

import json
from collections import Counter
from urllib.parse import parse_qs, urlsplit

import lxml.html
import pytest
import urllib3
from wikis import mediawiki, web_server
from wikitext_cases import AS_MEDIAWIKI_RENDERS

from glossator import Index, InputError
from glossator.cli.main import main
from glossator.readers.wiki import action_api
from glossator.readers.wiki.action_api import ActionApi
from glossator.readers.wiki.live import fetch_candidates

CONTACT = "tests@glossator.example"
PAGES = {
    "Volcano": "A '''volcano''' erupts [[lava]] beside a [[glacier]].",
    "Volcanoes": "#REDIRECT [[Volcano]]",
    "Glacier": "A '''glacier''' is slow ice.",
    "Mercury": "Mercury may be a planet or a metal. {{disambig}}",
    "Template:Landforms": "[[Volcano]] [[Glacier]]",
    "Plain": "A plain is flat. {{Landforms}}",
    "Iceland": "Its [[volcanoes]] melt the [[Glacier|ice]] above [[Reykjavík]].",
    "Talk:Iceland": "Which [[volcano]]?",
    **{f"Peak {n}": f"Peak {n} is a [[volcano]] of ash.\n\n" + "Rock. " * 150 for n in range(60)},
}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with mediawiki(tmp_path_factory.mktemp("wiki"), PAGES) as address:
        yield address


def rendered_links(api, text):
    asked = {"action": "parse", "format": "json", "formatversion": "2", "pst": "1", "title": "Page"}
    asked["disableeditsection"] = "1"
    html = urllib3.request("POST", api, fields=asked | {"text": text}).json()["parse"]["text"]
    apart = "self::table or @class='thumbinner' or @class='references' or @class='gallerytext'"
    for link in lxml.html.fromstring(html).xpath(f"//a[@title][not(ancestor::*[{apart}])]"):
        title = link.get("title").removesuffix(" (page does not exist)")
        is_article = ":" not in title.replace(": ", "") and "Special:Upload" not in link.get("href")
        if is_article and link.get("class") in (None, "new"):
            yield f"{' '.join(link.text_content().split())}>{title}"


@pytest.mark.parametrize("text", AS_MEDIAWIKI_RENDERS)
def test_mediawiki_renders_the_links_that_the_cases_expect(api, text):
    assert list(rendered_links(api, text)) == AS_MEDIAWIKI_RENDERS[text]


def targets(documents):
    return Counter(link.title for document in documents for link in document.links)


def test_candidates_get_the_links_in_prose_to_them_and_their_redirects(api):
    documents = list(fetch_candidates(["volcanoes", "Glacier"], api, contact=CONTACT))
    assert targets(documents) == {"Volcano": 61, "Glacier": 2}
    articles = {document.title: document for document in documents if document.title}
    assert articles.keys() == {"Volcano", "Glacier"}
    assert articles["Volcano"].aliases == ("Volcanoes",)
    assert articles["Volcano"].url == api.replace("api.php", "index.php/Volcano")


def test_fetching_stops_once_there_are_enough_contexts_and_is_repeatable(api):
    first, second = (
        list(fetch_candidates(["Volcano"], api, contact=CONTACT, contexts=4)) for _ in "ab"
    )
    assert 4 <= targets(first)["Volcano"] <= 20
    assert first == second


def test_titles_that_are_no_articles_are_named_and_the_rest_fetched(api):
    missing = [f"Нет такой статьи {n}" for n in range(55)]  # two requests, one too long for a GET
    address = api.replace("api.php", "index.php/Glacier")
    titles, errors = [address, "Mercury", "Talk:Iceland", "A|B", *missing], []
    documents = list(fetch_candidates(titles, api, contact=CONTACT, on_error=errors.append))
    assert {error.source for error in errors} == set(titles[1:])
    assert targets(documents) == {"Glacier": 2}
    with pytest.raises(InputError, match="Mercury: is a disambiguation page"):
        list(fetch_candidates(["Mercury"], api, contact=CONTACT))


def test_a_list_of_articles_becomes_an_index_of_just_those(api, tmp_path, capsys):
    (titles := tmp_path / "titles.txt").write_text(
        "# Landforms\r\nvolcanoes\r\n\r\nGlacier\r\nNone"
    )
    live = ["--articles", str(titles), "--api", api, "--contact", CONTACT]
    assert main(["index", "build", *live, "-o", str(tmp_path / "index"), "--jobs", "1"]) == 1
    assert "None: is not an article" in capsys.readouterr().err
    index = Index.open(tmp_path / "index")
    assert list(index.titles) == ["Volcano", "Glacier"]
    assert (index.summaries[1], index.info()["sources"]) == ("A glacier is slow ice.", [api])


def test_a_lagging_wiki_is_waited_for_and_then_reported(api, monkeypatch):
    waits = []
    monkeypatch.setattr(action_api.time, "sleep", waits.append)
    with pytest.raises(InputError, match="lagged"):
        next(ActionApi(api, CONTACT).query(meta="siteinfo", maxlag=-2))
    assert set(waits) == {5}


def test_an_address_that_is_no_api_says_so(api):
    with pytest.raises(InputError, match=r"api\.php"):
        list(fetch_candidates(["Volcano"], api.replace("api.php", "load.php"), contact=CONTACT))


def test_requests_are_named_wait_when_told_and_send_back_the_whole_continuation(monkeypatch):
    onward = {"blcontinue": "0|7", "continue": "-||"}
    replies = [
        (429, {"Retry-After": 7}, {}),
        (200, {"Retry-After": 3}, {"error": {"code": "maxlag"}}),
        (200, {}, {"query": "first", "continue": onward}),
        (200, {}, {"query": "second"}),
    ]
    requests, waits = [], []

    def answer(request):
        requests.append(request)
        status, headers, body = replies.pop(0)
        return status, headers, json.dumps(body).encode()

    monkeypatch.setattr(action_api.time, "sleep", waits.append)
    with web_server(answer) as address:
        parts = list(ActionApi(address, "me@a.example\r\nX-Evil: 1").query(list="backlinks"))
    assert (parts, waits) == (["first", "second"], [7, 3])
    sent = {name: value for name, (value,) in parse_qs(urlsplit(requests[-1].path).query).items()}
    assert sent.items() >= (onward | {"maxlag": "5"}).items()
    assert requests[0].headers["User-Agent"].startswith("glossator/")
    assert "(me@a.example" in requests[0].headers["User-Agent"]
    assert "X-Evil" not in requests[0].headers


def test_no_more_than_200_requests_go_out_in_a_minute(monkeypatch):
    waits = []
    monkeypatch.setattr(action_api.time, "sleep", waits.append)
    monkeypatch.setattr(action_api.time, "monotonic", lambda: 0)
    with web_server(lambda _: (200, {}, b"{}")) as address:
        wiki = ActionApi(address, CONTACT)
        for _ in range(201):
            next(wiki.query())
    assert waits == [60]


def test_passing_faults_of_the_wiki_are_waited_out(monkeypatch):
    waits = []
    monkeypatch.setattr(action_api.time, "sleep", waits.append)
    database = b'{"error": {"code": "internal_api_error_DBConnectionError"}}'
    replies = [(200, {}, b'{"query": 1}'), (500, {}, b""), (200, {}, database), (429, {}, b"")]
    with web_server(lambda _: replies.pop()) as address:
        wiki = ActionApi(address.replace("//", "//ann:pw@"), CONTACT)
        assert list(wiki.query()) == [1]
    assert (waits, wiki.url) == ([5, 5, 5], address)
