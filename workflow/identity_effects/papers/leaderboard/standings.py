"""The leaderboard's numbers, from the stored results of its experiments."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.core import registry
from identity_effects.core.learner import Shape
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.reporting.plots.intervals import summarise
from identity_effects.store.results import Results, select
from identity_effects.theory.coverage_tables import read_trials

MEASURES = ("train_accuracy", "test_accuracy", "near_miss_accuracy")
ORDERINGS = ("test_auc", "near_miss_auc")
SAME_DIFFERENT, ONE_HOT, GAUSSIAN = "same/different", "one-hot", "gaussian"
CHANCE, LEARNED, MASTERED = 0.5, 0.9, 0.95
TOO_LITTLE = f"under {LEARNED:.0%}"
THEORY = {"no gap": "must fail", "symmetry only": "may succeed", "none": "no theorem"}
OUTSIDE, OUTSIDE_MEANS = "‡", "trains itself, outside the budget"
_FORWARD_AND_BACKWARD = 6  # operations for each multiply-add of a forward pass


class Standings:
    def __init__(self, inputs: Mapping[str, Path]) -> None:
        """`inputs` names each experiment's theory.csv."""
        experiments = [Results.load(path.parent) for path in inputs.values()]
        self.trials = pd.concat(map(_trials, experiments), ignore_index=True)
        """A row for each learner, task, code, number of symbols and trial."""
        self.ranked = self.trials[~self.trials["only_for_curve"]]
        self.tasks: list[str] = list(self.ranked["task"].unique())
        self.codes: list[str] = list(self.ranked["code"].unique())
        self.overall = self.accuracy().sort_values("mean", ascending=False, kind="stable")
        self.learners: list[str] = list(self.overall.index)
        self.outside = set(self.trials.loc[~self.trials["within_budget"], "learner"])

    def marked(self, learners: Iterable[str]) -> list[str]:
        return [f"{name} {OUTSIDE}" if name in self.outside else name for name in learners]

    def accuracy(self, measure: str = "test_accuracy", **where: str) -> pd.DataFrame:
        """By learner. What is not given is averaged within a trial, since it shares its draws."""
        by_trial = select(self.ranked, where).groupby(["learner", "trial"], sort=False)[measure]
        return summarise(by_trial.mean().groupby("learner", sort=False))

    def symbols_needed(self, task: str) -> pd.DataFrame:
        """By learner: the fewest Gaussian symbols that give 95%, and whether more can give less."""
        gaussian = select(self.trials, {"task": task, "code": GAUSSIAN})
        reached = gaussian.pivot_table("test_accuracy", "learner", "symbols").round(9) >= MASTERED
        if len(reached.columns) < 2:
            return pd.DataFrame({"count": math.nan, "dips": False}, self.learners)
        count = reached.idxmax(axis=1).where(reached.any(axis=1), math.inf)
        dips = (reached.cummax(axis=1) & ~reached).any(axis=1)
        return pd.DataFrame({"count": count, "dips": dips})

    def symbols_in_words(self, count: float, dips: bool) -> str:
        tried = self.trials["symbols"]
        if math.isinf(count):
            return f"> {tried.max()}"
        if math.isnan(count):
            return "–"
        return "≤ " * int(count == tried.min()) + f"{count:.0f}" + "†" * dips

    def theory(self) -> pd.Series:
        """What the theorems conclude about each learner with one-hot codes."""
        found = select(self.ranked, {"code": ONE_HOT}).groupby("learner")["conclusion"]
        return found.agg(_in_words).reindex(self.learners, fill_value="–")

    def learns(self) -> pd.Series:
        """Judged on pairs, since among three items the closer one can stand in for the equal."""
        held_out, near = (
            self.accuracy(measure, task=SAME_DIFFERENT, code=GAUSSIAN)["mean"].round(9) >= LEARNED
            for measure in ("test_accuracy", "near_miss_accuracy")
        )
        words = near.map({True: "identity", False: "similarity"}).where(held_out, TOO_LITTLE)
        return words.reindex(self.learners, fill_value="–")

    def cost(self) -> pd.DataFrame:
        """By learner, on the task where it is greatest."""
        return self.ranked.groupby("learner")[["weights", "training_gflop"]].max()


def _in_words(conclusions: Iterable[str]) -> str:
    return " or ".join(dict.fromkeys(THEORY[conclusion] for conclusion in conclusions))


def _trials(results: Results) -> pd.DataFrame:
    """In the order of the theory's rows: cell by cell, and within each by trial."""
    cells = pd.DataFrame(_names(cell) | _cost(cell) for cell in results.cells)
    trials = cells.loc[cells.index.repeat(results.trials)].reset_index(drop=True)
    trials = trials.join(read_trials(results)[["trial", "conclusion", "prediction"]])
    trials = trials.assign(**{name: results.by_cell(name).ravel() for name in MEASURES + ORDERINGS})
    trials["diverged"] = trials["test_accuracy"].isna()
    # Left out, they would raise a rank.
    trials.loc[trials["diverged"], [*MEASURES, *ORDERINGS]] = CHANCE
    return trials


def _names(cell: Mapping[str, Any]) -> dict[str, Any]:
    task, levels = cell["task"], cell["levels"]
    patterns = "/".join([*task["positive"], *task["negative"]])
    return {
        "learner": levels["kind"],
        # The contest's rules bind only a learner that is trained in steps.
        "within_budget": restore_learner(cell["learner"]).steps(1) is not None,
        "task": SAME_DIFFERENT if patterns == "AA/AB" else patterns,
        "code": levels.get("encoding", cell["encoding"]["kind"]),
        "symbols": task["train_symbols"],
        "only_for_curve": "train_symbols" in levels,
    }


def _cost(cell: Mapping[str, Any]) -> dict[str, float]:
    """Counted from the settings, and so the same whether a trial was trained, cached or adopted."""
    weights = operations = math.nan  # only running a user's code would tell
    if cell["learner"]["kind"] in registry.kinds("learners"):
        shape = Shape(len(cell["task"]["positive"][0]), cell["data"]["dimension"])
        learners = [restore_learner(tried["learner"]) for tried in cell.get("candidates", [cell])]
        weights = max(learner.cost(shape).weights for learner in learners)
        examples = cell["data"]["examples"]["train"]
        operations = sum(
            learner.examples_shown(examples) * learner.cost(shape).multiply_adds
            for learner in learners
        )
    return {"weights": weights, "training_gflop": _FORWARD_AND_BACKWARD * operations / 1e9}
