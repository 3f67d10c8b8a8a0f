import sys

import pytest

import glossator
from glossator.cli.main import main


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("a.pdf", "pymupdf", "pdf"),
        ("a.docx", "office_oxide", "office"),
        ("a.pptx", "office_oxide", "office"),
        ("a.xlsx", "anydoc", "office"),
        ("a.tex", "pylatexenc", "office"),
    ],
)
def test_a_missing_extra_is_named_as_that_inputs_fault(name, module, extra, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    (tmp_path / name).write_bytes(b"content")
    with pytest.raises(glossator.InputError, match=rf"{name}.*pip install .*\[{extra}\]") as caught:
        glossator.read(tmp_path / name)
    assert isinstance(caught.value, glossator.MissingExtraError)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise ModuleNotFoundError(name='anydoc')", "'office' extra"),
        ("import os; os._exit(9)", ""),
    ],
    ids=["missing", "crashing"],
)
def test_a_converters_fault_costs_only_its_document(fault, cause, tmp_path, monkeypatch, capfd):
    (tmp_path / "anydoc.py").write_text(fault)
    monkeypatch.syspath_prepend(tmp_path)
    (folder := tmp_path / "inputs").mkdir()
    (folder / "a.xlsx").write_bytes(b"content")
    (folder / "b.html").write_text("<p>The sound page.")
    assert main(["read", str(folder)]) == 1
    printed, messages = capfd.readouterr()
    assert "The sound page." in printed
    assert "a.xlsx" in messages
    assert cause in messages
