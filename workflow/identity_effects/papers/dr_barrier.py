"""Whether DR units let the learners of Brugiapaglia, Liu and Tupper rate unseen symbols."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from identity_effects.analysis.claims import Claim, evidence_table, verdict_table
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.families import Comparison, difference
from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.papers.dr_results import LEARNERS
from identity_effects.reporting.tables import Table

_PROBES = {"alphabet": "YY from YZ", "digits": "88 from 89"}


def verdicts(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    [results] = map(Results, inputs.values())
    return verdict_table(list(claims(results, Criteria(**criteria))), criteria["alpha"])


def evidence(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    [results] = map(Results, inputs.values())
    return evidence_table(list(claims(results, Criteria(**criteria))), criteria["alpha"])


def claims(results: Results, criteria: Criteria) -> Iterator[Claim]:
    """Two for each encoding and learner, each with a test per fusion."""
    task, margin = results.cells[0]["task"]["kind"], criteria.rating_margin
    groups: dict[str, dict[str, Any]] = {}
    for cell in results.cells:
        context = {name: cell["levels"][name] for name in results.swept if name != "fusion"}
        gaps = groups.setdefault(task.capitalize() + _aside(context), {})
        gaps[cell["learner"]["fusion"]] = results.measure("gap", **cell["levels"])
    for who, gaps in groups.items():
        name = "_".join(word.strip("(,)") for word in who.lower().split())
        plain = gaps.pop("none", None)
        yield Claim(
            f"dr_generalises_{name}",
            f"{who}: DR units tell {_PROBES.get(task, 'the held-out probes apart')}",
            "positive",
            "gap",
            [Comparison(LEARNERS[fusion], gap, margin) for fusion, gap in gaps.items()],
        )
        yield Claim(
            f"dr_widens_gap_{name}",
            f"{who}: DR units widen the plain network's gap",
            "positive",
            "gap gained",
            [
                Comparison(f"{LEARNERS[fusion]} − plain", difference(gap, plain), margin)
                for fusion, gap in gaps.items()
                if plain is not None
            ],
        )


def _aside(levels: Mapping[str, Any]) -> str:
    return f" ({describe(levels)})" if levels else ""
