"""Each condition's gap, with the CNNs as the observations wherever there are any."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from identity_effects.files.results import Results
from identity_effects.foundation import registry
from identity_effects.foundation.cell_names import describe
from identity_effects.foundation.prose import counted
from identity_effects.reporting.plots import style
from identity_effects.reporting.plots.intervals import CAPTION, mean_interval
from identity_effects.reporting.tables import Table, number, with_interval

_GAPS = {"held_out_gap": "gap on pairs of 8s and 9s", "gap": "gap on the paper's probes"}
_FIT = {"train_accuracy": "training accuracy", "train_loss": "training loss"}
_LEARNERS = {"feedforward": "Feedforward", "lstm": "LSTM"}
_CONDITION = ["learner", "condition", "unit"]
_WORDS = {
    r"\bcnn-1\b": "undertrained CNN",
    r"\bcnn-12\b": "trained CNN",
    r"\bnoisy-one-hot-": "one-hot with noise of SD ",
}


def table(inputs: Mapping[str, Path]) -> Table:
    rows = _summary(_observations(inputs))
    shown = rows[["learner"]].assign(
        condition=rows["condition"].map(_in_words), over=list(map(counted, rows["n"], rows["unit"]))
    )
    for measure, heading in _GAPS.items():
        shown[heading] = list(map(with_interval, *(rows[own] for own in _columns(measure))))
    for measure, heading in _FIT.items():
        shown[heading] = rows[measure].map(number)
    caption = (
        f"The {CAPTION} over the CNNs, each averaged over its trials, or over the trials where "
        "there is no CNN. The paper's probes show one image twice, and the other pairs two images."
    )
    return Table(rows, caption, shown)


def draw(inputs: Mapping[str, Path], title: str) -> Figure:
    observed, measure = _observations(inputs), "held_out_gap"
    places = {name: at for at, name in enumerate(observed["condition"].unique())}
    learners = _summary(observed).groupby("learner", sort=False)
    height = 1 + 0.24 * len(places)
    figure, axes = style.panels(len(learners), 2, title, height, sharex=True, sharey=True)
    for ax, (learner, rows) in zip(axes, learners, strict=True):
        own = observed[(observed["learner"] == learner) & (observed["unit"] == "CNN")]
        dots = own[measure], own["condition"].map(places) - 0.22
        ax.plot(*dots, "o", color=style.BLUE, markersize=3, alpha=0.7, label="one CNN's mean")
        for unit, marker in (("CNN", "D"), ("trial", "s")):
            part = rows[rows["unit"] == unit]
            mean, low, high = (part[name] for name in _columns(measure))
            at, colour = part["condition"].map(places), "black" if unit == "CNN" else style.ORANGE
            ax.hlines(at, low, high, color=colour, linewidth=1.2)
            ax.plot(mean, at, marker, color=colour, markersize=4, label=f"{CAPTION} over {unit}s")
        ax.axvline(0, **style.CHANCE)
        ax.grid(axis="y", linewidth=0.3)
        ax.set(title=learner, xlabel=_GAPS[measure])
    axes[0].set_yticks(range(len(places)), list(map(_in_words, places)))
    axes[0].set_ylim(len(places) - 0.5, -0.7)
    style.legend_below(figure, *axes[0].get_legend_handles_labels())
    return figure


def _columns(measure: str) -> list[str]:
    return [measure, f"{measure}_low", f"{measure}_high"]


def _in_words(condition: str) -> str:
    for label, words in _WORDS.items():
        condition = re.sub(label, words, condition)
    return condition


def _condition(cell: Mapping[str, Any]) -> str:
    """With any sweep that a configuration adds."""
    module = registry.load("encodings", cell["encoding"]["kind"])
    parts = [cell["levels"].get("encoding") or module.label(module.Settings(**cell["encoding"]))]
    if not cell["task"]["encoder_sees_held_out"]:
        parts.append(f"never saw {' and '.join(cell['task']['held_out'])}")
    if cell["learner"].get("optimizer") == "sgd":
        parts.append("SGD")
    # SGD's schedule differs between the learners, and so has columns without being swept.
    named = ("encoding", "run", "kind", "optimizer", "learning_rate", "epochs", "batch_size")
    parts.append(describe({k: own for k, own in cell["levels"].items() if k not in named}))
    return ", ".join(filter(None, parts))


def _observations(inputs: Mapping[str, Path]) -> pd.DataFrame:
    """A row for each CNN of a condition, or else for each trial, without diverged trials."""
    return pd.concat(own for path in inputs.values() for own in _of_cells(Results(path)))


def _of_cells(results: Results) -> Iterator[pd.DataFrame]:
    measured = {name: results.by_cell(name) for name in (*_GAPS, *_FIT)}
    for index, cell in enumerate(results.cells):
        rows = pd.DataFrame({name: own[index] for name, own in measured.items()})
        is_cnn, kind = cell["encoding"]["kind"] == "cnn", cell["learner"]["kind"]
        yield (rows.mean().to_frame().T if is_cnn else rows).assign(
            learner=_LEARNERS.get(kind, kind),
            condition=_condition(cell),
            unit="CNN" if is_cnn else "trial",
        )


def _summary(observed: pd.DataFrame) -> pd.DataFrame:
    groups = observed.groupby(_CONDITION, sort=False)
    rows = groups[["gap"]].count().rename(columns={"gap": "n"})
    for name in _GAPS:
        own = groups[name]
        ends = mean_interval(own.mean(), own.std(), own.count(), lowest=-1)
        rows[_columns(name)] = np.column_stack([own.mean(), *ends])
    return rows.join(groups[list(_FIT)].mean()).reset_index().sort_values("learner", kind="stable")
