"""The table experiments as tables of figures, and as plots like the paper's Figures 3 and 4."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import nan
from pathlib import Path

from glossator.evaluate import plots
from glossator.evaluate.metrics import Results
from glossator.evaluate.tables.ranking import (
    FAMILIES,
    SIZES,
    SPREADS,
    TOPS,
    Outcomes,
    explained,
    keeping_everything,
    of_size,
    ranking_quality,
    selection_quality,
)

_MEASURES = ("Accuracy", "F1")


def ranking_results(outcomes: Outcomes) -> Results:
    every = next(iter(outcomes.values()))
    some = explained(every)
    sizes = ", ".join(f"{len(of_size(some, size))} {size}" for size in SIZES)
    header = ["Scorer", "MRR", "MAP", *(f"{m} {size}" for size in SIZES for m in ("MRR", "MAP"))]
    rows = [
        [name, *ranking_quality(tables)]
        + [value for size in SIZES for value in ranking_quality(of_size(tables, size))]
        for name, tables in outcomes.items()
    ]
    title = f"Ranking, over {len(some)} tables ({sizes})"
    if unexplained := len(every) - len(some):
        title += f"; {unexplained} that nothing explains count only for selection"
    return Results(title, header, rows)


class SelectionSweep:
    """Accuracy and F1 of each scorer, for each k and t."""

    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes = outcomes
        self._everything = keeping_everything(next(iter(outcomes.values())))
        named = outcomes.items()
        self._sweeps: dict[str, tuple[Sequence[float], dict[str, list[tuple[float, float]]]]] = {
            "k": (TOPS, {n: [selection_quality(t, top=k) for k in TOPS] for n, t in named}),
            "t": (SPREADS, {n: [selection_quality(t, None, s) for s in SPREADS] for n, t in named}),
        }

    def results(self) -> Results:
        rows: list[list[object]] = [
            ["keep everything", *self._everything * len(self._outcomes)],
            ["default", *(v for t in self._outcomes.values() for v in selection_quality(t))],
        ]
        for symbol, (settings, sweep) in self._sweeps.items():
            for setting, *pairs in zip(settings, *sweep.values(), strict=True):
                rows.append([f"{symbol} = {setting:g}", *(v for pair in pairs for v in pair)])
        header = [f"{name} {measure}" for name in self._outcomes for measure in _MEASURES]
        return Results("Selection: the top k, or at least mean - t * sd", ["Rule", *header], rows)

    def plot(self, path: Path) -> None:
        with plots.figure(path, 4) as panels:
            for panel, axes in enumerate(panels):
                symbol, at = "kt"[panel // 2], panel % 2
                settings, sweep = self._sweeps[symbol]
                plots.lines(
                    axes,
                    settings,
                    {name: [pair[at] for pair in pairs] for name, pairs in sweep.items()},
                    title="The top k" if symbol == "k" else "Scores of at least mean − t · sd",
                    x_label=symbol,
                    y_label=_MEASURES[at],
                    baseline=("keep everything", self._everything[at]),
                )


def plot_ranking(outcomes: Outcomes, by_size: Sequence[str], path: Path) -> None:
    """A panel for each family of scorers, and one for the scorers `by_size`."""
    families = _families(list(outcomes))
    with plots.figure(path, len(families) + 1) as (*panels, last):
        for axes, (title, names) in zip(panels, families.items(), strict=True):
            mrr, average = zip(*(ranking_quality(outcomes[name]) for name in names), strict=True)
            labels = [_label(name) for name in names]
            plots.bars(axes, labels, {"MRR": mrr, "MAP": average}, title=title)
            axes.set_ylim(0, 1)
        sized = {
            _label(name): [
                ranking_quality(of_size(outcomes[name], size))[0] or nan for size in SIZES
            ]
            for name in by_size
        }
        plots.bars(last, list(SIZES), sized, title="By the table's size", y_label="MRR")


def _families(scorers: Sequence[str]) -> Mapping[str, Sequence[str]]:
    known = {spec.partition(":")[0]: title for title, specs in FAMILIES.items() for spec in specs}
    families: dict[str, list[str]] = {}
    for scorer in scorers:
        name = scorer.partition(":")[0]
        other = "Latent Dirichlet allocation" if name == "lda" else "Beyond the paper"
        families.setdefault(known.get(name, other), []).append(scorer)
    return families


def _label(scorer: str) -> str:
    """Short enough for an axis: "lda:model=/data/k200.npz,distance=kl" is "lda k200 kl"."""
    name, _, settings = scorer.partition(":")
    words = [name]
    for key, _, value in (item.partition("=") for item in settings.split(",") if item):
        is_plain = key in ("weight", "distance")
        words.append(
            Path(value).stem if key == "model" else value if is_plain else f"{key}={value}"
        )
    return " ".join(words)
