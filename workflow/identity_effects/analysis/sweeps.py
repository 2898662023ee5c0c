"""The summary and the tests that every experiment gets."""

import itertools
from collections.abc import Iterator

import pandas as pd

from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.families import Comparison, for_readers, judge_family
from identity_effects.files.results import Results, select
from identity_effects.foundation.cell_names import describe
from identity_effects.reporting.tables import Table, mean_and_sd

SUMMARISED = ("gap", "train_accuracy", "test_accuracy", "test_auc", "test_loss")
GAP_FAMILY = "gap against 0"
# A longer sweep compares neighbours only: all its pairs would drown in the correction.
_ALL_PAIRS_UP_TO = 5


def summary_table(results: Results) -> Table:
    data, shown = [], []
    for cell in results.cells:
        levels = {setting: cell["levels"][setting] for setting in results.swept}
        trials = select(results.measures, levels)
        kept = trials[~trials["diverged"]]
        counts = {"trials": len(trials), "diverged": len(trials) - len(kept)}
        moments = {
            f"{name}_{moment}": value
            for name in SUMMARISED
            for moment, value in (("mean", kept[name].mean()), ("sd", kept[name].std()))
        }
        data.append(levels | counts | moments)
        shown.append(
            {setting: str(level) for setting, level in levels.items()}
            | counts
            | {name: mean_and_sd(kept[name]) for name in SUMMARISED}
        )
    caption = (
        f"{results.name}: mean ± SD over the trials that did not diverge. The gap is the rating of "
        "well-formed minus that of ill-formed held-out probes."
    )
    return Table(pd.DataFrame(data), caption, pd.DataFrame(shown))


def run_tests(results: Results, criteria: Criteria) -> pd.DataFrame:
    tests = []
    for family, setting, comparisons in _families(results, criteria):
        frame = judge_family(comparisons, criteria.alpha)
        frame.insert(0, "family", family)
        frame.insert(1, "main_effect_of", setting)
        tests.append(frame)
    return pd.concat(tests, ignore_index=True)


def tests_table(results: Results, tests: pd.DataFrame, criteria: Criteria) -> Table:
    shown = pd.concat([tests[["family"]], for_readers(tests), tests[["warning"]]], axis=1)
    caption = (
        f"{results.name}: Wilcoxon signed-rank tests paired on the trial, with p Holm-corrected "
        f"within each family. Differences are Hodges-Lehmann estimates with "
        f"{100 * (1 - criteria.alpha):g}% intervals."
    )
    return Table(tests, caption, shown)


def _families(results: Results, criteria: Criteria) -> Iterator[tuple[str, str, list[Comparison]]]:
    margins = {"gap": criteria.rating_margin, "test_accuracy": criteria.accuracy_margin}
    cells = [{name: cell["levels"][name] for name in results.swept} for cell in results.cells]
    gaps = [
        Comparison(describe(cell) or results.name, results.measure("gap", **cell), margins["gap"])
        for cell in cells
    ]
    yield GAP_FAMILY, "", gaps
    varied = [setting for setting in results.swept if len(results.levels(setting)) > 1]
    for setting, (measure, margin) in itertools.product(varied, margins.items()):
        levels = results.levels(setting)
        few = len(levels) <= _ALL_PAIRS_UP_TO
        pairs = list(itertools.combinations(levels, 2) if few else itertools.pairwise(levels))
        others = [name for name in varied if name != setting]
        values = {
            level: _by_context(select(results.measures, {setting: level}), others, measure)
            for level in levels
        }
        differences = {f"{b} − {a}": values[b] - values[a] for a, b in pairs}
        family = f"{measure} by {setting}".replace("_", " ")
        # A combination in which every trial diverged would leave nothing of the others.
        overall = [
            Comparison(label, own.dropna(axis=1, how="all").mean(axis=1, skipna=False), margin)
            for label, own in differences.items()
        ]
        yield family + (" over all cells" if others else ""), setting, overall
        for combination in itertools.product(*map(results.levels, others)) if others else ():
            context = describe(dict(zip(others, combination, strict=True)))
            within = [Comparison(label, own[context], margin) for label, own in differences.items()]
            yield f"{family} at {context}", "", within


def _by_context(measures: pd.DataFrame, settings: list[str], measure: str) -> pd.DataFrame:
    """(trials, combinations of the settings)"""
    rows = measures[["trial", *settings]].to_dict("records")
    contexts = [describe({name: row[name] for name in settings}) for row in rows]
    return measures.assign(context=contexts).pivot(index="trial", columns="context", values=measure)
