"""glossator correct, and the same from Python."""

import csv
import gzip
import io
import json
import os
import pty
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import glossator
from glossator.batch.correcting.task import Correct
from glossator.cli.main import main
from glossator.explain.repair.changes import Change

GARBLED = "The nurses of the hospltal were thanked by the mayor."
CLEAN = GARBLED.replace("hospltal", "hospital")
HEADER = "source,record,start,end,text,reading\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def groups(monkeypatch):
    """Mends one word in place of the corrector, and notes which texts were shown together."""
    seen = []

    def changes(_, documents):
        seen.append([document.text for document in documents])
        starts = [document.text.find("hospltal") for document in documents]
        return [[Change(at, at + 8, "hospltal", "hospital", 0.9)] * (at >= 0) for at in starts]

    monkeypatch.setattr("glossator.explain.repair.corrector.Corrector.changes", changes)
    return seen


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def files_in(folder):
    paths = Path(folder).rglob("*")
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def correct(*arguments):
    return main(["correct", *arguments])


def rows(name="changes.csv"):
    return list(csv.DictReader(io.StringIO(Path(name).read_text("utf-8-sig"))))


def test_a_text_needs_no_glosses():
    assert glossator.correct(GARBLED) == CLEAN
    assert glossator.correct(GARBLED, []) == GARBLED
    with pytest.raises(glossator.UsageError, match="correct_files"):
        glossator.correct(Path("a.txt"))


def test_a_folder_is_mirrored(groups, capsys):
    put("in/a.txt", GARBLED)
    put("in/sub/b.md.gz", gzip.compress(GARBLED.encode()))
    put("in/blank.txt", "\n")
    put("in/table.csv", "a,b\n")
    put("in/cut.jsonl.gz", gzip.compress(os.urandom(9999).hex().encode())[:-99])
    put("out/.0123456789abcdef.unfinished", "left by a killed run")
    put("out/novel.unfinished", "mine")
    assert correct("in", "-o", "out/") == 1
    written = files_in("out")
    assert gzip.decompress(written.pop("sub/b.md.gz")) == written.pop("a.txt") == CLEAN.encode()
    assert written == {"blank.txt": b"\n", "novel.unfinished": b"mine"}
    said = capsys.readouterr().err
    assert "cut.jsonl.gz: its gzip" in said
    assert "2 changes, 1 failure; passed over: file of another kind (1)" in said


def test_an_archive_is_mirrored_by_the_paths_within_it(groups):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("in/sub/a.txt", GARBLED)
    assert correct("zip://in::a.zip", "-o", "out/") == 0
    assert files_in("out") == {"sub/a.txt": CLEAN.encode()}


def test_inputs_with_one_name_keep_their_folders(groups):
    put("x/a/1.txt", GARBLED)
    put("x/b/1.txt", CLEAN)
    glossator.correct_files(["x/a", "x/b/1.txt"], "out/")
    assert set(files_in("out")) == {"a/1.txt", "b/1.txt"}


@pytest.mark.parametrize(
    "options",
    [
        "in/a.txt -o in/a.txt",
        "in/a.txt -o link.txt",
        "in/a.txt -o in/",
        "in -o in/",
        "in -o in/sub/",
        "in -o linked/",
        "in/a.txt --changes in/a.txt",
        "in/a.txt --names names.txt -o names.txt",
        "in/a.txt -o new.txt --changes new.txt",
        "in/a.txt -o new.html",
        "in -o new.txt",
        "in/a.txt --apply names.txt --sure 0.5",
    ],
)
def test_no_input_is_overwritten_and_no_name_misleads(options):
    put("in/a.txt", GARBLED)
    put("in/b.html", GARBLED)
    put("names.txt", "Ann")
    os.link("in/a.txt", "link.txt")
    Path("linked").symlink_to("in")
    before = files_in(".")
    assert correct(*options.split()) == 2
    assert files_in(".") == before


def test_another_format_is_refused_and_an_earlier_output_stays(groups, capsys):
    put("a.wikitext", GARBLED)
    put("out", "earlier")
    assert correct("a.wikitext", "-o", "out") == 1
    assert "a.wikitext: can't be written back" in capsys.readouterr().err
    assert Path("out").read_text() == "earlier"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_line_comes_back(groups, encoding, capsys):
    lines = '{"text":"a hospltal"}\r\n\r\nnot JSON, hospltal\r\n{"id": 1}\n{"text": "hospltal"}'
    put("a.jsonl", lines.encode(encoding))
    assert correct("a.jsonl", "-o", "b.jsonl") == 1
    assert Path("b.jsonl").read_bytes() == lines.replace('pltal"', 'pital"').encode(encoding)
    assert "line 3: is not JSON" in capsys.readouterr().err


def test_sources_that_share_a_stream_begin_on_a_new_line(groups, monkeypatch, capsysbinary):
    put("a.jsonl", '\ufeff{"text": "b"}')
    piped = io.BytesIO(gzip.compress(b'{"text": "hospltal"}'))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(piped)))
    assert correct("-", "a.jsonl") == 0
    assert capsysbinary.readouterr().out == b'{"text": "hospital"}\n{"text": "b"}'


def test_sources_that_share_a_file_share_an_encoding(groups):
    text = "Le café près de la fenêtre est à côté.\n"
    encodings = ("utf-16", "utf-8-sig", "cp1252")
    for encoding in encodings:
        put(f"in/{encoding}.txt", text.encode(encoding))
    assert correct("in", "-o", "all.txt") == 0
    assert Path("all.txt").read_bytes() == text.encode() * len(encodings)


@pytest.mark.parametrize(("text", "code"), [(CLEAN, 0), (GARBLED, 2)])
def test_a_pipe_may_equal_the_output_if_nothing_changes(text, code, groups, monkeypatch):
    put("b.txt", text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(text.encode()))))
    assert correct("-", "-o", "b.txt") == code
    assert files_in(".") == {"b.txt": text.encode()}


@pytest.mark.parametrize(
    "code",
    [
        "1. Run:\n   ```sh\n   hospltal\n   ```",
        "> ~~~\n> hospltal\n> ~~~",
        "---\nid: hospltal\n---",
    ],
)
def test_code_in_piped_markdown_stays(code, monkeypatch, capsys):
    def changes(_, documents):
        found = (re.finditer("hospltal", document.text) for document in documents)
        return [[Change(*word.span(), word[0], "hospital", 0.9) for word in each] for each in found]

    monkeypatch.setattr("glossator.explain.repair.corrector.Corrector.changes", changes)
    piped = io.BytesIO(f"{code}\n\n{GARBLED}".encode())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(piped)))
    assert correct("-") == 0
    assert capsys.readouterr().out == f"{code}\n\n{CLEAN}"


def test_a_file_that_is_named_twice_is_listed_once(groups):
    put("in/a.txt", GARBLED)
    assert correct("in", "in/*.txt", "-o", "out/", "--changes", "changes.csv") == 0
    assert len(rows()) == 1


@pytest.mark.parametrize(("sure", "redone"), [(None, "bc"), (0.5, "abc")])
def test_an_interrupted_run_goes_on_with_the_groups_that_are_left(
    sure, redone, groups, monkeypatch
):
    monkeypatch.setattr(Correct, "batch_bytes", 1)
    for letter in "abc":
        put(f"in/{letter}.txt", f"{letter} hospltal")

    def interrupt(progress):
        if progress.sources_done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        glossator.correct_files("in", "out/", jobs=1, on_progress=interrupt)
    put("in/b.txt", "b the hospltal")
    groups.clear()
    glossator.correct_files("in", "out/", sure=sure, changes="changes.csv", jobs=1)
    assert "".join(text[:1] for (text,) in groups) == redone
    wanted = {name: text.replace(b"pltal", b"pital") for name, text in files_in("in").items()}
    assert files_in("out") == wanted
    assert not Path("out/_glossator").exists()
    assert len(rows()) == 3


def test_a_group_that_had_to_be_parted_is_a_failure(monkeypatch):
    def changes(_, documents):
        if len(documents) > 1:
            raise MemoryError
        return [[]]

    monkeypatch.setattr("glossator.explain.repair.corrector.Corrector.changes", changes)
    put("in/a.txt", CLEAN)
    put("in/b.txt", CLEAN)
    (failure,) = glossator.correct_files("in", "out/").failures
    assert "b.txt, passed a limit" in failure.cause
    assert files_in("out") == files_in("in")


def test_groups_depend_on_the_inputs_alone(groups, monkeypatch):
    monkeypatch.setattr(Correct, "batch_bytes", 600)
    texts = [letter * 300 for letter in "abc"]
    for text in texts:
        put(f"in/{text[0]}.txt", text)
    for apart, wanted in ((False, [texts[:2], texts[2:]]), (True, [[text] for text in texts])):
        groups.clear()
        glossator.correct_files("in", "out/", apart=apart, jobs=1)
        assert [group for group in groups if group != [""]] == wanted


def test_workers_give_what_one_process_gives(monkeypatch):
    monkeypatch.setattr(Correct, "batch_bytes", 600)
    put("in/a.jsonl", (json.dumps({"text": GARBLED}) + "\n") * 8)
    put("in/b.html", f"<p>{GARBLED}")
    for jobs in (1, 2):
        glossator.correct_files("in", f"{jobs}/", changes=f"{jobs}/changes.csv", jobs=jobs)
    assert files_in("1") == files_in("2")
    assert len(rows("2/changes.csv")) == 9


def test_the_list_gives_place_context_and_probability_and_no_formula(groups):
    put("a.txt", "one\n=1+1 hospltal-2")
    put("b.srt", "1\n00:01:07,500 --> 00:01:09,000\nhospltal\n")
    put("c.jsonl", '\n{"id": "@x", "text": "hospltal"}')
    correct("a.txt", "b.srt", "c.jsonl", "-o", "out/", "--changes", "changes.csv")
    assert [",".join(row.values()) for row in rows()] == [
        "a.txt,,,9,17,one =1+1 ,hospltal,hospital,'-2,0.900,line 2",
        "b.srt,,,0,8,,hospltal,hospital,,0.900,at 0:01:07",
        "c.jsonl,line 2,'@x,0,8,,hospltal,hospital,,0.900,",
    ]
    correct(
        "./a.txt", str(Path.cwd() / "b.srt"), "c.jsonl", "-o", "again/", "--apply", "changes.csv"
    )
    assert files_in("again") == files_in("out")


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_list_is_applied_as_a_spreadsheet_saved_it(delimiter, encoding, groups):
    put("a.jsonl", '{"id": 7, "text": "le cafe"}\n{"text": "x hospltal"}\n')
    listed = "Reviewed\r\n\r\nReading,Source,ID,Record,Start,End,Text\r\n"
    listed += "café à côté,a.jsonl,7,,3,7,cafe\r\n,,,,,,\r\n'=y,a.jsonl,,line 2,0,1,x\r\n"
    put("list.csv", listed.replace(",", delimiter).encode(encoding))
    assert correct("a.jsonl", "--apply", "list.csv", "-o", "b.jsonl") == 0
    assert [d.text for d in glossator.read_all("b.jsonl")] == ["le café à côté", "=y hospltal"]
    assert not groups


@pytest.mark.parametrize(
    ("name", "listed", "cause"),
    [
        ("a.md", "a.md,,0,3,Tho,The", "where row 2 of the list expects 'Tho'"),
        ("a.md", "a.md,,0,3,Tbe,The\na.md,,2,3,e,a", "row 3 of the list overlaps"),
        ("a.md", "a.md,,4,8,code,cod", "row 2 of the list was not applied"),
        ("a.md", "a.md,,x,3,Tbe,The", "row 2 needs a whole-number start"),
        ("a.md", "a.md,,0,3,Tbe", "row 2 has no reading"),
        ("a.jsonl", "a.jsonl,line 2,0,3,Tbe,The", "has no record 'line 2'"),
    ],
)
def test_a_row_that_does_not_fit_is_named(name, listed, cause, capsys):
    put("a.md", "Tbe `code`")
    put("a.jsonl", '{"text": "Tbe"}')
    put("list.csv", HEADER + listed)
    assert correct(name, "--apply", "list.csv") == 1
    assert cause in capsys.readouterr().err


def test_escapes_reach_a_file_but_no_terminal():
    put("a.txt", "Tbe \x1b]0;title\x07 and a long enough line of text to pass for prose")
    put("list.csv", f"{HEADER}a.txt,,0,3,Tbe,The")
    command = [
        Path(sys.executable).with_name("glossator"),
        "correct",
        "a.txt",
        "--apply",
        "list.csv",
    ]
    assert subprocess.run(command, capture_output=True).stdout.startswith(b"The \x1b]0")
    for options in ([], ["-o", "/dev/stdout"]):
        screen, terminal = pty.openpty()
        subprocess.run([*command, *options], stdout=terminal, check=True)
        assert os.read(screen, 999).startswith(rb"The \x1b]0;title\x07")
        os.close(screen)
        os.close(terminal)


def test_corrections_are_measured_against_the_truth(groups, capsys):
    pairs = [
        ("A hospltal, a hos-\npital, tbe end", "a Hospital; a hospital the end"),
        ("the hospltal", "the hospltal"),
        ("one hospltal", "one hospital"),
    ]
    put("pairs.jsonl", "\n".join(json.dumps({"text": a, "truth": b}) for a, b in pairs))
    assert main(["eval", "corrections", "pairs.jsonl", "--format", "jsonl"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert list(figures.values())[2:] == [10, 3, 3, 2, pytest.approx(1 / 3), 2, 1]
    put("pairs.jsonl", '{"text": "a"}')
    assert main(["eval", "corrections", "pairs.jsonl"]) == 1
    assert 'line 1 has no "truth"' in capsys.readouterr().err
