"""What the theorems predict for each cell of an experiment, beside its measured gap."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from identity_effects.core.prose import describe
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.reporting.tables import Table, number
from identity_effects.store.datasets import load_datasets
from identity_effects.store.results import Results, select
from identity_effects.theory.coverage import NO_SYMBOLS, Symmetry, conclude, examine
from identity_effects.theory.symbols import share_in_span

_PREDICTED = ["swap", "keeps_data", "conclusion", "prediction"]
_CAPTION = (
    "τ swaps two novel symbols. A cell has a row for each class of τ among its trials. The share "
    "is that of the novel vectors' squared length in the span of the training ones. The probe gap "
    "is the mean ± its standard error, without trials that diverged."
)


def experiment_table(results: Results, files: Sequence[Sequence[Path]]) -> Table:
    """By cell and trial. `files` has each cell's data sets, where a theorem may apply."""
    examined = {paths: _examine(paths) for paths in set(map(tuple, files))}
    rows = []
    for cell, paths in zip(results.cells, files, strict=True):
        learners = [restore_learner(one["learner"]) for one in cell.get("candidates", [cell])]
        gaps = results.measure("gap", **cell["levels"])
        unread = examine(None) if cell["encoding"] else NO_SYMBOLS, float("nan")
        for trial in range(results.trials):
            symmetry, share = examined[tuple(paths)][trial] if paths else unread
            prediction = conclude(learners, symmetry)
            rows.append(
                {name: cell["levels"][name] for name in results.swept}
                | {"trial": trial, "swap": prediction.swap or ""}
                | {"keeps_data": {True: "yes", False: "no", None: ""}[prediction.keeps_data]}
                | {"conclusion": prediction.conclusion, "prediction": prediction.summary}
                | {"share_in_span": share, "gap": gaps[trial]}
            )
    trials = pd.DataFrame(rows, dtype=object).astype({"share_in_span": float, "gap": float})
    return Table(trials, f"{results.name}: {_CAPTION}", _for_readers(_by_cell(results, trials)))


def read_trials(results: Results) -> pd.DataFrame:
    """The rows that `experiment_table` made."""
    return results.read_table(results.folder / "theory.csv", _PREDICTED)


def overview(inputs: Mapping[str, Path]) -> Table:
    """`inputs` names each experiment's theory.csv."""
    experiments = [Results.load(path.parent) for path in inputs.values()]
    cells = {results.name: _by_cell(results, read_trials(results)) for results in experiments}
    data = pd.concat(cells, names=["experiment"]).reset_index(level=0).reset_index(drop=True)
    return Table(data, _CAPTION, pd.concat([data[["experiment"]], _for_readers(data)], axis=1))


def _examine(files: Sequence[Path]) -> dict[int, tuple[Symmetry | str, float]]:
    return {
        trial: (examine(dataset), share_in_span(dataset))
        for file in files
        for trial, dataset in load_datasets(file).items()
    }


def _by_cell(results: Results, trials: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for cell in results.cells:
        levels = {name: cell["levels"][name] for name in results.swept}
        for predicted, alike in select(trials, levels).groupby(_PREDICTED):
            rows.append(
                {"cell": describe(levels) or results.name, "trials": len(alike)}
                | dict(zip(_PREDICTED, predicted, strict=True))
                | {"share_in_span": alike["share_in_span"].mean()}
                | {"gap_mean": alike["gap"].mean(), "gap_standard_error": alike["gap"].sem()}
            )
    return pd.DataFrame(rows)


def _for_readers(cells: pd.DataFrame) -> pd.DataFrame:
    gaps = zip(cells["gap_mean"], cells["gap_standard_error"], strict=True)
    return pd.DataFrame(
        {
            "cell": cells["cell"],
            "trials": cells["trials"],
            "matrix of τ": cells["swap"].replace("", "–"),
            "τ(D) = D": cells["keeps_data"].replace("", "–"),
            "prediction": cells["prediction"],
            "share in span": [number(share, 2) for share in cells["share_in_span"]],
            "probe gap": [f"{number(mean)} ± {number(error)}" for mean, error in gaps],
        }
    )
