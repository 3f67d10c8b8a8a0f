from itertools import pairwise

import pytest

import glossator

TABLE = r"""
\begin{table*}[t]\centering
\resizebox{\linewidth}{!}{\begin{threeparttable}
\begin{tabular}{l>{$}c<{$}c}\toprule
\multirow{2}{*}{Route} & \multicolumn{2}{c}{Fare (\%)} \\ \cmidrule(lr){2-3}
 & Day & \begin{tabular}{c}Late\\night\end{tabular} \\ \midrule
\boat & \best{4.5} & $6 \pm 1$ \\[2pt] % & 7
R\&D & & 2 \\ \bottomrule
\end{tabular}
\begin{tablenotes}\item Bicycles are free.\end{tablenotes}\end{threeparttable}}
\caption{Fares of the \boat.}\label{tab:the_fares}
\end{table*}"""


def article(body):
    preamble = r"""\documentclass{article}\usepackage{booktabs}\title{Ferries}
    \newcommand{\boat}{Tern}\newcommand{\best}[2][]{\textbf{#2}#1}\def\loop{again \loop}"""
    return preamble + r"\begin{document}\maketitle " + body + r"\end{document}"


def read(body):
    return glossator.read(article(body).encode())


def test_a_table_has_its_spans_number_notes_and_mentions():
    document = read(r"\section{Fares} As \autoref{tab:the_fares} shows," + TABLE + " they rose.")
    (table,), (passage,) = document.tables, document.passages
    assert table.column_names == ("Route", "Fare (%) / Day", "Fare (%) / Late night")
    assert table.rows[2:] == (("Tern", "4.5", "6 ± 1"), ("R&D", "", "2"))
    assert (table.caption, table.footnotes) == (
        "Table 1: Fares of the Tern.",
        ("Bicycles are free.",),
    )
    assert (table.headings, table.linked_from) == (("Ferries", "Fares"), (passage.start,))
    assert passage.text == "As Table 1 shows, they rose."


def test_a_longtable_keeps_one_head_and_no_foot():
    body = r"""\begin{longtable}{ll}\caption{Boats}\\ Boat & Seats \\ \endfirsthead
    Boat & Seats \\ \endhead Continued & \\ \endfoot Tern & 80 \\ Gull & 60 \end{longtable}"""
    (table,) = read(body).tables
    assert table.rows == (("Boat", "Seats"), ("Tern", "80"), ("Gull", "60"))
    assert table.caption == "Table 1: Boats"


def test_prose_reads_as_it_is_printed():
    body = "Caf\\'e fares rose 5\\% \\cite[p.~3]{log}. % unseen\n\n\\verb|\\boat % <b>| \\loop"
    assert [p.text for p in read(body).passages] == [
        "Café fares rose 5% [log].",
        r"\boat % <b> again",
    ]


def test_parts_are_put_in_only_from_the_documents_own_folder(tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (folder / "fares.tex").write_text(TABLE)
    (tmp_path / "private.tex").write_text("Private words.")
    (folder / "link.tex").symlink_to(tmp_path / "private.tex")
    parts = ("fares", "../private", "link", tmp_path / "private.tex", "missing")
    (folder / "main.tex").write_text(article("".join(rf"\input{{{part}}}" for part in parts)))
    document = glossator.read(folder / "main.tex")
    assert len(document.tables) == 1
    assert "Private" not in document.text


def test_macros_that_multiply_are_refused():
    names = "abcdefgh"
    macros = "".join(rf"\def\x{a}{{{(chr(92) + 'x' + b + ' ') * 20}}}" for a, b in pairwise(names))
    with pytest.raises(glossator.InputError, match="past the limit"):
        read(macros + rf"\def\xh{{{'words ' * 1000}}}\xa")


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (r"$2\frac12$", "2 1/2"),
        (r"$\dfrac{a+b}{2}$", "(a+b)/2"),
        (r"$\binom{5}{2}$", "(5 choose 2)"),
        (r"4\hspace{1em}5", "4 5"),
        (r"\SI[mode=text]{3}{\metre\per\second}", "3 metre per second"),
        (r"\sout{12} 10", "~~12~~ 10"),
        (r"\checkmark", "✓"),
        (r"\ding{55}", "✗"),
    ],
)
def test_a_cell_says_what_is_printed(source, value):
    document = read(TABLE.replace(r"$6 \pm 1$", source))
    assert document.tables[0].rows[2][2] == value


def test_a_book_numbers_its_tables_by_chapter():
    document = read(rf"\chapter{{Boats}} Old. \chapter{{Fares}} See \ref{{tab:the_fares}}. {TABLE}")
    assert document.tables[0].caption.startswith("Table 2.1:")
    assert "See 2.1." in document.text


def test_a_part_may_be_named_without_braces(tmp_path):
    (tmp_path / "fares.tex").write_text(TABLE)
    (tmp_path / "main.tex").write_text(article("\\input fares\n"))
    assert len(glossator.read(tmp_path / "main.tex").tables) == 1
