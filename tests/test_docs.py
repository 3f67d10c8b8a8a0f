"""The manual's `sh` and `python` blocks run, page by page, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FRACTION = re.compile(r"\d+\.\d+")
PIECE = re.compile(rf"{FRACTION.pattern}|\w+")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capfd):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names, printed = {}, None
    for kind, code in BLOCK.findall(page.read_text("utf-8")):
        if kind == "text" and printed is not None:
            assert shows(printed, code), printed
        printed = None
        if kind == "python":
            capfd.readouterr()
            exec(code, names)
            printed = capfd.readouterr().out
        elif kind == "sh":
            done = subprocess.run(["sh", "-ec", code], capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stderr
            printed = done.stdout


def shows(printed, shown):
    """Whether the words and figures shown are a run of those printed."""
    found, expected = PIECE.findall(printed), PIECE.findall(shown)
    runs = (found[at : at + len(expected)] for at in range(len(found) - len(expected) + 1))
    return any(all(map(agree, run, expected)) for run in runs)


def agree(printed, shown):
    """A probability may round differently on another processor."""
    if FRACTION.fullmatch(printed) and FRACTION.fullmatch(shown):
        return float(printed) == pytest.approx(float(shown), abs=0.011, rel=0.01)
    return printed == shown


def test_a_wrong_figure_or_word_is_noticed():
    printed = "Table 1\n  0.92  Puffins had 412 pairs"
    assert shows(printed, "0.93 Puffins had 412")
    assert not any(shows(printed, shown) for shown in ("0.89 Puffins", "had 413", "Terns had"))


@each_page
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for path, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert fragment in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}
