"""The summary and the table of tests that every experiment gets."""

from collections.abc import Sequence

import pandas as pd

from identity_effects.analysis.criteria import Criteria, in_words
from identity_effects.analysis.readings import Reading
from identity_effects.analysis.sweeps import EVERY_COMBINATION_UP_TO
from identity_effects.reporting.tables import Table, number, p_value, with_interval
from identity_effects.store.results import Results

_SUMMARISED = ("gap", "train_accuracy", "test_accuracy", "test_auc", "test_loss")
_WHERE_MEASURED = ("held_out_gap", "held_out_loss", "choice_accuracy")


def summary_table(results: Results, readings: Sequence[Reading]) -> Table:
    data = pd.DataFrame(results.cell_levels, dtype=object)
    data["trials"] = results.trials
    data["diverged"] = pd.DataFrame(results.by_cell("diverged")).isna().sum(axis=1)
    shown = data.astype(str)
    for name in (*_SUMMARISED, *filter(results.has, _WHERE_MEASURED)):
        trials = pd.DataFrame(results.by_cell(name))
        means, sds = trials.mean(axis=1), trials.std(axis=1)
        data[f"{name}_mean"], data[f"{name}_sd"] = means, sds
        shown[in_words(name)] = means.map(number) + " ± " + sds.map(number)
    data["reading"] = shown["reading"] = [reading.verdict for reading in readings]
    data["trials_needed"] = [reading.trials_needed for reading in readings]
    data["rests_on"] = [reading.rests_on for reading in readings]
    numbers = [(reading.mean, reading.low, reading.high) for reading in readings]
    data[["rests_on_mean", "rests_on_low", "rests_on_high"]] = numbers
    shown["rests on"] = data["rests_on"] + [f" {with_interval(*mean)}" for mean in numbers]
    caption = (
        f"{results.name}: mean ± SD over the trials that did not diverge. The held-out gap is the "
        "rating of well-formed minus that of ill-formed test examples, and the probe gap the same "
        "over the held-out probes alone."
    )
    return Table(data, caption, shown)


def tests_table(results: Results, tests: pd.DataFrame, criteria: Criteria) -> Table:
    shown = pd.concat([tests[["family"]], tests_for_readers(tests), tests[["warning"]]], axis=1)
    caption = (
        f"{results.name}: mean differences, paired on the trial, with "
        f"{100 * (1 - criteria.alpha):g}% intervals that hold together within each family. Beside "
        "them stands Wilcoxon's signed-rank test, with p Holm-corrected."
    )
    if len(results.cells) > EVERY_COMBINATION_UP_TO:
        caption += " With so many cells, levels are compared only on average over the others."
    return Table(tests, caption, shown)


def tests_for_readers(tests: pd.DataFrame) -> pd.DataFrame:
    """The columns of `judge_family` that a printed table has room for."""
    means = zip(tests["mean"], tests["mean_low"], tests["mean_high"], strict=True)
    return pd.DataFrame(
        {
            "comparison": tests["comparison"],
            "n": tests["n"],
            "mean [interval]": [with_interval(*mean) for mean in means],
            "rank-biserial r": [number(r, 2) for r in tests["rank_biserial"]],
            "rank test's p": tests["p_holm"].map(p_value),
        }
    )
