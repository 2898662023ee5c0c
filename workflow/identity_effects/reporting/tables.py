"""Tables as CSV for programs, and as Markdown and LaTeX for readers."""

import math
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from identity_effects.reporting import markup
from identity_effects.store import storage
from identity_effects.store.csv_tables import write_csv

_WRAP_FROM_CHARACTERS = 40


@dataclass(frozen=True)
class Table:
    data: pd.DataFrame
    """Tidy and unrounded, for the CSV file."""
    caption: str
    shown: pd.DataFrame | None = None
    """What readers get instead, if not the rounded data."""


def write_table(path: Path, table: Table, note: str = "") -> None:
    """In the format of the path's suffix. `note` says that a run is not the real one."""
    if path.suffix == ".csv":
        write_csv(path, table.data)
        return
    frame = table.data if table.shown is None else table.shown
    caption = f"{note}. {table.caption}" if note else table.caption
    if path.suffix == ".md":
        storage.write_text(path, f"{markup.markdown(caption)}\n\n{as_markdown(frame)}")
    else:
        storage.write_text(path, _as_latex(frame, caption))


def as_markdown(frame: pd.DataFrame) -> str:
    header, *body = [[markup.markdown(cell) for cell in row] for row in _rows(frame)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def number(value: float, digits: int = 3) -> str:
    if math.isnan(value):
        return "–"
    value = round(value, 12)  # so that the order of a sum does not decide a tie
    text = f"{value:z.{digits}f}" if math.isfinite(value) else str(value).replace("inf", "∞")
    return text.replace("-", "−")


def p_value(value: float) -> str:
    return f"{value:.0e}" if value < 0.001 else number(value)


def with_interval(mean: float, low: float, high: float, digits: int = 3) -> str:
    return f"{number(mean, digits)} [{number(low, digits)}, {number(high, digits)}]"


def _rows(frame: pd.DataFrame) -> list[list[str]]:
    def text(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return number(value) if isinstance(value, float) else str(value)

    header = [str(name).replace("_", " ") for name in frame.columns]
    return [header, *([text(value) for value in row] for row in frame.astype(object).to_numpy())]


def _as_latex(frame: pd.DataFrame, caption: str) -> str:
    """It needs no package."""
    rows = _rows(frame)
    columns = "".join(
        r"p{0.28\linewidth}" if max(map(len, column)) >= _WRAP_FROM_CHARACTERS else "l"
        for column in zip(*rows, strict=True)
    )
    header, *body = [" & ".join(map(markup.latex, row)) + r" \\" for row in rows]
    lines = [
        r"\begin{table}\centering\small",
        rf"\caption{{{markup.latex(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        header,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
