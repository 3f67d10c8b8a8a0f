import json

from glossator import read_all


def article(number, version, body, wiki="enwiki", sort=False):
    fields = {"name": "Pier", "identifier": number, "version": {"identifier": version}}
    fields |= {"is_part_of": {"identifier": wiki}, "article_body": body}
    return json.dumps(fields, sort_keys=sort) + "\n"


def test_only_the_newest_copy_of_an_article_is_read():
    lines = [
        article(1, 5, {"wikitext": "old"}),
        article(2, 1, {"wikitext": "other"}),
        article(1, 9, {"wikitext": "new"}, sort=True),
        article(1, 7, {"wikitext": "older"}),
        article(1, 1, {"wikitext": "fremd"}, "dewiki"),
    ]
    assert [page.text for page in read_all("".join(lines).encode())] == ["other", "new", "fremd"]


def test_an_empty_article_has_no_wikitext_field():
    line = article(1, 1, {"html": "<html><title>Pier</title>\n<body></body></html>"})
    assert [page.text for page in read_all(line.encode())] == [""]
