"""Build time, memory, index size and look-up time as the dump grows, and mwparserfromhell's time.

The larger dumps are copies of 50 MB of real wikitext. Every copy has new page titles, and the rarer
link targets and anchors are respelled so that their number grows as the size to the power 0.7.
"""

import argparse
import bz2
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import glossator
from benchmarks.measure import GLOSSATOR, cpu_seconds, print_table, run_command, shared_data
from glossator.explain.words.explainer import WordExplainer

SAMPLE = "words/samples/dumps/enwiki-rewrapped-multistream.xml.bz2"
SAMPLE_MEGABYTES = 50
WIKIPEDIA_MEGABYTES = 100_000  # a round figure for the wikitext of the English articles
GROWTH = 0.7
COMMON = 20  # a link written this often in the sample is the same in every copy
COPIES_A_FILE = 10
QUERIES = 500
SIZE_COLUMN = 4
NAME = re.compile(rb"((?<=\[\[)[^\[\]:&<]+(?=\]\])|(?<=<title>)[^:&<]+(?=</title>))")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks index")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 500], help="in MB")
    parser.add_argument("--folder", help="for scratch files; needs 4 times the largest size")
    parser.add_argument("--no-peer", action="store_true", help="leave mwparserfromhell out")
    options = parser.parse_args()
    sample = shared_data(SAMPLE)
    if not options.no_peer:
        with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
            compare_with_peer(sample, Path(scratch))
    header = ["Wikitext, MB", "Entries", "Build, s", "CPU, s", "Memory, MB", "Index, MB"]
    rows = scale_rows(sample, options.sizes, options.folder)
    print_table([*header, "Open, ms", "Look-up, ms"], rows)


def compare_with_peer(sample: Path, scratch: Path) -> None:
    from mwparserfromhell import parse

    def parse_all() -> None:
        with bz2.open(sample) as file:
            for _, element in ElementTree.iterparse(file):
                if element.tag.endswith("}text"):
                    parse(element.text or "").filter_wikilinks()
                element.clear()

    build = (GLOSSATOR, "index", "build", sample, "-o", scratch / "index", "--jobs", 1)
    seconds = {
        "mwparserfromhell, parsing only": cpu_seconds(parse_all, 1),
        "glossator, reading only": cpu_seconds(lambda: sum(1 for _ in glossator.read_all(sample))),
        "glossator, the whole build": min(run_command(*build).cpu_seconds for _ in range(2)),
    }
    peer = next(iter(seconds.values()))
    rows = [(name, spent, peer / spent) for name, spent in seconds.items()]
    print_table(["50 MB of wikitext in bzip2, one core", "CPU, s", "Times as fast"], rows)


def scale_rows(sample: Path, sizes: list[int], folder: str | None) -> Iterator[list[object]]:
    queries, measured, arrays = list(islice(garbled_anchors(sample), QUERIES)), [], []
    for size in sizes:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            dumps = list(write_dumps(sample, size // SAMPLE_MEGABYTES, Path(scratch)))
            measured.append(measure(dumps, Path(scratch, "index"), queries))
            arrays.append([file.stat().st_size for file in sorted(Path(scratch).glob("index/*/*"))])
        yield [size, *measured[-1]]
    if len(sizes) > 1:
        figures = project(sizes[-2:], measured[-2:], least=[0, 1, 1, 0, 0, 0, 0])
        figures[SIZE_COLUMN] = sum(project(sizes[-2:], arrays[-2:], least=0, most=1)) / 1e6
        yield [f"{WIKIPEDIA_MEGABYTES:,}, projected", *figures]


def project(sizes: list[int], rows: list[list[float]], least, most=np.inf) -> list[float]:
    """Each figure on the power law through its two values, with the power kept within bounds.

    Time grows at least as the input does. The index is projected array by array, since some reach
    a fixed size while others go on growing, though none faster than the input.
    """
    smaller, larger = np.maximum(rows, 1e-9)
    powers = np.clip(np.log(larger / smaller) / np.log(sizes[1] / sizes[0]), least, most)
    return (larger * (WIKIPEDIA_MEGABYTES / sizes[1]) ** powers).tolist()


def measure(dumps: list[Path], path: Path, queries: list[glossator.Document]) -> list[float]:
    usage = run_command(GLOSSATOR, "index", "build", *dumps, "-o", path, cores=None)
    index = glossator.Index.open(path)
    opening = cpu_seconds(lambda: glossator.Index.open(path))
    explainer = WordExplainer(index, "auto")
    explainer.explain(queries[:5])  # loads the compiled kernels
    started = time.process_time()
    explainer.explain(queries)
    look_up = (time.process_time() - started) / len(queries)
    build = [usage.seconds, usage.cpu_seconds, usage.megabytes]
    return [len(index), *build, index.info()["bytes"] / 1e6, opening * 1e3, look_up * 1e3]


def garbled_anchors(sample: Path) -> Iterator[glossator.Document]:
    """From each article, the text around a link that has lost a letter."""
    for page in glossator.read_all(sample):
        if links := [link for link in page.links if link.start > 300 and link.end > link.start + 4]:
            start, end, _ = links[len(links) // 2]
            text = f"{page.text[start - 300 : start + 2]}#{page.text[start + 3 : end + 300]}"
            yield glossator.Document("query", text, spans=(glossator.Span(300, 300 + end - start),))


def write_dumps(sample: Path, copies: int, folder: Path) -> Iterator[Path]:
    xml = bz2.decompress(sample.read_bytes())
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    pieces = NAME.split(xml[start:end])
    names = pieces[1::2]
    counts = Counter(names)
    for first in range(0, copies, COPIES_A_FILE):
        with (path := folder / f"dump-{first:05}.xml").open("wb") as file:
            file.write(xml[:start])
            for copy in range(first, min(copies, first + COPIES_A_FILE)):
                letters = respelling(int((copy + 1) ** GROWTH))
                pieces[1::2] = [n if counts[n] >= COMMON else n.translate(letters) for n in names]
                ending = b" %d</title>" % copy if copy else b"</title>"
                file.write(b"".join(pieces).replace(b"</title>", ending))
            file.write(xml[end:])
        yield path


def respelling(variant: int) -> bytes:
    """Swaps vowels for vowels and consonants for consonants. The first variant is the real text."""
    shuffle, plain, swapped = random.Random(variant).sample, "", ""
    for letters in ("aeiou", "bcdfgklmnprst") if variant > 1 else ():
        plain, swapped = plain + letters, swapped + "".join(shuffle(letters, len(letters)))
    return bytes.maketrans((plain + plain.upper()).encode(), (swapped + swapped.upper()).encode())
