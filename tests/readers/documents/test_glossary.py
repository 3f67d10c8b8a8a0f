import pytest

from glossator import InputError
from glossator.readers.documents import glossary
from glossator.readers.io.sources import Source

ENTRIES = [("Caldera", "A crater, after collapse"), ("Névé", "Old snow; not yet ice")]


def read(text, encoding="utf-8"):
    return [record.parse() for record in glossary.records(Source("g.csv", text.encode(encoding)))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'Caldera,"A crater, after collapse"\nNévé,Old snow; not yet ice',
        "Term|Notes\n---|---\nCaldera|A crater, after collapse\nNévé|Old snow; not yet ice",
        "Caldera\tA crater, after collapse\r\n\r\nNévé\tOld snow; not yet ice\r\n",
        "sep=;\nTERM;Definition;\nCaldera;A crater, after collapse;"
        '\n;;\nNévé;"Old snow; not yet ice"',
        'Our words\n\nid,Meaning,Word\n1, "A crater, after collapse", Caldera\r'
        "2,Old snow; not yet ice,Névé",
    ],
)
def test_glossaries_as_people_save_them(text, encoding):
    assert [(entry.label, entry.text) for entry in read(text, encoding)] == ENTRIES


def test_aliases_and_addresses_are_kept():
    (entry,) = read("term,definition,synonyms,url\nNévé,Snow,firn; old snow,https://a.example/n")
    assert (entry.aliases, entry.url) == (("firn", "old snow"), "https://a.example/n")


def test_a_tab_separated_definition_may_open_with_a_quotation():
    assert read('Tor\t"High rock" in Cornish\nFen\tA marsh')[0].text == '"High rock" in Cornish'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,Caldera,A crater\n2,Fen,A marsh", "3 column"),
        ("Caldera\nFen", "1 column"),
        ('Caldera,"A crater\nFen,A marsh', "quotes"),
        ("term,definition\nFen,A marsh\nCaldera,A crater, after collapse", "line 3 .* quotes"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
