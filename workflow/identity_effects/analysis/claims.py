"""Verdicts on claims, each of which is one family of tests.

- A claimed difference is supported if it is significant in the claimed direction. It is
  contradicted if it is significant the other way, or else shown to lie within the margin.
- A claimed lack of difference is supported if the difference is shown to lie within the margin,
  and else contradicted if it is significant. A large p alone supports nothing.
- A claim is supported if all its tests are, contradicted if any is, and otherwise inconclusive.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from identity_effects.analysis.families import Comparison, for_readers, judge_family
from identity_effects.reporting.tables import Table, number

Expectation = Literal["positive", "different", "equivalent"]
VERDICTS = ("supported", "contradicted", "inconclusive")


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    expects: Expectation
    """Of the differences of every comparison."""
    measure: str
    """What the differences are of."""
    comparisons: Sequence[Comparison]


def judge(claim: Claim, alpha: float) -> pd.DataFrame:
    """The rows of `judge_family`, with the claim and each test's verdict."""
    tests = judge_family(claim.comparisons, alpha)
    tests.insert(0, "claim", claim.name)
    tests["verdict"] = [_verdict(claim.expects, row) for row in tests.to_dict("records")]
    return tests


def verdict_table(claims: Sequence[Claim], alpha: float) -> Table:
    rows = []
    for claim in claims:
        tests = judge(claim, alpha)
        counts = {verdict: int((tests["verdict"] == verdict).sum()) for verdict in VERDICTS}
        verdict = "inconclusive"
        if counts["contradicted"]:
            verdict = "contradicted"
        elif 0 < counts["supported"] == len(tests):
            verdict = "supported"
        warnings = dict.fromkeys(filter(None, tests["warning"])) if len(tests) else ["not run"]
        means = tests["mean"].astype(float)
        rows.append(
            {"claim": claim.name, "statement": claim.statement, "verdict": verdict}
            | {"tests": len(tests), **counts, "measure": claim.measure}
            | {"smallest_mean": means.min(), "largest_mean": means.max()}
            | {"warning": "; ".join(warnings)}
        )
    data = pd.DataFrame(rows)
    caption = (
        "A claim is supported if all its tests are, and contradicted if any is. Effects are the "
        f"range of the tests' mean differences. Each claim is one family at the level {alpha}."
    )
    return Table(data, caption, verdicts_for_readers(data))


def verdicts_for_readers(verdicts: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for row in verdicts.to_dict("records"):
        span = dict.fromkeys(number(row[end]) for end in ("smallest_mean", "largest_mean"))
        rows.append(
            {
                "claim": row["statement"],
                "verdict": row["verdict"],
                "tests for / against / open": " / ".join(str(row[own]) for own in VERDICTS),
                "effect": f"{row['measure']}: {' to '.join(span)}",
                "warning": row["warning"],
            }
        )
    shown = pd.DataFrame(rows)
    return shown if shown["warning"].any() else shown.drop(columns="warning")


def evidence_table(claims: Sequence[Claim], alpha: float) -> Table:
    tests = pd.concat([judge(claim, alpha) for claim in claims], ignore_index=True)
    shown = pd.concat([tests[["claim"]], for_readers(tests), tests[["verdict", "warning"]]], axis=1)
    caption = (
        "Wilcoxon signed-rank tests paired on the trial, with p Holm-corrected within each claim. "
        f"Differences are Hodges-Lehmann estimates with {100 * (1 - alpha):g}% intervals."
    )
    return Table(tests, caption, shown)


def _verdict(expects: Expectation, test: dict) -> str:
    if expects == "equivalent":
        holds, fails = test["equivalent"], test["different"]
    else:
        as_claimed = expects == "different" or test["rank_biserial"] > 0
        holds, fails = test["different"] and as_claimed, test["different"] or test["equivalent"]
    return "supported" if holds else "contradicted" if fails else "inconclusive"
