import json
import lzma
import random
import zlib

import pytest

from glossator import Document, Index, Span
from glossator.document import RecognisedWord
from glossator.evaluate.words.garbled import detection_scores
from glossator.explain.repair import groups
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.detection import Detector

FRAME = "We all know that they went to see the {} on the first day of the year."


def found(text, index=None, **fields):
    (suspects,) = Detector(Corrector(index)).detect([Document("test", text, **fields)])
    return {text[suspect.start : suspect.end]: suspect.reading for suspect in suspects}


def read(text, *marked):
    spans = [Span(text.index(part), text.index(part) + len(part)) for part in marked]
    return Detector().read([Document("test", text)], [spans])[0]


@pytest.mark.parametrize(
    ("garbled", "reading"),
    [
        ("governrnent", "government"),
        ("Governrnent", "Government"),
        ("GOVERNMFNT", "GOVERNMENT"),
        ("univesity", "university"),
        ("v#lc#no", "volcano"),
        ("#olcano", "volcano"),
        ("vol?ano", "volcano"),
        ("v_lcano", "volcano"),
        ("volc\ufffdno", "volcano"),
        ("hosp*al", "hospital"),
        ("hosp1tal", "hospital"),
        ("photo-\ngraph", "photograph"),
        ("photo-\r\n  graph", "photograph"),
        ("photo- graph", "photograph"),
        ("photo\u00ad\ngraph", "photograph"),
        ("photo¬\ngraph", "photograph"),
        ("gov-\nernrnent", "government"),
        ("N e w c a s t l e", "Newcastle"),
        ("gover nment", "government"),
        ("gover\u00a0nment", "government"),
        ("???", None),
        ("\ufffd\ufffd", None),
    ],
)
def test_garbled_words_are_found_and_read(garbled, reading):
    assert found(FRAME.format(garbled)) == {garbled: reading}


@pytest.mark.parametrize(
    "clean",
    [
        "Okonkwo family", "chronemics lab", "O’Brien’s dog", "café", "ﬁrst ofﬁce", "ſame show",
        "1,000.50", "3rd", "15million", "note1", "5kg",
        "B52", "H2O", "x86", "sha256", "C#", "#python", "file_name",
        "getElementById", "https://exarnple.org/wrod?x=1", "jonh@exarnple.org", "`wrod`",
        "*bold* _thing_", "what???", "...", "—", "😀", "well-\nknown play", "pre- and post-war art",
        "a b c d e", "Москва это хорошо", "東京タワー", "ภาษาไทย",
    ],
)  # fmt: skip
def test_what_is_rare_but_right_is_left_alone(clean):
    assert found(FRAME.format(clean)) == {}


def test_words_that_ran_together_are_parted():
    assert found("Tbe end ofthe road was inthe hills, wbich we saw.").items() >= {
        ("ofthe", "of the"),
        ("inthe", "in the"),
    }


def test_offsets_are_exact_and_a_repeated_word_gets_each():
    text = "😀 İstanbul\r\nThe v#lcano woke.\r\n\r\n👩‍👩‍👧 The v#lcano slept."
    _, suspects = Detector().detect([Document("a", "A first text."), Document("b", text)])
    assert [s.start for s in suspects] == [text.index("v#"), text.rindex("v#")]
    assert {text[s.start : s.end] for s in suspects} == {"v#lcano"}


def test_a_word_never_reaches_into_the_next_document():
    documents = [Document("a", "It was a photo-"), Document("b", "graph of the hill.")]
    assert Detector().detect(documents) == [[], []]


def test_a_real_word_is_suspect_only_among_other_damage():
    sentence = "He spoke to tile men."
    assert "tile" in found(f"Tbe cornmittee rnet iu the rnorning, aud tbey spoke. {sentence}")
    assert found("The committee met in the morning, and they spoke. " * 30 + sentence) == {}


@pytest.mark.parametrize("garbled", ["rnitochondria", "vo1cano", "Lond0n"])
def test_a_lone_slip_in_a_long_clean_text_is_found(garbled):
    assert list(found(f"{FRAME.format('show')} " * 40 + FRAME.format(garbled))) == [garbled]


def test_of_two_unlisted_spellings_only_the_commoner_corrects_the_other():
    text = "Skerravoe is a port. Tbe road to Skerravoe is loug, and Skerravoc is srnall."
    readings = found(text)
    assert readings["Skerravoc"] == "Skerravoe"
    assert readings.get("Skerravoe") is None


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Das ist ein Beispiel für die Regiernng des Landes.", {"Regiernng": "Regierung"}),
        (None, "Das ist nicht die Regiernng, die wir dort haben.", {"Regiernng": "Regierung"}),
        (None, "Календарът е въведен в съответствие с указ, чието име носи и днес.", {}),
        (None, "Det er ikke nogen hemmelighed, at regeringen vil have en ny lov.", {}),
        (None, "Це місто, і в ньому є велика бібл#отека.", {"бібл#отека": "бібліотека"}),
        ("fr", "Le gouvernernent de l'État n'a pas répondu.", {"gouvernernent": "gouvernement"}),
        ("ru", "Мы пошли в библи#теку вечером.", {"библи#теку": "библиотеку"}),
        ("ltg", "Latgaļu volūda ir vīna nu baltu vol#dom.", {"vol#dom": None}),
        ("ja", "東京に行きました。楽しかったです。", {}),
    ],
)  # fmt: skip
def test_the_word_list_follows_the_language(language, text, expected):
    assert found(text, language=language) == expected


def recognised(text, doubted, confidence, **fields):
    words, start = [], 0
    for word in text.split():
        sure = confidence if word == doubted else 0.97
        words.append(RecognisedWord(start, start + len(word), sure, **fields))
        start += len(word) + 1
    return tuple(words)


def test_the_engine_s_confidence_decides_a_doubtful_word():
    text = FRAME.format("Monclay")
    assert found(text, words=recognised(text, "Monclay", 0.98)).get("Monclay") is None
    assert found(text, words=recognised(text, "Monclay", 0.05)) == {"Monclay": "Monday"}


def test_a_word_that_a_speech_engine_hardly_heard_is_flagged_but_not_changed():
    text = FRAME.format("volcano")
    assert found(text, words=recognised(text, "volcano", 0.1, time=(0, 1))) == {"volcano": None}


def test_an_index_vouches_for_its_own_words(tmp_path):
    text = "We took the univesity road to the town."
    pages = [Document("page", "The univesity is our name for it. " * 200, label="Univesity")]
    assert "univesity" in found(text)
    assert found(text, Index.build(pages, tmp_path / "index", jobs=1)) == {}


def test_marked_spans_are_read_in_the_order_given():
    text = "The Unitcd States sent a photograph of Man chester and ??? aga!nst us."
    suspects = read(text, "???", "Unitcd States", "Man chester", "aga!nst")
    expected = [None, "United States", "Manchester", "against"]
    assert [suspect.reading for suspect in suspects] == expected


def test_a_marked_word_that_is_plainly_clean_reads_as_itself():
    assert read(FRAME.format("government"), "government")[0].reading == "government"


def test_long_documents_are_cut_without_moving_offsets(monkeypatch):
    text = " ".join([FRAME.format("v#lcano")] * 40)
    whole = Detector().detect([Document("test", text)])[0]
    monkeypatch.setattr(groups, "MOST_AT_ONCE", 500)
    cut = Detector().detect([Document("test", text)])[0]
    assert len(whole) == 40
    assert [(s.start, s.end) for s in cut] == [(s.start, s.end) for s in whole]
    spans = [Span(s.start, s.end) for s in whole]
    assert {s.reading for s in Detector().read([Document("test", text)], [spans])[0]} == {"volcano"}


def test_any_text_gives_ordered_spans_and_proper_probabilities():
    pieces = [
        *"#?*_\ufffd-'’.\n\r  \u00ad\u0301\ud800\x00😀東ſİßЖ1ab",
        "the",
        "tbe",
        "photo",
        "- ",
        "x" * 300,
    ]
    draw = random.Random(0)
    for _ in range(150):
        texts = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(2)]
        documents = [Document("test", text) for text in texts]
        spans = [
            [Span(*sorted(draw.sample(range(len(text) + 1), 2))) for _ in range(2 * bool(text))]
            for text in texts
        ]
        detected, marked = Detector().detect(documents), Detector().read(documents, spans)
        for text, suspects, given, asked in zip(texts, detected, marked, spans, strict=True):
            edges = [0, *(edge for s in suspects for edge in (s.start, s.end)), len(text)]
            assert edges == sorted(edges), ascii(text)
            assert [(s.start, s.end) for s in given] == asked
            for suspect in suspects + given:
                assert 0 <= suspect.probability <= 1.0001
                assert sum(chance for _, chance in suspect.readings) <= 1.0001


@pytest.mark.parametrize(("name", "least"), [("ocr-heavy", 0.82), ("typos", 0.72)])
def test_quality_with_no_index_on_real_errors(shared, name, least):
    with lzma.open(shared / f"data/words/noisy/{name}.jsonl.xz") as lines:
        passages = [p for p in map(json.loads, lines) if zlib.crc32(p["source"].encode()) % 2]
    suspects = Detector().detect([Document(name, passage["text"]) for passage in passages])
    spans = [[(suspect.start, suspect.end) for suspect in some] for some in suspects]
    errors = [[error[:2] for error in passage["errors"]] for passage in passages]
    assert detection_scores(spans, errors)[2] >= least
