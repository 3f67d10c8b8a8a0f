"""`glossator correct` beside SymSpell, on real scans and clean text that nothing was fitted to."""

import re
from functools import cache, partial
from importlib.resources import files

from symspellpy import SymSpell, Verbosity
from wordfreq import get_frequency_dict

from benchmarks.measure import print_table, shared_data
from glossator.evaluate.words.corrections import measure, read_pairs
from glossator.explain.repair.changes import Change
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.groups import MOST_AT_ONCE
from scripts.repair_data import with_breaks

WORD = re.compile(r"(?<![\w'’¬-])(?<![¬-]\n)[^\W\d_]{3,}(?![\w'’¬-])")
LISTED = 100_000  # wordfreq's commonest words, for a language that SymSpell has no list for


@cache
def symspell_in(language):
    symspell = SymSpell()
    if language == "en":
        symspell.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)
    else:
        for word, share in list(get_frequency_dict(language).items())[:LISTED]:
            symspell.create_dictionary_entry(word, round(share * 1e10))
    return symspell


def by_symspell(documents, with_capitals):
    """The commonest of the nearest listed words, for each whole word that the list lacks."""

    def changes(document):
        for word in WORD.finditer(document.text):
            if with_capitals or word[0].islower():
                found = symspell_in(document.language).lookup(word[0].lower(), Verbosity.TOP)
                if found and found[0].distance:
                    yield Change(*word.span(), word[0], found[0].term, 1.0)

    return [list(changes(document)) for document in documents]


def collections(paths):
    """ICDAR's French comes again with whole words in its truth, which mostly keeps "pos-sible"."""
    for path in paths:
        name, pairs = path.name.partition(".")[0], read_pairs([path])
        yield name, pairs
        if name == "ocr-icdar-fr":
            whole = (pair._replace(truth=with_breaks(pair.truth, "", "fr")) for pair in pairs)
            yield f"{name}, breaks joined", list(whole)


def main():
    folder = shared_data("words/real")
    correctors = {
        "glossator": Corrector().changes,
        "--sure 0.5": Corrector(sure=0.5).changes,
        "--sure 0.9": Corrector(sure=0.9).changes,
        "SymSpell": partial(by_symspell, with_capitals=True),
        "SymSpell, sparing capitals": partial(by_symspell, with_capitals=False),
    }

    def table(title, pattern, cell):
        rows = []
        for name, pairs in collections(sorted(folder.glob(pattern))):
            figures = (measure(pairs, find, MOST_AT_ONCE) for find in correctors.values())
            rows.append([name, *map(cell, figures)])
        print_table([title, *correctors], rows)

    def repaired(row):
        *_, removed, mended, broken = row
        return f"{removed:.3f}, {broken / max(1, mended):.2f}"

    table("Word errors removed, and words broken for each one mended", "[ot]*.xz", repaired)
    table("Changes in 10,000 words", "clean-*.xz", lambda row: f"{1e4 * row[1] / row[0]:.1f}")
