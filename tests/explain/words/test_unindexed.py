from pathlib import Path

import pytest

import glossator
from glossator import Document, Span, UsageError
from glossator.explain.repair.changes import correct
from glossator.explain.word_gloss import WordGloss
from glossator.explain.words.unindexed import explain_without_index

CLEAN = "Cells need energy. The mitochondria make that\r\nenergy from sugar. They are small."
GARBLED = "Muscles burn sugar, so their rnitochondria are many."


def test_a_word_is_explained_by_another_sentence_of_its_document():
    ((gloss,),) = explain_without_index([Document("a", f"{CLEAN} {GARBLED}")])
    assert (gloss.text, gloss.title, gloss.reading) == ("rnitochondria", *["mitochondria"] * 2)
    assert gloss.summary == "The mitochondria make that energy from sugar."
    assert "sugar" in gloss.evidence
    assert gloss.reading_probability == gloss.title_probability == gloss.candidates[0].probability
    assert gloss.reading_probability > 0.8


def test_documents_lend_each_other_words_but_never_sentences():
    lost = "Their ??? make that energy too."
    documents = [Document("a", CLEAN), Document("b", GARBLED), Document("c", lost)]
    none, (garbled,), (guessed,) = explain_without_index(documents)
    assert none == []
    assert garbled.title == guessed.candidates[0].title == "mitochondria"
    for gloss in (garbled, guessed):
        assert {gloss.summary, *(candidate.summary for candidate in gloss.candidates)} == {None}


def test_the_word_list_alone_gives_a_title_but_no_summary():
    ((gloss,),) = explain_without_index([Document("a", "We went to the hospltal at night.")])
    assert (gloss.title, gloss.summary) == ("hospital", None)


def test_an_unsure_word_has_candidates_but_no_title():
    ((gloss,),) = explain_without_index([Document("a", "It was a b##t.")])
    assert gloss.title is gloss.reading is None
    assert len(gloss.candidates) > 2


def test_given_spans_replace_detection_document_by_document():
    text = "The hospltal and the univesity are near."
    documents = [Document("a", text, spans=spans) for spans in ((Span(4, 12),), (), None)]
    titles = [[gloss.title for gloss in some] for some in explain_without_index(documents)]
    assert titles == [["hospital"], [], ["hospital", "university"]]


def test_a_lost_word_is_guessed_from_its_neighbours_elsewhere():
    text = "The old lighthouse keeper slept. A red door shut. Then the old ??? keeper woke."
    ((gloss,),) = explain_without_index([Document("a", text)])
    assert gloss.title is None
    assert gloss.candidates[0].title == "lighthouse"
    assert gloss.candidates[0].summary == "The old lighthouse keeper slept."


def test_an_endless_sentence_is_cut():
    text = "and so on " * 100 + "mitochondria " + "and so on " * 100 + "rnitochondria"
    ((gloss,),) = explain_without_index([Document("a", text)])
    assert gloss.summary[0] == gloss.summary[-1] == "…"
    assert "mitochondria" in gloss.summary and len(gloss.summary) < 500


def test_the_example_scan_is_corrected_and_its_clean_half_untouched():
    scan = glossator.read(Path(__file__).parents[3] / "examples/scan.txt")
    corrected = correct(scan.text, explain_without_index([scan])[0])
    assert corrected.startswith(scan.text[: scan.text.index("In tbe")])
    assert "In the winter of 1868 a storm broke the lantern, and the lighthouse\n" in corrected
    assert "Mr. Quennell rowed to Skerravoe" in corrected


def gloss_of(text, word, reading):
    return WordGloss(text.index(word), text.index(word) + len(word), word, reading=reading)


def test_correcting_keeps_the_case_and_everything_else():
    text = "😀 Tbe  KINC\r\nof londn, b##t!"
    readings = {"londn": "London", "Tbe": "the", "KINC": "king", "b##t": None}
    glosses = [gloss_of(text, word, reading) for word, reading in readings.items()]
    assert correct(text, glosses) == "😀 The  KING\r\nof London, b##t!"


def test_of_overlapping_glosses_the_first_and_longest_wins():
    glosses = [
        gloss_of("Nevv Yark", *pair) for pair in [("Yark", "Bark"), ("Nevv Yark", "New York")]
    ]
    assert correct("Nevv Yark", glosses) == "New York"


def test_glosses_of_another_text_are_refused():
    with pytest.raises(UsageError, match="has no 'tbe' at 0"):
        correct("<p>tbe</p>", [gloss_of("tbe", "tbe", "the")])


def test_a_term_that_no_list_has_is_learned_from_the_text():
    text = "A zorblatine sang. The zorblatine is here. Tbe men saw the zorblatinc there."
    ((_, gloss),) = explain_without_index([Document("a", text)])
    assert (gloss.title, gloss.summary) == ("zorblatine", "The zorblatine is here.")


def test_a_lost_word_may_end_the_text():
    (gloss,) = glossator.explain_words("We rowed to the lighthouse. They sailed to the ???")
    assert gloss.candidates[0].title == "lighthouse"
