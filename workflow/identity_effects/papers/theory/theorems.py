"""One verdict for each theorem, from its exact checks and from its prediction over trials."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.analysis.verdicts import CONTRADICTED, INCONCLUSIVE, SUPPORTED
from identity_effects.reporting import claim_tables
from identity_effects.reporting.tables import Table, number
from identity_effects.store.csv_tables import read_csv
from identity_effects.store.results import Results

CHECKS = "tables/theory_checks.csv"
# Its checks equate YY with ZZ, which is what holds in place of the printed statement.
_CHECKED_AS_CORRECTED = "theorem_5"
_CAPTION = (
    "No sample can show that a gap is exactly 0. So a theorem is supported by its exact checks, "
    "and contradicted by one that fails or by a gap beyond the smallest effect in any cell that it "
    f"covers. The other rows are what the paper concludes beyond its theorems. {claim_tables.RULE}"
)
# What the theorems with no prediction for our experiments say, and where.
_CHECKED_ONLY = {
    1: ("an invariant learner rates w like τ(w) if τ keeps its data", "Section 2"),
    2: ("a unique minimiser without a penalty is invariant", "Section 2.1"),
    3: ("a unique minimiser with an invariant penalty is invariant", "Section 2.1"),
}


def verdicts(
    inputs: Mapping[str, Path], claims: claim_tables.Planned, criteria: Mapping[str, Any]
) -> Table:
    untested = {"contrasts": [], "reasons": {}, "ours": False}
    checked_only = [
        {**claims[0], **untested, "name": f"theorem_{n}", "statement": f"Theorem {n}: {says}"}
        | {"place": place}
        for n, (says, place) in _CHECKED_ONLY.items()
    ]
    rows, _ = claim_tables.weigh(inputs, [*checked_only, *claims], criteria)
    checks = read_csv(inputs[CHECKS], ["reason"])
    data = pd.DataFrame(_with_checks(row, checks) for row in rows.to_dict("records"))
    return Table(data, _CAPTION, claim_tables.verdicts_for_readers(data))


def _with_checks(row: dict[Any, Any], checks: pd.DataFrame) -> dict[str, Any]:
    if not (theorem := re.fullmatch(r"theorem_(\d)", row["claim"])):
        return row
    cites = checks["reason"].str.match(rf"Theorems? (\d and )?{theorem[1]}\b")
    passed = checks.loc[cites & (checks["prediction"] == "agree"), "verdict"] == "passed"
    corrected = row["claim"] == _CHECKED_AS_CORRECTED
    if row["contradicted"] or not (corrected or passed.all()):
        verdict = CONTRADICTED
    else:
        verdict = SUPPORTED if len(passed) and not corrected else INCONCLUSIVE
    checked = f"{passed.sum()} of {len(passed)} exact checks passed"
    scope = checked + " for the corrected form" * corrected
    notes = [row["warning"]] if row["tests"] or corrected else []
    if row["tests"] and verdict == SUPPORTED != row["verdict"]:
        notes.append(f"the exact checks decide, and the trials alone read “{row['verdict']}”")
    return row | {
        "verdict": verdict,
        "trials_needed": float("nan"),
        "ranges_over": "; ".join(filter(None, [scope, row["ranges_over"]])),
        "warning": "; ".join(filter(None, notes)),
    }


def record_section(folder: Path, experiments: Mapping[str, Results]) -> str:
    checks = read_csv(folder / CHECKS, [])
    covered = checks["prediction"] == "agree"
    sizes = checks["largest_discrepancy"]
    return (
        f"**Do the theorems hold on the real trainer?** {(checks['verdict'] == 'passed').sum()} of "
        f"{len(checks)} [checks](tables/theory_checks.md) pass. The {covered.sum()} covered cases "
        f"agree to {sizes[covered].max():.0e}, and the {(~covered).sum()} negative controls differ "
        f"by {number(sizes[~covered].min())} or more."
    )
