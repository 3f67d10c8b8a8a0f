"""Pk and speed of the segmenters, beside NLTK's TextTiling."""

import json
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from nltk.tokenize import TextTilingTokenizer

from benchmarks.measure import cpu_seconds, print_table, shared_data
from glossator import Span
from glossator.evaluate.tables.segments import read_segmented, segment_error
from glossator.readers.io.sources import find_sources
from glossator.text.languages import language_named
from glossator.text.segment.methods import make_segmenter
from glossator.text.segment.segmentation import Segmentation

METHODS = ("auto", "texttiling", "texttiling:unit=pseudo,block=6,similarity=cosine,spread=0.5")
NLTK_TEXTS = 30  # of each set, since it is slow


@dataclass(frozen=True)
class NLTK:
    def segment(self, text):
        tiler = TextTilingTokenizer(stopwords=language_named("en").stop_words)
        ends = accumulate(map(len, tiler.tokenize(text)), initial=0)
        return Segmentation(tuple(Span(*pair) for pair in pairwise(ends)))


def labelled_sets():
    """The texts that the default settings were not chosen on."""
    (choi,) = find_sources([shared_data("tables/segmentation/choi.jsonl.gz")])
    mixed = [r["segments"] for r in map(json.loads, choi.lines()) if r["range"] == "3-11"]
    articles = read_segmented([shared_data("tables/segmentation/wikipedia_sections.jsonl.gz")])
    return mixed, articles[1::2]


def main():
    choi, wikipedia = labelled_sets()
    tasks = [(choi, " "), (wikipedia, " "), (wikipedia, "\n\n")]
    segmenters = {method: make_segmenter(method) for method in METHODS}

    def error(segmenter, texts, separator):
        return f"{np.mean([segment_error(text, segmenter, separator) for text in texts]):.3f}"

    rows = [
        [name, *(error(segmenter, *task) for task in tasks)]
        for name, segmenter in {**segmenters, "no cuts": None}.items()
    ]
    # NLTK cuts only at blank lines, so it is given one after every sentence.
    rows.append(["NLTK", error(NLTK(), choi[:NLTK_TEXTS], "\n\n"), "-"])
    rows[-1].append(error(NLTK(), wikipedia[:NLTK_TEXTS], "\n\n"))
    print_table(["Pk", "Choi 3-11", "Wikipedia, run together", "Wikipedia, in paragraphs"], rows)

    prose = "\n\n".join(item for text in wikipedia for segment in text for item in segment)

    def milliseconds(segmenter, size):
        text = (prose * (size // len(prose) + 1))[:size]
        return 1000 * cpu_seconds(lambda: segmenter.segment(text), repeats=2)

    sizes = (10_000, 100_000, 1_000_000, 10_000_000)
    rows = [[name, *(milliseconds(segmenters[name], s) for s in sizes)] for name in METHODS[:2]]
    rows.append(["NLTK", *(milliseconds(NLTK(), size) for size in sizes[:2]), "-", "-"])
    print_table(["CPU ms", *(f"{size:,} characters" for size in sizes)], rows)
