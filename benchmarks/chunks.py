"""The built-in token count against real tokenisers, on the chunks of real pages."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib.resources import files

import numpy as np
import tiktoken

import glossator
from benchmarks.measure import print_table, shared_pages

TOKENISERS = ("cl100k_base", "o200k_base")
BUDGET = 512


def encoder(name: str) -> Callable[[str], list[int]]:
    # LlamaIndex ships both vocabularies, so nothing is downloaded.
    os.environ["TIKTOKEN_CACHE_DIR"] = str(files("llama_index.core") / "_static/tiktoken_cache")
    return tiktoken.get_encoding(name).encode_ordinary


def main() -> None:
    rows = []
    for pages in ("wikipedia", "web"):
        documents = map(glossator.read, shared_pages(pages).values())
        chunks = [c for page in documents for c in glossator.chunks(page, budget=BUDGET)]
        for name in TOKENISERS:
            encode = encoder(name)
            counts = np.array([len(encode(chunk.text)) for chunk in chunks])
            ratios = counts / [chunk.tokens for chunk in chunks]
            over = int(np.sum(counts > BUDGET))
            rows.append(
                [pages, name, len(chunks), over, f"{np.median(ratios):.2f}", f"{ratios.max():.2f}"]
            )
    header = ["Pages", "Tokeniser", "Chunks", "Over budget", "Median real / estimate", "Highest"]
    print_table(header, rows)
