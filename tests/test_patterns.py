"""Python before 3.11.5, such as Debian 12's, silently matches a possessive group wrongly."""

import re
from pathlib import Path

import glossator

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_a_repeated_group_is_made_atomic_and_not_possessive():
    assert POSSESSIVE_GROUP.search("(?:a|bc)*+") and not POSSESSIVE_GROUP.search("(?>(?:a|bc)*)")
    files = Path(glossator.__file__).parent.rglob("*.py")
    assert [file.name for file in files if POSSESSIVE_GROUP.search(file.read_text("utf-8"))] == []
