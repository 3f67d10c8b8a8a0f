"""Documents of the size that people really have, for the tests of the report."""

import random
import re
from functools import cache

import glossator
from glossator import Document
from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss
from glossator.render.findings import Findings
from glossator.render.outputs import Output

WORDS = [
    "the",
    "ferry",
    "left",
    "harbour",
    "before",
    "dawn",
    "with",
    "coal",
    "and",
    "timber",
    "for",
    "northern",
    "islands",
]
STATEMENT, LEDGER = 13, 40  # the numbers of the filing's two large tables


def prose(seed, length):
    return " ".join(random.Random(seed).choices(WORDS, k=length)).capitalize() + "."


def table(number, rows, years):
    head = "".join(f"<th>{2024 - year}" for year in range(years))
    body = "".join(
        f"<tr><td>Depot {number}-{row} of the northern line"
        + "".join(
            f"<td>{'—' if row % 3 else f'{(row + 7) ** 3 + year:,}'}" for year in range(years)
        )
        for row in range(rows)
    )
    return f"<table><tr><th rowspan=2>Depot<th colspan={years}>Years ended<tr>{head}{body}</table>"


@cache
def filing():
    """Fifty tables under ten headings, with a statement of 27 rows and a ledger of 400 by 24."""
    sizes = {STATEMENT: (27, 3), LEDGER: (400, 24)}
    parts = ["<html lang=en><title>Annual report</title>"]
    for number in range(1, 51):
        parts += [f"<h2>Note {number // 5 + 1}</h2>"] * (number % 5 == 1)
        parts += [f"<p>{prose(number, 120)}<p>Each depot is in the table below (in millions):"]
        parts += [table(number, *sizes.get(number, (5, 3)))]
    document = glossator.read("".join(parts).encode())
    return Findings(document, tables=glossator.explain_tables(document))


def word(start, end, text, kind):
    """Of kind 0, reading and article are sure; of kind 1 only the reading; of kind 2 neither."""
    chance = (0.93, 0.31, 0.2)[kind]
    entry = Candidate("Harbour", chance, "harbour", "https://wiki.example/Harbour", "A haven.")
    return WordGloss(
        *(start, end, text),
        title=None if kind else entry.title,
        reading=None if kind == 2 else "harbour",
        candidates=(entry, Candidate("Arbour", 0.05, "arbour")),
        evidence=("ferry",),
        reading_probability=None if kind == 2 else 0.97,
        title_probability=chance,
    )


def scans():
    """Thirty records of one file, with six garbled words in each: two of each kind."""
    for line in range(1, 31):
        text = "\n\n".join(f"{prose(line + n, 12 + 9 * n)} The barbour shut." for n in range(6))
        found = enumerate(re.finditer("barbour", text))
        words = [word(*match.span(), match[0], n % 3) for n, match in found]
        yield Findings(Document("scans.jsonl", text), words=words, record=f"line {line}")


def wiki():
    """The second page has the weakest link, and the third one with a better target."""
    for number, support in enumerate([0.4, 0.02, 0.05]):
        better = Candidate("Shore", 0.8) if number == 2 else None
        links = [
            LinkGloss(4, 8, "bank", f"Bank {number}", support, better=better),
            LinkGloss(16, 21, "river", "River", 0.9, known=number > 0),
        ]
        yield Findings(
            Document("wiki.xml", "The bank of the river.", title=f"Page {number}"), links=links
        )


def report(findings, failures=()):
    output = Output("html")
    return output.opening() + "".join(map(output.text, findings)) + output.closing(failures)
