import pytest
from linked import linked

from glossator import Document, Index

ENGLISH = "A [boat] floats on the water, and those who row it wear boots."
GERMAN = "Die Häuser der [Stadt] sind alt, und sie stehen an einem Fluss, der nicht sehr tief ist."


@pytest.fixture
def build(tmp_path):
    return lambda pages: Index.build(pages, tmp_path / "index", jobs=1)


def test_stems_follow_the_corpus_language(build):
    index = build([linked(GERMAN, language="de")])
    assert index.info()["language"] == "de"
    assert list(index.term_statistics(["haus", "die"]).counts) == [1, 0]


@pytest.mark.parametrize("declared", ["de", None])
def test_most_documents_set_the_language(build, declared):
    english, german = linked(ENGLISH), linked(GERMAN * 50, language=declared)
    assert build([german, english, english]).language.code == "en"
    assert build([english, german, german]).language.code == "de"


def test_the_opening_of_one_large_file_does_not_decide(build, tmp_path):
    line = '{{"text": "{}", "label": "A"}}\n'
    (tmp_path / "a.jsonl").write_text(line.format(GERMAN) * 600 + line.format(ENGLISH) * 2000)
    index = build(tmp_path / "a.jsonl")
    assert index.language.code == "en"
    assert list(index.term_statistics(["float"]).counts) == [2000]


def test_texts_too_short_to_tell_are_judged_together(build):
    texts = ["ein Boot", "die Stadt", "nicht alt", "auf dem Wasser", "für Kinder", "mit Rudern"]
    assert build([Document("test", text, label=text) for text in texts]).language.code == "de"


@pytest.mark.parametrize(
    ("declared", "code", "words", "terms"),
    [
        ("nb", "nb", ["båtene", "og"], ["båt", ""]),
        ("simple", "en", ["boats", "the"], ["boat", ""]),
        ("fil", "fil", ["bangka", "ang"], ["bangka", ""]),
        ("sh", "sh", ["je"], [""]),
    ],
)
def test_a_language_keeps_its_stems_and_stop_words_under_another_code(
    build, declared, code, words, terms
):
    language = build([linked(ENGLISH, language=declared)]).language
    assert (language.code, language.stems(words)) == (code, terms)
