"""The four plots that every experiment gets."""

from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from identity_effects.core.prose import DOES_NOT_APPLY
from identity_effects.reporting.plots.drawing import draw, plot
from identity_effects.reporting.plots.look import LABELS, PLAIN, Look, Plot
from identity_effects.reporting.plots.points import Mark, gather
from identity_effects.store.results import Results

_AMOUNTS = {
    "train_symbols": "training symbols",
    "train_size": "training examples",
    "train_share": "share of the examples that is trained on",
    "examples": "training examples",
}
_WHOLE = (-0.03, 1.03)


def ratings(results: Results, look: Look = PLAIN) -> Figure:
    """A list's conditions may differ in the third digit, which bars from 0 would hide."""
    is_list = results.cells[0].get("task", {}).get("kind") == "stimuli"
    what = _plot(
        kind="intervals",
        measure="rating",
        x="probe",
        series="label",
        panels=results.swept,
        colours=dict(zip(LABELS.values(), ("C0", "C3", "#999999"), strict=True)),
        bars=not is_list,
        same_axis=not is_list,
    )
    return plot([results], what, _usual(results, {} if is_list else _WHOLE) | look)


def accuracy(results: Results, look: Look = PLAIN) -> Figure:
    """One sweep runs along the axis. Each row of panels holds the three measures."""

    def fitness(name: str) -> tuple[bool, bool, bool, int]:
        levels = results.levels(name)
        return name in _AMOUNTS, DOES_NOT_APPLY not in levels, name != "fusion", len(levels)

    along = max(reversed(results.swept), key=fitness, default="experiment")
    is_counted = along == "train_share" and all("data" in cell for cell in results.cells)
    first = "choice_accuracy" if results.is_prompted else "train_accuracy"
    measures = (first, "test_accuracy", "test_auc")
    what = _plot(kind="curve", measure=measures, x="examples" if is_counted else along, columns=3)
    counts = [{"examples": c["data"]["examples"]["train"]} for c in results.cells if is_counted]
    return draw(gather(results, what, counts), what, _usual(results, _WHOLE) | look)


def _by_epoch(quantity: str, results: Results, look: Look = PLAIN) -> Figure:
    """The held-out curve, and the training curve as a thin line."""
    is_accuracy = quantity == "accuracy"
    # As the checkpoints are spaced.
    is_long = is_accuracy and results.losses["epoch"].max() >= 10 and not results.is_prompted
    beside = "choice" if is_accuracy and results.is_prompted else "train"
    test, train = (
        _plot(
            kind="curve",
            measure=f"{split}_{quantity}",
            x="epoch",
            x_scale="log" if is_long else "auto",
        )
        for split in ("test", beside)
    )
    points, name = gather(results, test), look.measure(f"{beside}_{quantity}")
    for point, training in zip(points, gather(results, train), strict=True):
        if (curve := training.curve) is not None and len(curve):
            point.marks.append(Mark(name, curve["mean"], x=curve["x"], shape="thin"))
    return draw(points, test, _usual(results, _WHOLE if is_accuracy else {}) | look)


PLOTS: dict[str, Callable[..., Figure]] = {
    "ratings": ratings,
    "losses": partial(_by_epoch, "loss"),
    "accuracy": accuracy,
    "accuracy_by_epoch": partial(_by_epoch, "accuracy"),
}
"""By the name of its file. Each takes the results, and perhaps a `Look`."""


def _plot(**what: Any) -> Plot:
    return Plot.model_validate(what)


def _usual(results: Results, span: Any) -> Look:
    held_out = {"test_accuracy": "held-out accuracy", "test_auc": "held-out AUC"}
    if results.is_prompted:
        held_out = {"test_accuracy": "exact answer", "epoch": "shots"}
    return Look.model_validate(
        {"title": results.name, "labels": _AMOUNTS | held_out, "range": span}
    )
