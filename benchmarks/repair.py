"""`glossator correct` on real scans and on clean text that nothing was fitted to, by `--sure`."""

from functools import partial

from benchmarks.measure import print_table, shared_data
from glossator.evaluate.words.corrections import measure, read_pairs
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.groups import MOST_AT_ONCE

THRESHOLDS = (0.3, 0.5, 0.9)


def passing(found, sure, _documents):
    return [[change for change in own if change.probability >= sure] for own in found]


def figures(path):
    pairs = read_pairs([path])
    found = Corrector(sure=min(THRESHOLDS)).changes([pair.document for pair in pairs])
    return [measure(pairs, partial(passing, found, sure), MOST_AT_ONCE) for sure in THRESHOLDS]


def main():
    folder, columns = shared_data("words/real"), [f"--sure {sure}" for sure in THRESHOLDS]

    def table(title, pattern, cell):
        paths = sorted(folder.glob(pattern))
        rows = [[path.name.partition(".")[0], *map(cell, figures(path))] for path in paths]
        print_table([title, *columns], rows)

    def repaired(row):
        *_, removed, mended, broken = row
        return f"{removed:.0%}, {broken / max(1, mended):.2f}"

    table("Word errors removed, and words broken for each one mended", "ocr-*.xz", repaired)
    table("Changes in 10,000 words", "clean-*.xz", lambda row: f"{1e4 * row[1] / row[0]:.1f}")
