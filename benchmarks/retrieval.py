"""Whether a BM25 search finds tables better with their passages."""

import argparse

from benchmarks.measure import shared_data
from glossator.evaluate.tables.retrieval import read_pages, retrieval_results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, default=512)
    budget = parser.parse_args().budget
    names = ("jats_inplace", "openstax_inplace")
    pages = read_pages(shared_data(f"tables/relevance/{name}.jsonl.gz") for name in names)
    for together in (False, True):
        print(retrieval_results(pages, budget, together), end="\n\n", flush=True)
