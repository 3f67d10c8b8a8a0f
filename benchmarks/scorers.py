"""The table paper's experiments on the four labelled sets whose text never names its tables."""

import argparse
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from benchmarks.measure import shared_data
from glossator import Document, read_all
from glossator.evaluate.metrics import results_table
from glossator.evaluate.tables.pages import read_labelled_pages
from glossator.evaluate.tables.ranking import FAMILIES, SELECTORS, ranking_quality, score_labelled
from glossator.evaluate.tables.results import SelectionSweep, plot_ranking, ranking_results
from glossator.rank.topics import DISTANCES, TopicModel

SETS = {
    "Articles": "jats_masked",
    "Textbook": "openstax_masked",
    "Reports": "tatqa_joined",
    "Wikipedia": "wikipedia_model_labelled",
}
# The paper reports each function at its best setting, and leaves some of its formulas open.
SETTINGS = (
    *(f"dirichlet:mu={mu}" for mu in (100, 500, 10000)),
    "dirichlet:background=collection",
    *(f"jelinek-mercer:smoothing={share}" for share in (0.1, 0.9)),
    "symmetric-dirichlet:per_term=true",
    "symmetric-jelinek-mercer:per_term=true",
)
TOPIC_COUNTS = (200, 500, 1000)
TOPIC_DOCUMENTS = 1000
TOPIC_PASSES = 4


def topic_scorers(folder, pages):
    """As in the paper, the corpus holds the labelled pages. Models in the folder are reused."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"k{count}.npz" for count in TOPIC_COUNTS]
    for count, path in zip(TOPIC_COUNTS, paths, strict=True):
        if not path.exists():
            articles = read_all(shared_data("words/articles/train.jsonl.xz"))
            corpus = islice(chain((page.document for page in pages), articles), TOPIC_DOCUMENTS)
            TopicModel.train(corpus, topics=count, passes=TOPIC_PASSES).save(path)
    if not (finer := folder / "k200-units.npz").exists():
        units = (Document("", unit) for page in pages for unit in page.units)
        TopicModel.train(units, passes=TOPIC_PASSES).save(finer)
    scorers = [f"lda:model={path},distance={name}" for name in DISTANCES for path in paths]
    return [*scorers, f"lda:model={finer},prior=1"]


def by_chance(tables, dice):
    return [replace(table, scores=dice.random(len(table.scores))) for table in tables * 20]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=Path, metavar="DIR", help="add LDA; keep its models here")
    parser.add_argument("--embedding", action="store_true", help="add MiniLM (a 90 MB download)")
    parser.add_argument("--figures", type=Path, metavar="DIR")
    options = parser.parse_args()

    paths = [shared_data(f"tables/relevance/{name}.jsonl.gz") for name in SETS.values()]
    sets = [read_labelled_pages([path]) for path in paths]
    pages = list(chain(*sets))
    scorers = [*chain(*FAMILIES.values()), *SETTINGS]
    scorers += topic_scorers(options.topics, pages) if options.topics else []
    scorers += ["embedding", "auto"] if options.embedding else ["auto"]
    outcomes = score_labelled(pages, scorers)

    ends = np.cumsum([0, *(sum(len(page.relevant) for page in some) for some in sets)])
    split = {name: [tables[a:b] for a, b in pairwise(ends)] for name, tables in outcomes.items()}
    dice = np.random.default_rng(0)
    split["chance"] = [by_chance(tables, dice) for tables in split["auto"]]
    rows = []
    for name, parts in split.items():
        by_set = list(map(ranking_quality, parts))
        rows.append([name, *(mrr for mrr, _ in by_set), *np.mean(by_set, axis=0)])
    print(results_table(["Scorer", *SETS, "Mean MRR", "Mean MAP"], rows), end="\n\n")
    swept = {name: outcomes[name] for name in (*SELECTORS, "auto")}
    sweep = SelectionSweep(swept)
    print(ranking_results(swept), sweep.results(), sep="\n\n", end="\n\n")
    if options.figures:
        plotted = {name: tables for name, tables in outcomes.items() if name not in SETTINGS}
        plot_ranking(plotted, list(swept), options.figures / "table-ranking.png")
        sweep.plot(options.figures / "table-selection.png")
