"""How often the chunks retrieved for TAT-QA's questions hold all that the answer needs."""

import json
import tempfile
from pathlib import Path

import numpy as np

import glossator
from benchmarks.chunks import encoder
from benchmarks.measure import print_table, run_command
from benchmarks.questions_needs import read_pages
from glossator.rank.scorer import Comparison
from glossator.rank.vectors import BM25
from glossator.text.matrices import count_terms

ENCODING = "cl100k_base"
SETTINGS = ((512, 1024), (256, 512))  # tokens in a chunk, and in all that is retrieved
PEERS = (
    "docling-slim[convert-core,format-html]",
    "docling-core[chunking,chunking-openai]",
    "langchain-text-splitters",
)
OURS = "glossator"


def peer_chunks(pages):
    """By the size of a chunk and the peer's name, each page's chunks."""
    packages = [word for package in PEERS for word in ("--with", package)]
    script = Path(__file__).with_name("questions_peers.py")
    command = ["uv", "run", "-q", "--isolated", "--no-project", *packages, "python", script]
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            Path(folder, f"{number:03}.html").write_text(page.html, "utf-8")
            Path(folder, f"{number:03}.md").write_text(page.markdown, "utf-8")
        sizes = (size for size, _ in SETTINGS)
        return json.loads(run_command(*command, folder, ENCODING, *sizes).stdout)


def our_chunks(pages, size, count):
    documents = (glossator.read(page.html.encode()) for page in pages)
    chunked = (glossator.chunks(d, budget=size, count_tokens=count) for d in documents)
    return [[chunk.text for chunk in chunks] for chunks in chunked]


def retrieved(questions, chunks, count, budget):
    """For each question, the page's chunks in BM25's order, without those that no longer fit."""
    counts, _ = count_terms([*(question.text for question in questions), *chunks], "en")
    sizes = list(map(count, chunks))
    for scores in BM25().score(Comparison(counts[: len(questions)], counts[len(questions) :])):
        room, taken = budget, []
        for number in np.argsort(-scores, kind="stable"):
            if sizes[number] <= room:
                room -= sizes[number]
                taken.append(chunks[number])
        yield taken


def outcomes(pages, chunked, count, budget):
    """For each page, a row a question: cells, scale and paragraphs held, or NaN if not needed."""
    for page, chunks in zip(pages, chunked, strict=True):
        found = zip(page.questions, retrieved(page.questions, chunks, count, budget), strict=True)
        yield np.array([question.held_by(taken) for question, taken in found], float)


def rows(pages, chunkers, count, budget):
    held = {name: list(outcomes(pages, c, count, budget)) for name, c in chunkers.items()}
    complete = {name: [np.nanmin(page, axis=1) for page in held[name]] for name in held}
    for name, chunked in chunkers.items():
        gains = [(a - b).mean() for a, b in zip(complete[name], complete[OURS], strict=True)]
        error = np.std(gains, ddof=1) / np.sqrt(len(gains))
        shares = [np.concatenate(complete[name]).mean(), *np.nanmean(np.vstack(held[name]), axis=0)]
        sizes = [count(chunk) for chunks in chunked for chunk in chunks]
        yield [name, *(f"{share:.3f}" for share in [*shares, error]), len(sizes), sum(sizes)]


def main():
    encode = encoder(ENCODING)

    def count(text):
        return len(encode(text))

    pages, left_out = read_pages()
    questions = sum(len(page.questions) for page in pages)
    print(f"{questions} questions on {len(pages)} pages; {left_out} more name no cell or paragraph")
    peers = peer_chunks(pages)
    for size, budget in SETTINGS:
        print(f"\nChunks of {size} tokens, and {budget} tokens retrieved.\n")
        chunkers = {
            OURS: our_chunks(pages, size, count),
            f"{OURS}, built-in count": our_chunks(pages, size, None),
            **peers[str(size)],
        }
        header = ["Chunker", "All", "Cells", "Scale", "Paragraphs", "Error of the gap"]
        print_table([*header, "Chunks", "Tokens"], rows(pages, chunkers, count, budget))
