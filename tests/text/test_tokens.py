import re
from collections import Counter

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from glossator.index.numbering import tokenize_compiled
from glossator.text.contexts import MarkedTexts
from glossator.text.languages import STOP, language_named, language_of
from glossator.text.matrices import count_terms, unit_rows
from glossator.text.sentences import paragraph_spans, sentence_spans
from glossator.text.spellings import fold
from glossator.text.tokens import tokenize


def written(text):
    tokens = tokenize(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", []),
        ("😀 It's 3.14, not 1,000.", ["It", "s", "3.14", "not", "1,000"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("東京都 a 日", ["東京", "京都", "a", "日"]),
        ("lone \ud800 surrogate", ["lone", "surrogate"]),
    ],
)
def test_tokens_point_at_their_words(text, words):
    assert written(text) == words


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aZéЖक् 19.,-\n\r😀_", max_size=30), st.sampled_from([1, 1, 1, 3000]))
def test_tokens_agree_with_a_regular_expression(piece, repeats):
    text = piece * repeats
    expected = regex.findall(r"(?:[\p{L}\p{M}\p{N}]|(?<=\d)[.,](?=\d))+", text)
    tokens = tokenize(text)
    assert written(text) == expected
    assert [tokens.words[i] for i in tokens.ids] == [word.lower() for word in expected]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("aAbİ東京ก 1.\n😀", max_size=30), st.sampled_from([1, 1, 1, 3000]))
def test_the_compiled_numbering_gives_the_same_tokens(piece, repeats):
    plain, compiled = (
        [(t.words[i], a, b) for i, a, b in zip(t.ids, t.starts, t.ends, strict=True)]
        + sorted(t.words)
        for t in (tokenize(piece * repeats), tokenize_compiled(piece * repeats))
    )
    assert plain == compiled


def test_english_terms_are_porter_stems_without_stop_words():
    counts, terms = count_terms(["The ponies were generously ﬁshing", "", "A pony"], "en")
    assert terms == ["poni", "gener", "fish"]
    assert counts.toarray().tolist() == [[1, 1, 1], [0, 0, 0], [1, 0, 0]]
    assert np.allclose(unit_rows(counts).multiply(unit_rows(counts)).sum(axis=1), [1, 0, 1])


def test_the_declared_language_wins_and_otherwise_stop_words_decide():
    german = tokenize("Die Kinder spielen mit dem Hund, und sie sind nicht in den Häusern.")
    assert language_of(german).code == "de"
    bulgarian = "Това е един от градовете, които са близо до морето, но не са много големи."
    assert language_of(tokenize(bulgarian)).code == "bg"
    for code, text in {
        "nb": "Det var ikke noe mer å gjøre etter at de hadde kommet hjem, og hun ble sittende.",
        "sk": "Nie je to také jednoduché, ako sa zdá, pretože sme ešte nemali čas to urobiť.",
        "he": "זה לא היה כל כך פשוט כמו שזה נראה, כי עוד לא היה לנו זמן לבדוק את זה עם כולם.",
    }.items():
        assert language_of(tokenize(text)).code == code
    assert language_of(german, "pt-BR").code == "pt"
    assert language_of(tokenize("Otter 4 Wren 2")).code == "en"
    assert language_named("ltg").stems(["sātys"]) == ["sātys"]


def test_a_context_skips_stop_words_and_stays_in_its_own_text():
    texts = ["red green", "one the two ??? of three", "blue"]
    marked = MarkedTexts.of(texts, [[], [(12, 15), (0, 3)], []])
    terms = language_named("en").terms(marked.tokens)
    rows = marked.around(terms.ids, 2, STOP)
    words = [[terms.terms[i] if i != STOP else None for i in row] for row in rows]
    assert words == [["on", "two", "three", None], [None, None, "two", "three"]]
    assert Counter(marked.covered().tolist()) == {False: 7, True: 1}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_paragraphs_are_the_same_with_any_line_end(end):
    text = f" one{end}two {end} {end}three{end}"
    assert [re.split(r"\s+", text[a:b]) for a, b in paragraph_spans(text)] == [
        ["one", "two"],
        ["three"],
    ]


def test_sentences_have_offsets_in_code_points():
    text = "😀 It rained. We left."
    assert [text[a:b] for a, b in sentence_spans(text)] == ["😀 It rained.", "We left."]


def test_folding_drops_case_accents_and_old_letter_forms():
    assert fold(" Cæſar’s  Café\n1914–18") == "caesar's cafe 1914-18"
