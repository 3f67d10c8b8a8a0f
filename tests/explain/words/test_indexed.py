from dataclasses import replace

import numpy as np
import pytest
from linked import linked

from glossator import Document, Index, InputError, UsageError, check_links, correct, explain_words
from glossator.document import RecognisedWord
from glossator.explain.methods import WORD_METHODS
from glossator.explain.words.explainer import WordExplainer

SUBJECTS = {
    "[boot]": "laced left leather heel walk ankle sole muddy",
    "[boat]": "rowed lake oars harbour sail river hull wooden",
    "[mercury|Mercury (planet)]": "orbit sun probe crater solar closest telescope sky",
    "[mercury|Mercury (element)]": "toxic liquid metal thermometer vapour spill silver poison",
    "[volcano]": "lava ash erupted magma island smoke slope dormant",
    "[Marta Quillon|Marta Quillon]": "sang album concert voice ballad tour stage record",
    "[Newcastle]": "coal tyne bridge city north shipyard ale quay",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    draw = np.random.default_rng(0)
    pages = [linked("A boot is a shoe. It is tall.", title="Boot", url="https://wiki.example/Boot")]
    for link, words in SUBJECTS.items():
        for _ in range(12):
            a, b, c, d, e, f = draw.permutation(words.split())[:6]
            pages.append(linked(f"The {a} and {b} of a {c} {link} in the {d}, {e} or {f}."))
    return Index.build(pages, tmp_path_factory.mktemp("words") / "index", jobs=1)


def explain(markup, index, **options):
    document = linked(markup)
    spans = [link[:2] for link in document.links]
    (gloss,) = explain_words(document.text, index, spans=spans, **options)
    return gloss


def test_an_unmarked_word_gets_its_article_and_evidence(index):
    (gloss,) = explain_words("He laced up his left bo#t.", index)
    assert (gloss.start, gloss.end, gloss.text) == (21, 25, "bo#t")
    assert gloss.candidates[0].reading == "boot"
    assert (gloss.title, gloss.url) == ("Boot", "https://wiki.example/Boot")
    assert gloss.summary == "A boot is a shoe."
    assert set(gloss.evidence) == {"laced", "left"}


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("They rowed the [bo#t] over the lake.", "Boat"),
        ("The probe went into orbit round [rnercury], near the sun.", "Mercury (planet)"),
        ("The thermometer spilled toxic liquid [mercnry].", "Mercury (element)"),
        ("We saw the [v#lc#no].", "Volcano"),
        ("We saw the [vol-\ncano].", "Volcano"),
        ("He went to [N e w c a s t l e].", "Newcastle"),
        ("We heard [MartaQuillon].", "Marta Quillon"),
    ],
)
def test_letters_and_context_choose_together(index, markup, title):
    assert explain(markup, index).title == title


@pytest.mark.parametrize("method", [method for method in WORD_METHODS if method != "letters"])
def test_every_method_finds_a_lost_word_from_its_context(index, method):
    gloss = explain("Lava and ash poured from the [???] when it erupted.", index, method=method)
    probabilities = [candidate.probability for candidate in gloss.candidates]
    assert gloss.candidates[0].title == "Volcano"
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1 + 1e-5


def test_the_papers_method_ignores_the_letters_and_letters_ignores_the_context(index):
    assert explain("They rowed the [volcano] over the lake.", index, method="paper").title == "Boat"
    by_letters = [explain(f"{w} [bo#t]", index, method="letters") for w in ("laced", "rowed")]
    assert by_letters[0].candidates == by_letters[1].candidates


def test_the_papers_method_shortlists_a_large_index(index, monkeypatch):
    monkeypatch.setattr("glossator.explain.entries.paper._MOST_CONTEXTS", 10)
    assert explain("They rowed the [???] over the lake.", index, method="paper").title == "Boat"


def test_a_word_that_the_index_lacks_has_a_reading_and_no_title(index):
    gloss = explain("The [governrnent] raised the tax on bread.", index)
    assert (gloss.title, gloss.url, gloss.reading) == (None, None, "government")


def test_a_garbled_part_of_a_name_is_explained_by_the_whole_name(index):
    text = "At the concert Marta Quillcn sang a ballad."
    glosses = explain_words(text, index)
    assert [(gloss.text, gloss.title) for gloss in glosses] == [("Quillcn", "Marta Quillon")]
    assert correct(text, glosses) == "At the concert Marta Quillon sang a ballad."


def test_correcting_a_span_keeps_the_words_and_marks_that_no_name_covers(index):
    for text in ("(volcanno),", "Professor Emeritus Marta Quillcn"):
        fixed = correct(text, explain_words(text, index, spans=[(0, len(text))]))
        assert fixed in (text, text.replace("anno", "ano").replace("lcn", "lon"))


def test_offsets_are_exact_after_emoji_and_crlf_and_for_each_repeat(index):
    text = "😀 The volcanq erupted.\r\n\r\nThe volcanq is an island."
    spans = [(gloss.start, gloss.end) for gloss in explain_words(text, index)]
    assert spans == [(6, 13), (30, 37)]


def test_a_gloss_keeps_the_engines_box_time_and_least_confidence(index):
    words = (
        RecognisedWord(0, 2, 0.1, (0, 0, 9, 9), 3, (0, 1)),
        RecognisedWord(3, 8, 0.9, (10, 2, 20, 9), 3, (1, 2)),
        RecognisedWord(9, 16, 0.4, (22, 1, 40, 8), 3, (2, 4)),
    )
    document = Document("scan", "Dr Marta Quillcn", words=words)
    (gloss,) = explain_words(document, index, spans=[(3, 16)])
    assert (gloss.confidence, gloss.box, gloss.page, gloss.time) == (0.4, (10, 1, 40, 9), 3, (1, 4))


def test_entries_do_not_depend_on_the_batch(index):
    """Readings may, since the documents of a call teach the decoder."""
    documents = [
        Document("a", "They rowed the bo#t over the lake."),
        Document("b", ""),
        Document("c", "Lava left the ???", spans=((14, 17), (0, 4), (5, 5))),
        Document("d", "The volcanq smokes.", spans=()),
        Document("e", "\ud800 😀", spans=((0, 1), (2, 3))),
    ]
    explainer = WordExplainer(index)
    together = explainer.explain(documents)
    for document, glosses in zip(documents, together, strict=True):
        (alone,) = explainer.explain([document])
        assert [gloss.title for gloss in alone] == [gloss.title for gloss in glosses]
        if document.spans is not None:
            assert [gloss.candidates for gloss in alone] == [gloss.candidates for gloss in glosses]
    assert [len(glosses) for glosses in together] == [1, 0, 3, 0, 2]


def test_an_index_may_be_given_by_its_path(index):
    assert explain("We saw the [v#lc#no].", index.path).title == "Volcano"


def test_wrong_calls_are_named(index):
    with pytest.raises(UsageError, match="takes a string"):
        explain_words(b"boot", index)
    with pytest.raises(UsageError, match="takes a Document"):
        check_links("page.html", index)
    with pytest.raises(InputError, match=r"\[2, 9\] is outside its text of 4"):
        explain_words("boot", index, spans=[(2, 9)])
    with pytest.raises(UsageError, match="choose from auto, letters, paper"):
        explain_words("boot", index, method="magic")
    with pytest.raises(UsageError, match="needs an index"):
        explain_words("boot", method="paper")


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_link_to_the_wrong_sense_gets_little_support_and_a_better_target(index, method):
    right, wrong = (
        check_links(
            linked(f"The solar probe is in orbit round [mercury|Mercury ({sense})], near the sun."),
            index,
            method=method,
        )[0]
        for sense in ("planet", "element")
    )
    assert wrong.support < 0.1 < 0.7 < right.support
    assert (right.better, wrong.better.title) == (None, "Mercury (planet)")


def test_a_link_to_an_unknown_target_says_so(index):
    (gloss,) = check_links(linked("We climbed [Ben Hope|Ben Hope]."), index)
    assert (gloss.title, gloss.known, gloss.better) == ("Ben Hope", False, None)
    assert gloss.support == 0.5


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_wrong_link_that_is_in_the_index_does_not_vouch_for_itself(tmp_path, method):
    wrong = linked("The wooden [boat|Volcano] was rowed over the lake with oars.")
    pages = [linked(f"A wooden [boat] {n} rowed on the lake with oars.") for n in range(8)]
    pages += [linked(f"Lava {n} left the [volcano] as ash and smoke.") for n in range(8)]
    index = Index.build([*pages, wrong], tmp_path / "index", jobs=1)
    (gloss,) = check_links(replace(wrong, source="again"), index, method=method)
    assert gloss.support < 0.1
    assert gloss.better.title == "Boat"


def test_a_marked_name_that_the_index_lacks_is_read_from_far_off_in_its_document(index):
    filler = "The lamp was trimmed by hand for thirty years. " * 5
    text = f"Tobias Quennell kept it. Quennell was old. {filler}Mr. [Quenncll] rowed home."
    assert explain(text, index).reading == "Quennell"
