"""CSV files in which text stays text, also in a spreadsheet."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from identity_effects.files import storage

# A spreadsheet takes text that starts like this for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    guarded = frame.rename(columns=_guard)
    for column in guarded.select_dtypes(exclude=["number", "bool"]):
        guarded[column] = guarded[column].map(_guard)
    storage.write_text(path, guarded.to_csv(index=False, lineterminator="\n", na_rep="NaN"))


def read_csv(path: Path, text_columns: Iterable[str]) -> pd.DataFrame:
    """The text columns come back exactly as they were, `NA` and `007` included."""
    converters = dict.fromkeys(text_columns, _unguard)
    header = pd.read_csv(path, nrows=0).columns
    return pd.read_csv(
        path,
        converters={name: convert for name, convert in converters.items() if name in header},
        keep_default_na=False,
        na_values={name: ["NaN"] for name in header if name not in converters},
    )


def _guard(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
