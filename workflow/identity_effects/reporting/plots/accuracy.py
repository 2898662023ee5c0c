"""Accuracy and AUC across a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from identity_effects.files.results import Results, select
from identity_effects.foundation.cell_names import DOES_NOT_APPLY
from identity_effects.reporting.plots import arrangement, intervals, style
from identity_effects.reporting.plots.look import PLAIN, Look

_MEASURES = {
    "train_accuracy": "training accuracy",
    "test_accuracy": "held-out accuracy",
    "test_auc": "held-out AUC",
}
_AMOUNTS = {
    "train_symbols": "training symbols",
    "train_size": "training examples",
    "train_share": "training examples",
}
_MOST_TICKS = 8
_MOST_NAMES = 30


def plot(results: Results, title: str, look: Look = PLAIN) -> Figure:
    """One sweep runs along the axis. Each row of panels holds the three measures."""
    along = sorted(results.swept, key=lambda name: _fitness_as_axis(results, name))[-1:]
    rest = [name for name in results.swept if name not in along]
    for_lines, for_rows = arrangement.split_lines(results, rest)
    lines, rows = (arrangement.combinations(results, own) for own in (for_lines, for_rows))
    panels, title = arrangement.first_panels(
        [row | {"measure": measure} for row in rows for measure in _MEASURES], title
    )
    figure, axes = style.panels(len(panels), len(_MEASURES), title, 2.1, sharey=True)
    trials = _with_places(results, along)
    for ax, panel in zip(axes, panels, strict=True):
        measure = panel.pop("measure")
        _draw(ax, select(trials, panel), measure, lines)
        heading = [look.label(measure, _MEASURES[measure]), look.cell(panel)]
        ax.set_title(style.wrapped(", ".join(filter(None, heading))))
        _label_places(ax, list(dict.fromkeys(select(trials, panel)["place"])), look)
        ax.set_xlabel(
            "".join(look.label(own, _AMOUNTS.get(own) or look.setting(own)) for own in along)
        )
    for ax in axes[:: len(_MEASURES)]:
        ax.set_ylabel(intervals.CAPTION)
    legend = {
        look.cell(line): Line2D([], [], **style.series_style(index, markers=True))
        for index, line in enumerate(lines)
        if for_lines
    } | {"chance": Line2D([], [], **style.CHANCE)}
    style.legend_below(figure, list(legend.values()), list(legend))
    return figure


def _fitness_as_axis(results: Results, name: str) -> tuple[bool, bool, bool, int]:
    levels = results.levels(name)
    return name in _AMOUNTS, DOES_NOT_APPLY not in levels, name != "fusion", len(levels)


def _with_places(results: Results, along: Sequence[str]) -> pd.DataFrame:
    """The measures, with each trial's place on the axis: its level, or a share in examples."""
    trials = results.measures
    if along == ["train_share"] and all("data" in cell for cell in results.cells):
        examples = [cell["data"]["examples"]["train"] for cell in results.cells]
        return trials.assign(place=np.repeat(examples, results.trials))
    return trials.assign(place=trials[along[0]] if along else "")


def _are_numbers(places: Sequence[Any]) -> bool:
    return not any(isinstance(place, str) for place in places)


def _draw(ax: Axes, trials: pd.DataFrame, measure: str, lines: Sequence[Mapping[str, Any]]) -> None:
    places = list(dict.fromkeys(trials["place"]))
    ordered = _are_numbers(places)
    x = pd.Series(places if ordered else range(len(places)), places, float).sort_values()
    for index, line in enumerate(lines):
        found = select(trials, line).groupby("place", sort=False)[measure]
        found = found.agg(["mean", "std", "count"]).reindex(x.index)
        apart = 0 if ordered else 0.4 * (index - (len(lines) - 1) / 2) / len(lines)
        series: dict[str, Any] = style.series_style(index, markers=True)
        series |= {} if ordered else {"linestyle": ""}
        ax.plot(x + apart, found["mean"], **series)
        low, high = intervals.mean_interval(*(found[name] for name in found))
        ax.vlines(x + apart, low, high, series["color"], linewidth=0.7)
    # Always giving the commonest answer is as good as a network that has learnt nothing.
    majority = measure.replace("accuracy", "majority") if measure != "test_auc" else ""
    chance = trials.groupby("place", sort=False)[majority].mean() if majority in trials else 0.5
    chance = pd.Series(chance, x.index).fillna(0.5)
    if np.ptp(chance) < 1e-9:
        ax.axhline(chance.iloc[0], **style.CHANCE)
    else:
        ax.plot(x, chance, **style.CHANCE)
    ax.set_ylim(-0.03, 1.03)


def _label_places(ax: Axes, places: Sequence[Any], look: Look) -> None:
    if not _are_numbers(places):
        step = -(-len(places) // _MOST_NAMES)
        names = [style.wrapped(look.label(place), 20) for place in places[::step]]
        crowded = sum(map(len, names)) > 24
        ax.set_xticks(range(0, len(places), step), names, rotation=90 if crowded else 0)
        ax.set_xlim(-0.5, len(places) - 0.5)
        return
    if min(places) > 0 and max(places) >= 20 * min(places):
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
    ax.margins(x=0.08)
    if len(places) <= _MOST_TICKS:
        names = [look.label(place, f"{place:g}") for place in places]
        ax.set_xticks(places, names, rotation=90 if sum(map(len, names)) > 14 else 0)
