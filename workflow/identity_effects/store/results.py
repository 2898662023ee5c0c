"""The results of one experiment, in memory or stored."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from identity_effects.core.objectives import Completion
from identity_effects.core.prose import describe
from identity_effects.errors import DamagedFileError, InputError
from identity_effects.fingerprints.digests import file_digest
from identity_effects.store.csv_tables import read_csv


class Results:
    """An experiment's description and tables. Each table has a column per swept setting."""

    def __init__(
        self,
        description: Mapping[str, Any],
        tables: Mapping[str, pd.DataFrame] | None = None,
        folder: Path = Path(),
    ) -> None:
        """A table that is not given is read from the folder when it is first used."""
        self.description, self.folder, self._tables = description, folder, tables or {}
        self.name: str = description["name"]
        self.seed: int = description["seed"]
        self.trials: int = description["trials"]
        self.swept: list[str] = description["swept"]
        self.cells: list[dict[str, Any]] = description["cells"]
        self.probe_labels: dict[str, int] = description["probe_labels"]
        self.versions: dict[str, str] = description["versions"]
        self.keep: list[str] = description.get("keep", [])
        self.adopted: list[dict[str, Any]] = description.get("adopted", [])
        self.from_record: dict[str, Any] = description.get("from_record", {})

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        if not Path(folder, "experiment.json").is_file():
            raise InputError(f"{folder} has no experiment.json. Name an experiment's folder.")
        description = json.loads(verified(Path(folder, "experiment.json")).read_bytes())
        return cls(description, folder=Path(folder))

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """trial, probe, rating"""
        return self._read("ratings")

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """trial, split, accuracy"""
        return self._read("accuracy")

    @cached_property
    def measures(self) -> pd.DataFrame:
        """trial, diverged, gap, the last losses, and each split's accuracy and AUC"""
        return self._read("measures")

    @cached_property
    def losses(self) -> pd.DataFrame:
        """epoch, trials, and the mean and SD of both losses"""
        return self._read("losses")

    def levels(self, setting: str) -> list[Any]:
        """A setting's values, in the order of the sweep; none if it is not swept."""
        if setting not in self.swept:
            return []
        return list(dict.fromkeys(cell["levels"][setting] for cell in self.cells))

    def measure(self, name: str, **levels: Any) -> pd.Series:
        """A column of `measures` by trial, averaged over the settings that are not given."""
        return _by_trial(select(self.measures, levels), name)

    def rating(self, probe: str, **levels: Any) -> pd.Series:
        """A probe's rating by trial, averaged over the settings that are not given."""
        return _by_trial(select(self.ratings, {**levels, "probe": probe}), "rating")

    @cached_property
    def cell_names(self) -> list[str]:
        applying = ({k: v for k, v in levels.items() if v != ""} for levels in self.cell_levels)
        return [describe(levels) or self.name for levels in applying]

    @cached_property
    def cell_levels(self) -> list[dict[str, Any]]:
        """In the order of `swept`. A level is "" where its setting does not apply."""
        return [{name: cell["levels"][name] for name in self.swept} for cell in self.cells]

    @property
    def is_prompted(self) -> bool:
        """Whether its learners are language models, which have no training set."""
        return self.cells[0].get("objective") == Completion.name

    def has(self, measure: str) -> bool:
        return measure in self.measures and bool(self.measures[measure].notna().any())

    def by_cell(self, measure: str) -> np.ndarray:
        """(cells, trials). NaN for a trial that diverged, or a measure that was not taken."""
        values = np.full((len(self.cells), self.trials), np.nan)
        if measure in self.measures:
            kept = self.measures[measure].astype(float).mask(self.measures["diverged"])
            values[self._cell_of_each_row, self.measures["trial"]] = kept
        return values

    @cached_property
    def ratings_by_cell(self) -> list[dict[str, np.ndarray]]:
        """For each cell, its probes' ratings by trial."""
        found: list[dict[str, np.ndarray]] = [{} for _ in self.cells]
        frame = self.ratings[["trial", "probe", "rating"]].assign(cell=self._cells_of(self.ratings))
        for trial, probe, rating, cell in frame.itertuples(index=False):
            found[cell].setdefault(probe, np.full(self.trials, np.nan))[trial] = rating
        return found

    @cached_property
    def _cell_of_each_row(self) -> list[int]:
        return self._cells_of(self.measures)

    def _cells_of(self, frame: pd.DataFrame) -> list[int]:
        position = {tuple(levels.values()): index for index, levels in enumerate(self.cell_levels)}
        return [position[tuple(row)] for row in frame[self.swept].to_numpy(object)]

    def _read(self, name: str) -> pd.DataFrame:
        if name in self._tables:
            return self._tables[name].infer_objects()
        return self.read_table(verified(self.folder / f"{name}.csv"), ["probe", "split"])

    def read_table(self, path: Path, text_columns: Iterable[str]) -> pd.DataFrame:
        """A CSV file that has a column per swept setting."""
        columns = {setting: self.levels(setting) for setting in self.swept}
        for candidate in (tried for cell in self.cells for tried in cell.get("candidates", ())):
            for setting, level in candidate["levels"].items():
                columns.setdefault(f"selected_{setting}", []).append(level)
        frame = read_csv(path, [*columns, *text_columns])
        for name in columns.keys() & set(frame):
            frame[name] = as_levels(frame[name], columns[name])
        return frame


def as_levels(texts: pd.Series, levels: Sequence[Any]) -> pd.Series:
    """A column of a CSV file, in which a level of 1 may stand as 1.0 beside one of 0.5."""
    spellings = {str(float(level)): level for level in levels if isinstance(level, int)}
    return texts.map(spellings | {str(level): level for level in levels})


def verified(path: Path) -> Path:
    """Check an experiment's file against the workflow's receipt, unless it was copied away."""
    folder = path.parent.resolve()
    receipt = folder.parent / ".receipts" / "collect_results" / f"{folder.name}.json"
    try:
        written = json.loads(receipt.read_bytes())["files"][f"{folder.name}/{path.name}"]
    except (OSError, ValueError, KeyError):
        return path
    if not path.is_file() or file_digest(path) != written:
        raise DamagedFileError(
            f"{path} is missing, damaged or was edited. Run the workflow again to remake it."
        )
    return path


def select(frame: pd.DataFrame, levels: Mapping[str, Any]) -> pd.DataFrame:
    """The rows with these levels. A list stands for any of its values."""
    keep = pd.Series(True, index=frame.index)
    for setting, level in levels.items():
        keep &= frame[setting].isin(level if isinstance(level, list) else [level])
    return frame[keep]


def _by_trial(frame: pd.DataFrame, column: str) -> pd.Series:
    # A diverged trial must stay NaN, and not hide in a mean.
    return frame.groupby("trial")[column].mean(skipna=False)
