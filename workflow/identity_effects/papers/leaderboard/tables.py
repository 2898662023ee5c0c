"""The ranking, and every cell behind it."""

import math
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from identity_effects.papers.leaderboard.standings import (
    GAUSSIAN,
    LEARNED,
    MASTERED,
    MEASURES,
    ORDERINGS,
    OUTSIDE,
    OUTSIDE_MEANS,
    SAME_DIFFERENT,
    Standings,
)
from identity_effects.reporting.plots.intervals import summarise
from identity_effects.reporting.tables import Table, number, with_interval

_ACCURACIES = "Accuracies are in percent, with 95% intervals over trials. Chance is 50."
_AUC = "An AUC of 1 means that every well-formed string is rated above every other one."


def ranking(inputs: Mapping[str, Path]) -> Table:
    standings = Standings(inputs)
    near = standings.accuracy("near_miss_accuracy", task=SAME_DIFFERENT, code=GAUSSIAN)
    means = {code: standings.accuracy(code=code)["mean"] for code in standings.codes}
    means["training"] = standings.accuracy("train_accuracy")["mean"]
    needed = {f"symbols for {task}": standings.symbols_needed(task) for task in standings.tasks}
    words = {"learns": standings.learns(), "theory_for_one_hot": standings.theory()}
    parts = [standings.overall.add_prefix("held_out_"), pd.DataFrame(means)]
    ordering = standings.accuracy("near_miss_auc", task=SAME_DIFFERENT, code=GAUSSIAN)["mean"]
    parts += [near.add_prefix("near_miss_"), ordering.rename("near_miss_auc"), pd.DataFrame(words)]
    parts += [counts.set_axis([name, f"{name} dips"], axis=1) for name, counts in needed.items()]
    parts.append(standings.cost())
    data = pd.concat(parts, axis=1).reindex(standings.learners).reset_index(names="learner")
    places = data["held_out_mean"].round(9).rank(method="min", ascending=False)
    data.insert(0, "rank", places.astype(int))
    data["within_budget"] = ~data["learner"].isin(standings.outside)
    shown = data[["rank"]].assign(
        learner=standings.marked(data["learner"]),
        held_out=_intervals(data, "held_out"),
        **{name: [number(100 * mean, 0) for mean in data[name]] for name in means},
        near_misses=_intervals(data, "near_miss"),
        **{"near-miss AUC": [number(auc, 2) for auc in data["near_miss_auc"]]},
        **{name: data[name] for name in words},
        **{
            name: list(map(standings.symbols_in_words, data[name], data[f"{name} dips"]))
            for name in needed
        },
        weights=["–" if math.isnan(count) else f"{count:,.0f}" for count in data["weights"]],
        GFLOP=[number(gflop, 1) for gflop in data["training_gflop"]],
    )
    caption = (
        f"Learners by held-out accuracy over all tasks and codes, and then by code. {_ACCURACIES} "
        f"Near misses are those of {SAME_DIFFERENT} with Gaussian codes. There a learner that "
        f"reaches {LEARNED:.0%} held out learns identity if it does so on near misses too, and "
        f"otherwise similarity. {_AUC} The symbols are the fewest Gaussian ones for "
        f"{MASTERED:.0%}, and † marks a learner that falls below that again with more. "
        "Weights, and the operations to tune and train one trial, are counted on the larger task."
    )
    return Table(data, caption + _note(standings), shown)


def cells(inputs: Mapping[str, Path]) -> Table:
    keys = ["learner", "task", "code", "symbols"]
    standings = Standings(inputs)
    groups = standings.trials.groupby(keys)
    names = [measure.removesuffix("_accuracy") for measure in MEASURES]
    parts = [summarise(groups[f"{name}_accuracy"]).add_prefix(f"{name}_") for name in names]
    facts = groups.agg(
        **{name: (name, "mean") for name in ORDERINGS},
        trials=("trial", "size"),
        diverged=("diverged", "sum"),
        theory=("prediction", lambda predictions: "; or ".join(predictions.unique())),
        weights=("weights", "max"),
        training_gflop=("training_gflop", "max"),
        within_budget=("within_budget", "all"),
    )
    data = pd.concat([*parts, facts], axis=1).reset_index()
    shown = data[keys].assign(
        learner=standings.marked(data["learner"]),
        **{name: _intervals(data, name) for name in names},
        **{
            name.replace("_auc", " AUC"): [number(auc, 2) for auc in data[name]]
            for name in ORDERINGS
        },
        theory=data["theory"],
    )
    caption = f"{_ACCURACIES} {_AUC} A trial that diverged counts as chance."
    return Table(data, caption + _note(standings), shown)


def _note(standings: Standings) -> str:
    return f" A learner marked {OUTSIDE} {OUTSIDE_MEANS}." if standings.outside else ""


def _intervals(data: pd.DataFrame, name: str) -> list[str]:
    percent = 100 * data[[f"{name}_{part}" for part in ("mean", "low", "high")]]
    return [with_interval(mean, low, high, 1) for mean, low, high in percent.to_numpy()]
