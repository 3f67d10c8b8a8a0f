from dataclasses import dataclass

import pytest

from glossator import UsageError
from glossator.named import make_variant


@dataclass
class Oven:
    heat: float = 180.0
    shelf: int = 1
    fan: bool = False
    book: str = ""
    timer: object = None


CHOICES = {"oven": Oven, "fire": lambda: "fire"}


def test_settings_take_the_types_of_their_defaults():
    made = make_variant("cooker", "oven:heat=2e2,shelf=3, fan=True,book=C:/a,b.txt", CHOICES)
    assert made == Oven(200.0, 3, True, "C:/a,b.txt")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("grill", "unknown cooker 'grill'; choose from oven, fire"),
        ("oven:timer=5", "choose from heat, shelf, fan, book$"),
        ("oven:shelf=1.5", "shelf must be a whole number"),
        ("oven:heat", "heat must be a number"),
        ("oven:fan=maybe", "choose from true, false"),
        ("fire:heat=1", "has no settings"),
    ],
)
def test_a_wrong_spec_says_what_would_be_right(spec, message):
    with pytest.raises(UsageError, match=message):
        make_variant("cooker", spec, CHOICES)
