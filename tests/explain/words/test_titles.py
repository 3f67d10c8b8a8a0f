"""Which detected words get a title."""

import numpy as np
import pytest
from linked import linked

from glossator import Document, Index, correct, explain_words
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.detection import Suspect
from glossator.explain.words.fitted import FittedMethod
from glossator.explain.words.titles.mentions import mentions_in

SUBJECTS = {
    "[South Wales|South Wales]": "coal valley miners cardiff rugby chapel steel pit",
    "[Newcastle]": "coal tyne bridge city north shipyard ale quay",
    "[Visitors|The Visitors (album)]": "album band chart single studio released track pop",
    "[Edward Harrington|Edward Harrington (producer)]": "television series drama script episode",
    "[Oxford]": "college university spires thames city students library town",
    "[volcano]": "lava ash erupted magma island smoke slope dormant",
    "[U2]": "album band chart single studio released track tour",
    "[8 Furlongs]": "race horse turf jockey stakes course colt winner",
}
FILLER = "The visitors came to the town, and a [list] of [things] was [made] for [them]. "


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """With as many links as a small wiki, so that its counts are trusted."""
    draw = np.random.default_rng(0)
    pages = [linked(FILLER * 100) for _ in range(100)]
    for link, words in SUBJECTS.items():
        for _ in range(40):
            a, b, c, d, e = draw.permutation(words.split())[:5]
            pages.append(linked(f"The {a} and {b} of {link} in the {c}, {d} or {e}."))
    return Index.build(pages, tmp_path_factory.mktemp("titles") / "index", jobs=1)


def detected(index, markup, reading, probability=0.99):
    """The gloss of a word that the detector has read."""
    document = linked(markup)
    ((start, end, _),) = document.links
    suspect = Suspect(start, end, probability, ((reading, probability),), reading)
    ((gloss,),) = FittedMethod(index).detected([document.text], [[suspect]])
    return gloss


@pytest.mark.parametrize(
    ("markup", "reading", "title"),
    [
        ("The miners of the valley in South [Walos] dug coal.", "Wales", "South Wales"),
        ("A bridge over the Tyne at [Newcastlo], near the quay.", "Newcastle", "Newcastle"),
        ("Lava and ash rose from [thevolcano] on the island.", "the volcano", "Volcano"),
    ],
)
def test_a_name_in_its_own_surroundings_gets_its_title(index, markup, reading, title):
    assert detected(index, markup, reading).title == title


@pytest.mark.parametrize(
    ("markup", "reading"),
    [
        ("After the match the [visitois] went home to bed.", "visitors"),
        ("The prisoner, Edward [Harringtou], stole two hens.", "Harrington"),
        ("He was seen at a shop in [Oxfoid]-street on Monday.", "Oxford"),
        ("He was fined [�2] and costs.", "£2"),
    ],
)
def test_ordinary_words_namesakes_and_parts_of_names_get_none(index, markup, reading):
    assert detected(index, markup, reading).title is None


def test_a_lost_word_beside_a_name_leaves_later_words_their_own_probabilities(index):
    document = linked("At [?] Furlongs he saw lava and ash rise from the [volcauo].")
    lost, read = (link[:2] for link in document.links)
    suspects = [Suspect(*lost, 1.0), Suspect(*read, 0.99, (("volcano", 0.99),), "volcano")]
    with_it, without = (
        FittedMethod(index).detected([document.text], [own])[0][-1]
        for own in (suspects, suspects[1:])
    )
    assert with_it.title == "Volcano"
    assert with_it.title_probability == pytest.approx(without.title_probability)


def test_a_longer_name_that_the_index_lacks_speaks_against_its_part(index):
    whole, part = (
        detected(index, f"He keeps sheep in {name} [Walos], beyond the hills.", "Wales")
        for name in ("South", "New South")
    )
    assert 1 - part.title_probability > 2 * (1 - whole.title_probability)


def test_a_doubtful_reading_makes_the_title_doubtful(index):
    markup = "The students of the college at [Oxfoid] rowed on the Thames."
    sure, doubtful = detected(index, markup, "Oxford"), detected(index, markup, "Oxford", 0.2)
    assert sure.title_probability > doubtful.title_probability


def test_a_sure_reading_may_have_a_doubtful_article(index):
    (gloss,) = explain_words("After the match the visitois went home to bed.", index)
    assert (gloss.reading, gloss.title) == ("visitors", None)
    assert gloss.title_probability < 0.3 < 0.7 < gloss.reading_probability
    assert gloss.title_probability == gloss.candidates[0].probability


def test_a_marked_span_has_both_probabilities(index):
    (gloss,) = explain_words("Lava rose from the volcauo.", index, spans=[(19, 26)])
    assert (gloss.reading, gloss.title) == ("volcano", "Volcano")
    assert 0.8 < gloss.title_probability <= 1
    assert 0.8 < gloss.reading_probability <= 1


def test_the_readings_are_the_correctors_changes(index):
    text = "Tho visitois from Newcastlo met Edward Harrison in South Wales, near thevolcano."
    (changes,) = Corrector(index).changes([Document("", text)])
    glosses = explain_words(text, index)
    assert changes
    assert [(g.start, g.end) for g in glosses if g.reading] == [(c.start, c.end) for c in changes]
    assert correct(text, glosses) == correct(text, index=index)


def test_names_are_sought_in_the_mended_text(index):
    text = "In Sonth Walos, tbe pit."
    readings = {(3, 8): "South", (9, 14): "Wales", (16, 19): "the"}
    suspects = [Suspect(*span, 0.9, ((word, 0.9),), word) for span, word in readings.items()]
    (found,) = mentions_in(index, [text], [suspects])
    phrases = [[mention.phrase for mention in own] for own in found]
    assert phrases == [["South", "South Wales"], ["Wales", "South Wales"], []]
    assert found[1][1].part_of("South Wales") == "Wales"
    assert found[1][1].part_of("Wales") is None
