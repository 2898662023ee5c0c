"""An experiment's main findings, as a few lines for the terminal."""

import pandas as pd

from identity_effects.analysis.sweeps import GAP_FAMILY
from identity_effects.files.results import Results, select
from identity_effects.reporting.tables import number, p_value

_MOST_LINES = 12


def findings(results: Results, tests: pd.DataFrame, note: str) -> str:
    gaps = tests[tests["family"] == GAP_FAMILY].to_dict("records")
    width = max(len(gap["comparison"]) for gap in gaps)
    cells = []
    for cell, gap in zip(results.cells, gaps, strict=True):
        trials = select(results.measures, cell["levels"])
        cells.append(
            f"{gap['comparison']:<{width}}  gap {number(gap['mean'], 2):>5}  "
            f"accuracy {number(trials['train_accuracy'].mean(), 2)} trained, "
            f"{number(trials['test_accuracy'].mean(), 2)} held out  {_reading(gap)}"
        )
    effects = [
        f"{row['family']}: {row['comparison']} = {number(row['mean'], 2)} "
        f"(p = {p_value(row['p_holm'])})"
        for row in tests[(tests["main_effect_of"] != "") & tests["different"]].to_dict("records")
    ]
    warnings = []
    if diverged := int(results.measures["diverged"].sum()):
        warnings.append(f"Warning: {diverged} trials diverged (NaN). Lower the learning rate.")
    if weak := int(tests["warning"].str.contains("cannot reach").sum()):
        warnings.append(
            f"Warning: {weak} of {len(tests)} tests cannot reach significance. Raise `trials`."
        )
    lines = [*_first(cells, "summary.md"), *_first(effects, "tests.md"), *warnings]
    title = f"{results.name}: {results.trials} trials" + (f" ({note})" if note else "")
    return "".join(f"{line}\n" for line in (title, *(f"  {line}" for line in lines)))


def _reading(gap: dict) -> str:
    if gap["equivalent"] and gap["different"]:
        return f"a real but small gap (within ±{gap['margin']}, p = {p_value(gap['p_holm'])})"
    if gap["equivalent"]:
        return f"does not generalise (gap within ±{gap['margin']})"
    if gap["different"]:
        verb = "generalises" if gap["rank_biserial"] > 0 else "prefers the ill-formed"
        return f"{verb} (p = {p_value(gap['p_holm'])})"
    return "inconclusive"


def _first(lines: list[str], file: str) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return lines if rest <= 0 else [*lines[:_MOST_LINES], f"and {rest} more in {file}"]
