"""The word paper's experiments (Pintér et al. 2013, section 4.2), as tables and figures."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from glossator.evaluate.metrics import results_table
from glossator.evaluate.paper.data import (
    Contexts,
    Corpus,
    Datasets,
    collect_contexts,
    draw_datasets,
)
from glossator.evaluate.paper.folds import CrossValidation, Trial
from glossator.evaluate.paper.recipe import Filters, Plan
from glossator.evaluate.plots import figure, lines
from glossator.named import make_variant
from glossator.rank.classifiers import CLASSIFIERS, Classifier, GroupLassoSum
from glossator.workers import Workers

Accuracies = Mapping[Trial, list[float]]

_SCALINGS = {"unit": True, "raw": False}
_READINGS = {"relative": True, "absolute": False}
_TOLERANCES = (1e-4, 1e-3, 1e-2, 1e-1)
_SWEEP_SETS = 3


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    x: Sequence[float]
    series: dict[str, list[Trial | None]]  # a trial for each x, where there is one
    is_logarithmic: bool = False


def run_experiments(
    corpus: Corpus,
    names: Sequence[str],
    filters: Filters,
    plan: Plan,
    folder: Path,
    workers: Workers,
) -> Iterator[str]:
    """Each experiment's tables in Markdown, as it ends. Its figure goes into `folder`."""
    design = _Design(plan)
    panels = {name: getattr(design, name)() for name in names}
    articles = collect_contexts(
        corpus,
        filters,
        fewest=plan.base_contexts,
        most=plan.contexts[-1],
        width=max(plan.width, *plan.widths),
        seed=plan.seed,
    )
    drawn = {name: _datasets(name, articles, plan) for name in names}  # may refuse, so do it first
    validation = CrossValidation(plan, workers, folder / "word-paper.sqlite")
    for name, datasets in drawn.items():
        trials = [t for panel in panels[name] for row in panel.series.values() for t in row if t]
        accuracies = validation.accuracies(datasets.sets, trials)
        _draw(folder / f"word-paper-{name}.png", panels[name], accuracies)
        for panel in panels[name]:
            yield f"{panel.title}; {datasets}\n\n{_table(panel, accuracies)}\n"


def _datasets(name: str, articles: list[Contexts], plan: Plan) -> Datasets:
    """Parameters are tried on one draw, and each of the two figures has another."""
    sets, size, depth = plan.sets, plan.base_articles, plan.base_contexts
    if name == "contexts":
        depth = plan.contexts[-1]
    elif name == "articles":
        size = plan.articles[-1]
    else:
        name, sets = "sweeps", min(sets, _SWEEP_SETS)
    return draw_datasets(articles, sets=sets, size=size, depth=depth, seed=f"{plan.seed} {name}")


class _Design:
    """The panels of each of `EXPERIMENTS`, from the method of its name."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._methods = {spec: self._classifier(spec) for spec in plan.methods}
        self._size = f"{plan.base_articles} articles"

    def contexts(self) -> list[Panel]:
        return [self._by_size(self._size, "contexts", self._plan.contexts, self._methods)]

    def articles(self) -> list[Panel]:
        grid = self._plan.articles
        return [
            self._by_size(f"{depth} contexts", "articles", grid, self._methods, contexts=depth)
            for depth in self._plan.contexts[:2]
        ]

    def methods(self) -> list[Panel]:
        return [
            self._by_size(
                f"{self._size}, {scaling} counts",
                "contexts",
                self._plan.contexts[:2],
                {name: self._classifier(name, unit=unit) for name in CLASSIFIERS},
            )
            for scaling, unit in _SCALINGS.items()
        ]

    def width(self) -> list[Panel]:
        return [self._by_size(self._size, "width", self._plan.widths, self._methods)]

    def penalty(self) -> list[Panel]:
        def readings(name: str) -> dict[str, Classifier]:
            return {
                f"{reading}, {scaling}": self._classifier(name, relative=relative, unit=unit)
                for reading, relative in _READINGS.items()
                for scaling, unit in _SCALINGS.items()
            }

        grid = self._plan.penalties
        summed = {"relative, unit": self._classifier("lasso-sum", relative=True, unit=True)}
        panels = [self._by_setting(n, "penalty", grid, readings(n)) for n in ("paper", "lasso")]
        return [*panels, self._by_setting("lasso-sum", "penalty", grid, summed)]

    def cost(self) -> list[Panel]:
        series = {name: self._classifier("svm", unit=unit) for name, unit in _SCALINGS.items()}
        return [self._by_setting("svm", "cost", self._plan.costs, series)]

    def tolerance(self) -> list[Panel]:
        series = {name: self._classifier(name) for name in ("paper", "lasso")}
        return [self._by_setting(self._size, "tol", _TOLERANCES, series)]

    def _classifier(self, spec: str, **settings: Any) -> Classifier:
        classifier = make_variant("method", spec, CLASSIFIERS)
        if isinstance(classifier, GroupLassoSum):
            settings["tol"] = self._plan.tol
        return replace(classifier, **settings)

    def _trial(self, classifier: Classifier, **sizes: Any) -> Trial:
        plan = self._plan
        base = Trial(classifier, plan.base_articles, plan.base_contexts, plan.width)
        return replace(base, **sizes)

    def _by_size(
        self, title: str, size: str, x: Sequence[int], series: dict[str, Classifier], **fixed: int
    ) -> Panel:
        trials: dict[str, list[Trial | None]] = {
            name: [self._trial(classifier, **fixed, **{size: value}) for value in x]
            for name, classifier in series.items()
        }
        return Panel(title, size, x, trials)

    def _by_setting(
        self, title: str, setting: str, x: Sequence[float], series: dict[str, Classifier]
    ) -> Panel:
        def trial(classifier: Classifier, value: Any) -> Trial | None:
            varied = replace(classifier, **{setting: value})
            is_all_zero = isinstance(varied, GroupLassoSum) and varied.relative and value >= 1
            return None if is_all_zero else self._trial(varied)

        trials = {name: [trial(each, value) for value in x] for name, each in series.items()}
        return Panel(title, setting, x, trials, is_logarithmic=True)


def _summary(
    panel: Panel, accuracies: Accuracies, statistic: Callable[[list[float]], Any]
) -> dict[str, list[float]]:
    return {
        name: [statistic(accuracies[trial]) if trial else np.nan for trial in trials]
        for name, trials in panel.series.items()
    }


def _deviation(values: list[float]) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else 0.0


def _table(panel: Panel, accuracies: Accuracies) -> str:
    def cell(trial: Trial | None) -> str | None:
        if trial is None:
            return None
        return f"{np.mean(accuracies[trial]):.3f} ± {_deviation(accuracies[trial]):.3f}"

    rows = zip(panel.x, *panel.series.values(), strict=True)
    return results_table(
        [panel.x_label, *panel.series], [[f"{x:g}", *map(cell, trials)] for x, *trials in rows]
    )


def _draw(path: Path, panels: list[Panel], accuracies: Accuracies) -> None:
    with figure(path, len(panels)) as all_axes:
        for axes, panel in zip(all_axes, panels, strict=True):
            means, errors = (_summary(panel, accuracies, of) for of in (np.mean, _deviation))
            labels = {"title": panel.title, "x_label": panel.x_label, "y_label": "accuracy"}
            if panel.is_logarithmic:
                axes.set_xscale("log")
            axes.margins(y=0.15)
            lines(axes, panel.x, means, errors, baseline=None, **labels)
