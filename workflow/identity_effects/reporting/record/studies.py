"""What the studies that neither paper has found, in a few lines each."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from identity_effects.files.csv_tables import read_csv
from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.papers.dr_map import LEARNED
from identity_effects.papers.dr_results import LEARNERS
from identity_effects.reporting.tables import as_markdown, number


def theorem_checks(path: Path) -> str:
    checks = read_csv(path, [])
    covered = checks["prediction"] == "agree"
    sizes = checks["largest_discrepancy"]
    return (
        f"**Do the theorems hold on the real trainer?** {(checks['verdict'] == 'passed').sum()} of "
        f"{len(checks)} [checks](tables/theory_checks.md) pass. The {covered.sum()} covered cases "
        f"agree to {sizes[covered].max():.0e}, and the {(~covered).sum()} negative controls differ "
        f"by {number(sizes[~covered].min())} or more."
    )


def equality_map(path: Path) -> str:
    cells = read_csv(path, [])
    plain = cells.loc[cells["fusion"] == "none", "outcome"]
    unfitted, memorised = ((plain == own).sum() for own in ("not fitted", "memorised"))
    return (
        f"**When does the plain network learn equality?** Of {len(plain)} settings in "
        f"[the map](figures/dr_map.png), it reaches {LEARNED:.0%} in "
        f"{plain.isin(['similarity', 'identity']).sum()} and stays at chance in "
        f"{unfitted + memorised}: {unfitted} where it fails to fit, and {memorised} where it fails "
        f"to generalise. With or without DR units, {(cells['outcome'] == 'identity').sum()} of "
        f"{len(cells)} cells also reach {LEARNED:.0%} on pairs that differ in one bit."
    )


def barrier(experiments: Iterable[Results]) -> str:
    rows: dict[str, dict[str, str]] = {}
    for results in experiments:
        for cell in results.cells:
            others = {name: cell["levels"][name] for name in results.swept if name != "fusion"}
            name = f"{cell['task']['kind']}, {describe(others)}".rstrip(", ")
            gaps = results.measure("gap", **cell["levels"])
            text = f"{number(gaps.mean(), 2)} ± {number(gaps.sem(), 2)}"
            rows.setdefault(name, {"cell": name})[LEARNERS[cell["learner"]["fusion"]]] = text
    return (
        "**Do DR units break the first paper's barrier?** The gap at depth 1, as mean ± standard "
        f"error:\n\n{as_markdown(pd.DataFrame(rows.values()))}"
    )
