import pytest

from glossator.explain.repair.rendering import Habit, as_written


@pytest.mark.parametrize(
    ("written", "reading", "expected"),
    [
        ("Tbe", "the", "The"),
        ("BUlLDlNG", "building", "BUILDING"),
        ("lS", "is", "IS"),
        ("viIIage", "village", "village"),
        ("McCarthv", "mccarthy", "McCarthy"),
        ("ofLondon", "of london", "of London"),
        ("Gröſße", "grössse", "Gröſße"),
        ("Straßc", "strasse", "Straße"),
        ("ofﬁee", "office", "ofﬁce"),
        ("fuͤhrcn", "führen", "fuͤhren"),
        ("doesu’t", "doesn't", "doesn’t"),
        ("gov-\r\nernrnent", "government", "gov-\r\nernment"),
        ("Regie¬ rnng", "regierung", "Regie¬ rung"),
        ("pri\nsoner", "prisoner", "pri-\nsoner"),
    ],
)
def test_a_reading_keeps_the_case_and_print_of_what_was_written(written, reading, expected):
    assert as_written(written, reading, Habit()) == expected


def test_a_misread_first_letter_takes_its_case_from_the_place_and_the_collection():
    assert as_written("Ihe", "the", Habit(is_common=True)) == "the"
    assert as_written("Ihe", "the", Habit(opens_sentence=True, is_common=True)) == "The"
    assert as_written("kandammann", "landammann", Habit(is_capitalised=True)) == "Landammann"
