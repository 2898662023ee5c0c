"""An experiment's main findings: a reading of each cell, the clear effects, and any warnings."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from identity_effects.analysis import readings as verdicts
from identity_effects.analysis.criteria import Criteria, in_words, too_few_trials
from identity_effects.analysis.intervals import MOST_TRIALS
from identity_effects.analysis.readings import Reading, judged_gap
from identity_effects.analysis.sweeps import conditions
from identity_effects.core.prose import counted
from identity_effects.core.registry import by_encoding
from identity_effects.reporting.markup import markdown
from identity_effects.reporting.tables import as_markdown, number, with_interval
from identity_effects.reporting.taken import OTHER_CODE, what_was_taken
from identity_effects.store.results import Results
from identity_effects.tasks.common.facts import easier_test, unlike_lengths

_MOST_EFFECTS = 12
_TRAINING_LIBRARIES = ("tensorflow", "keras", "torch", "scikit-learn")
_SHOWN = ("train_accuracy", "test_accuracy", "train_majority", "choice_accuracy")


class _Cell(NamedTuple):
    name: str
    reading: str
    gap: str
    trained: str
    held_out: str
    basis: str
    ratings: str


def findings(
    results: Results,
    readings: Sequence[Reading],
    tests: pd.DataFrame,
    criteria: Criteria,
    note: str = "",
) -> str:
    """For the terminal."""
    width, gap, lines = max(map(len, results.cell_names)), in_words(judged_gap(results)), []
    first, second = (
        ("by forced choice", "exact") if results.is_prompted else ("trained", "held out")
    )
    for cell in _cells(results, readings, tests):
        lines.append(
            f"{cell.name:<{width}}  {gap} {cell.gap:>5}  "
            f"accuracy {cell.trained} {first}, {cell.held_out} {second}  "
            f"{cell.reading}{f' ({cell.basis})' if cell.basis else ''}"
        )
        if cell.ratings:
            lines.append(f"{'':<{width}}  ratings: {cell.ratings}")
    lines += _remarks(results, readings, tests, criteria)
    title = f"{results.name}: {results.trials} trials" + (f" ({note})" if note else "")
    return "".join(f"{line}\n" for line in (title, *(f"  {line}" for line in lines)))


def findings_table(
    results: Results, readings: Sequence[Reading], tests: pd.DataFrame, criteria: Criteria
) -> str:
    """The same in Markdown."""
    columns = ["cell", "reading", in_words(judged_gap(results)), "training accuracy"]
    columns += ["held-out accuracy", "rests on", "ratings"]
    if results.is_prompted:
        columns[3:5] = "forced choice", "exact answer"
    table = pd.DataFrame(_cells(results, readings, tests), columns=columns)
    remarks = _remarks(results, readings, tests, criteria)
    return (
        f"Means over {counted(results.trials, 'trial')}, with intervals in brackets.\n\n"
        f"{as_markdown(table.loc[:, (table != '').any()])}\n"
        + "".join(f"- {markdown(remark)}\n" for remark in remarks)
    )


def _remarks(
    results: Results, readings: Sequence[Reading], tests: pd.DataFrame, criteria: Criteria
) -> list[str]:
    return [
        *_effects(results, tests, criteria),
        *_unfitted(results, readings),
        *_warnings(results, tests, criteria),
        *_about_the_test(results),
    ]


def would_settle(trials: float, unit: str = "trial") -> str:
    if math.isnan(trials):
        return ""
    count = f"over {MOST_TRIALS:,}" if math.isinf(trials) else f"about {trials:,.0f}"
    return f"{count} {unit}s would settle it"


def _cells(results: Results, readings: Sequence[Reading], tests: pd.DataFrame) -> Iterator[_Cell]:
    by_cell = conditions(results)
    means = pd.DataFrame({key: pd.DataFrame(results.by_cell(key)).mean(axis=1) for key in _SHOWN})
    gap = judged_gap(results)
    # The first tests of a gap are those of each cell against 0.
    ranks_differ = tests.loc[tests["measure"] == gap, "different"]
    cells = zip(results.cell_names, readings, means.to_dict("records"), ranks_differ, strict=False)
    for name, reading, mean, ranked in cells:
        real = ranked or reading.interval.beyond(0)
        basis = f"{reading.rests_on} {with_interval(reading.mean, reading.low, reading.high, 2)}"
        remark = {
            verdicts.DID_NOT_FIT: f"the commonest answer scores {number(mean['train_majority'], 2)}"
            * (not math.isnan(mean["train_majority"])),
            verdicts.DOES_NOT: "a real but small gap" if real else "",
            verdicts.ONLY_FAMILIAR: "all test rows of one label are familiar",
        }.get(reading.verdict, would_settle(reading.trials_needed))
        has_basis = reading.verdict != verdicts.ONLY_FAMILIAR and not math.isnan(reading.mean)
        ratings = by_cell.get(name, {})
        shows_ratings = len(ratings) > 2 or reading.verdict == verdicts.ONLY_FAMILIAR
        rated = (f"{probe} {number(pd.Series(ratings[probe]).mean())}" for probe in ratings)
        yield _Cell(
            name,
            reading.verdict,
            number(reading.gap, 2),
            number(mean["choice_accuracy" if results.is_prompted else "train_accuracy"], 2),
            number(mean["test_accuracy"], 2),
            "; ".join(filter(None, [basis * has_basis, remark])),
            "; ".join(rated) if shows_ratings else "",
        )


def _effects(results: Results, tests: pd.DataFrame, criteria: Criteria) -> list[str]:
    measures = (judged_gap(results), "test_accuracy")
    main = tests[(tests["main_effect_of"] != "") & tests["measure"].isin(measures)]
    lines = [
        f"{row['family']}: {row['comparison']} = "
        + with_interval(row["mean"], row["mean_low"], row["mean_high"], 2)
        for row in main.to_dict("records")
        if max(row["mean_low"], -row["mean_high"]) > criteria.smallest_effect(row["measure"])
    ]
    rest = len(lines) - _MOST_EFFECTS
    return lines if rest <= 0 else [*lines[:_MOST_EFFECTS], f"and {rest} more in tests.md"]


def _unfitted(results: Results, readings: Sequence[Reading]) -> Iterator[str]:
    mends: dict[str, int] = Counter(
        _mend(cell.get("learner", {}))
        for cell, reading in zip(results.cells, readings, strict=True)
        if reading.verdict == verdicts.DID_NOT_FIT
    )
    for mend, cells in mends.items():
        left_out = "Such cells stay out of the comparisons over all cells."
        yield f"Warning: {counted(cells, 'cell')} did not fit. {left_out} {mend}"


def _mend(learner: Mapping[str, Any]) -> str:
    if "epochs" not in learner:
        return "Change the learner's `options`, or take a more flexible model."
    return (
        "If the training loss in the plot `losses` still falls, raise `epochs`. If it is flat, "
        "change `learning_rate` or, where one label is rare, set `class_weights: balanced`."
    )


def _warnings(results: Results, tests: pd.DataFrame, criteria: Criteria) -> Iterator[str]:
    diverged = int(results.measures["diverged"].sum())
    if diverged:
        yield f"Warning: {diverged} trials diverged (NaN). Lower the learning rate."
    if problem := too_few_trials(results.cells, results.trials, criteria):
        yield f"Warning: {problem}"
    elif weak := int(tests["warning"].str.contains("cannot reach").sum()):
        yield f"Warning: {weak} of {len(tests)} tests cannot reach significance. Raise `trials`."
    versions = (f"{name} {results.versions.get(name, '')}" for name in _TRAINING_LIBRARIES)
    if mixed := "; ".join(text for text in versions if " and " in text):
        yield (
            f"Warning: the trials were made under different versions ({mixed}). To train them "
            "all under today's, run with --forcerun train_cells."
        )
    if results.from_record:
        yield what_was_taken(results.from_record)
    if results.from_record.get("other_code"):
        yield OTHER_CODE
    if judged_gap(results) == "gap" and results.has("gap"):
        which = "some trials" if results.has("held_out_gap") else "these results"
        yield (
            f"Note: {which} have no `held_out_gap` or majority rate, so the readings rest on the "
            "probe gap, and on a chance level of 0.5 where a cell has no other."
        )


def _about_the_test(results: Results) -> Iterator[str]:
    cells_with: dict[str, list[str]] = {}
    for name, cell in zip(results.cell_names, results.cells, strict=True):
        for check in (easier_test, unlike_lengths):
            if warning := check(cell.get("data", {})):
                cells_with.setdefault(warning, []).append(name)
    for warning, names in cells_with.items():
        where = f" for {'; '.join(names)}" * (len(names) < len(results.cells))
        yield f"Warning{where}: {warning}"
    for encoding, cells in by_encoding(results.cells).items():
        yield from (f"Note: {caveat}" for caveat in encoding.caveats(cells))
