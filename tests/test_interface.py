"""The names that the manual shows can be reached after a plain `import glossator`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import glossator
from glossator.rank.classifiers import Centroid

ROOT = Path(__file__).parents[1]
PARQUET_KEYS = {"glossator.schema", "glossator.schema_version"}


def test_dotted_names_of_the_manual_resolve():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages)
    names = set(re.findall(r"\bglossator(?:\.[A-Za-z_]\w*)+", text)) - PARQUET_KEYS
    assert "glossator.explain.words.WordExplainer" in names
    subprocess.run([sys.executable, "-c", "\n".join(["import glossator", *names])], check=True)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(glossator, "tabels")
    assert not hasattr(glossator.explain, "tabels")


def test_a_method_may_be_an_instance(tmp_path):
    index = glossator.Index.build(ROOT / "examples/notes", tmp_path / "index")
    text = "He laced up his left bo#t."
    by_name = glossator.explain_words(text, index, method="centroid")
    assert glossator.explain_words(text, index, method=Centroid()) == by_name
    with pytest.raises(glossator.UsageError, match="choose from auto"):
        glossator.explain_words(text, index, method=[])
    with pytest.raises(glossator.UsageError, match="choose from auto"):
        glossator.check_links(glossator.Document("", text), index, method=Centroid())
