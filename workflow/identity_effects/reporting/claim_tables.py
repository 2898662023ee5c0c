"""The verdicts on a paper's or a study's claims, and the tests behind them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.evidence import Evidence
from identity_effects.analysis.readings import DID_NOT_FIT
from identity_effects.analysis.statements import Claim, Contrast
from identity_effects.analysis.verdicts import (
    CONTRADICTED,
    FAILS_IN_MOST,
    HOLDS_IN_MOST,
    INCONCLUSIVE,
    NOT_REPRODUCED,
    SMALL,
    SUPPORTED,
    UNSETTLED,
)
from identity_effects.reporting.experiment_tables import tests_for_readers
from identity_effects.reporting.findings import would_settle
from identity_effects.reporting.tables import Table, number
from identity_effects.store.results import Results

RULE = (
    "A test is supported or contradicted only if the interval of its mean says so. A claim is "
    "supported if all its tests are, and mixed if one is for it and another against. Where the "
    "trials are too few to speak for the mean, it may still hold or fail in most trials."
)
BRACKETS = (
    "Brackets hold the interval of a test's mean, taken alone. One that misses the claim need not "
    "contradict it: that takes the interval corrected for all the claim's tests and, where a "
    "direction is claimed, the opposite sign."
)
TEXT_COLUMNS = [
    *("claim", "statement", "measure", "claimed", "conditions"),
    *("warning", "place", "ranges_over", "reason"),
]
_MOST_NAMED = 6
_COUNTS = {
    "supported": "for",
    "contradicted": "against",
    "small": "at most small",
    "inconclusive": "open",
}
_WHERE = {
    SUPPORTED: "holds",
    HOLDS_IN_MOST: HOLDS_IN_MOST,
    FAILS_IN_MOST: FAILS_IN_MOST,
    CONTRADICTED: "fails",
    NOT_REPRODUCED: "fails",
    SMALL: "at most small",
    DID_NOT_FIT: "did not fit",
    INCONCLUSIVE: "open",
}
Planned = Sequence[Mapping[str, Any]]


def verdicts(inputs: Mapping[str, Path], claims: Planned, criteria: Mapping[str, Any]) -> Table:
    rows, _ = weigh(inputs, claims, criteria)
    caption = (
        f"{RULE} An effect is the range of the tests' means as measured, with accuracy from 0 to "
        f"1. {BRACKETS}"
    )
    return Table(rows, caption, verdicts_for_readers(rows))


def evidence(inputs: Mapping[str, Path], claims: Planned, criteria: Mapping[str, Any]) -> Table:
    _, tests = weigh(inputs, claims, criteria)
    alone = [_interval(test) for test in tests.to_dict("records")]
    parts = [tests[["claim"]], tests_for_readers(tests).assign(interval_alone=alone)]
    parts.append(tests[["verdict", "warning"]])
    caption = (
        "Means as measured, or differences paired on the trial or the claim's unit. The first "
        "intervals hold together at the level of their claim, and can contradict it. Support rests "
        "on each test's interval alone. Beside them stands Wilcoxon's signed-rank test, with p "
        "Holm-corrected."
    )
    return Table(tests, caption, pd.concat(parts, axis=1))


def weigh(
    inputs: Mapping[str, Path], claims: Planned, criteria: Mapping[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    stated = [Claim(**claim) for claim in claims]
    names = {name for claim in stated for name in claim.experiments}
    experiments = {name: Results.load(inputs[name]) for name in names}
    rows, tests = Evidence(experiments, Criteria(**criteria)).weigh(stated)
    conditions = [
        "; ".join(_conditions(claim, tests)) if verdict != SUPPORTED else ""
        for claim, verdict in zip(stated, rows["verdict"], strict=True)
    ]
    return rows.assign(conditions=conditions), tests


def _conditions(claim: Claim, tests: pd.DataFrame) -> Iterator[str]:
    """Where a claim holds, fails and is open, with the interval of each undecided test."""
    tests = tests[tests["claim"] == claim.name].assign(comparison=short_names(claim.contrasts))
    for verdict, words in _WHERE.items():
        found = tests[tests["verdict"] == verdict].to_dict("records")
        if verdict in (*UNSETTLED, SMALL, DID_NOT_FIT):
            names = [f"{test['comparison']} {_interval(test)}" for test in found]
        else:
            names = [test["comparison"] for test in found if len(found) < len(tests)]
        if names:
            more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
            yield f"{words} at {' and at '.join(names[:_MOST_NAMED] + more)}"


def short_names(tests: Sequence[Contrast]) -> list[str]:
    """By the levels that set each test apart from the others, where that is enough."""
    levels = [test.cell.split(", ") for test in tests]
    names = [
        ", ".join(x for x in some if any(x not in other for other in levels)) for some in levels
    ]
    return names if all(names) and len(set(names)) == len(names) else [test.label for test in tests]


def _interval(test: Mapping[Any, Any]) -> str:
    return f"[{number(test['alone_low'])}, {number(test['alone_high'])}]"


def verdicts_for_readers(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that no row fills."""
    shown = pd.DataFrame(map(_for_readers, rows.to_dict("records")))
    return shown.loc[:, (shown != "").any()]


def _for_readers(row: Mapping[Any, Any]) -> dict[str, str]:
    span = dict.fromkeys(number(row[end]) for end in ("smallest_mean", "largest_mean"))
    notes = [
        row.get("conditions", ""),
        row["warning"],
        would_settle(row["trials_needed"], row.get("unit", "trial")),
        row["reason"],
    ]
    return {
        "claim": row["statement"],
        "place": row["place"],
        "verdict": row["verdict"],
        "tests": ", ".join(
            f"{row[column]} {word}" for column, word in _COUNTS.items() if row[column]
        ),
        "effect": f"{row['measure']}: {' to '.join(span)}" if row["tests"] else "",
        "claimed": row.get("claimed", "") if row["tests"] else "",
        "ranges over": row["ranges_over"],
        "note": "; ".join(filter(None, notes)),
    }
