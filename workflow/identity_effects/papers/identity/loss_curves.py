"""Whether our mean loss curves lie in the order that the paper's text gives."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.reporting.tables import Table, number
from identity_effects.store.csv_tables import read_csv
from identity_effects.store.results import Results, select

# The figure, the code said to lie "consistently below" the others, and at which depths.
_ORDERS = {
    "alphabet_feedforward": (2, "distributed", (1, 2, 3)),
    "alphabet_lstm": (4, "distributed", (1,)),
    "jamais_vu_feedforward": (8, "cnn-1", (1, 2, 3)),
    "jamais_vu_lstm": (10, "cnn-1", (1, 2, 3)),
}
_COLUMNS = [
    *("figure", "depth", "said_to_be_lower", "other"),
    *("share_of_epochs_lower", "last_loss", "other_last_loss", "as_the_text_says"),
]


def table(inputs: Mapping[str, Path]) -> Table:
    rows = [row for name, folder in inputs.items() for row in _rows(name, Results.load(folder))]
    caption = (
        "The order of our mean test-loss curves. It is as the text says if the curve said to be "
        "lower is so in most epochs and in the last. Only the claims test these means."
    )
    return Table(pd.DataFrame(rows, columns=_COLUMNS), caption)


def _rows(name: str, results: Results) -> Iterator[tuple[Any, ...]]:
    figure, lower, depths = _ORDERS[name]
    if set(results.swept) != {"encoding", "depth"} or lower not in results.levels("encoding"):
        return
    for depth in (depth for depth in depths if depth in results.levels("depth")):
        losses = select(results.losses, {"depth": depth})
        curves = losses.pivot(index="epoch", columns="encoding", values="test_mean")
        for other in curves.columns.drop(lower):
            below, last = curves[lower] < curves[other], curves.iloc[-1]
            # An epoch of the record stands for those since the one before.
            share = np.average(below, weights=np.diff(curves.index, prepend=0))
            holds = bool(share > 0.5 and below.iloc[-1])
            yield figure, depth, lower, other, share, last[lower], last[other], holds


def record_section(folder: Path, experiments: Mapping[str, Results]) -> str:
    file = folder / "tables/identity_loss_curves.csv"
    if not file.is_file() or (curves := read_csv(file, [])).empty:
        return ""
    others = [
        f"- Figure {row['figure']} at depth {row['depth']}: {row['said_to_be_lower']} lies below "
        f"{row['other']} in {row['share_of_epochs_lower']:.0%} of the epochs, and ends at "
        f"{number(row['last_loss'], 2)} against {number(row['other_last_loss'], 2)}."
        for row in curves[~curves["as_the_text_says"]].to_dict("records")
    ]
    return "\n".join(
        [
            f"**Do the loss curves lie as the text says?** {len(curves) - len(others)} of "
            f"{len(curves)} [pairs](tables/identity_loss_curves.md) do.\n",
            *others,
        ]
    )
