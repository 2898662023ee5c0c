"""How likely more trials are to settle the first paper's inconclusive claims, from their ratings.

`./run python tools/replication_power.py`
"""

from argparse import ArgumentParser, FileType

import numpy as np
import pandas as pd

from identity_effects.analysis.claims import judge, verdicts
from identity_effects.analysis.intervals import Sample
from identity_effects.analysis.statements import Claim
from identity_effects.analysis.verdicts import UNSETTLED
from identity_effects.config.loading import Config, load_config
from identity_effects.locations import PROJECT
from identity_effects.reporting.tables import as_markdown

TRIALS = (100, 200, 300, 640, 1000, 1500)
REPEATS = 500
_WELL_FORMED = ["AA", "YY", "ZZ", "XX", "X'X'", "88", "99"]
_OUTSIDE_THE_LOSS = ["88'", "99'"]


def measured(ratings: pd.DataFrame, measure: str) -> np.ndarray:
    """By trial, from one cell's ratings."""
    table = ratings.pivot(index="trial", columns="probe", values="rating")
    if measure == "gap":
        return ((table["88"] + table["99"] - table["89"] - table["98"]) / 2).to_numpy()
    table = table.drop(columns=_OUTSIDE_THE_LOSS, errors="ignore")
    right = np.where(table.columns.isin(_WELL_FORMED), table, 1 - table)
    return -np.log(right.clip(1e-7, 1 - 1e-7)).mean(axis=1)


def differences(claim: Claim, config: Config, ratings: pd.DataFrame) -> np.ndarray:
    """(tests, trials)"""
    cells = ratings.groupby(["experiment", "encoding", "depth"])

    def of(name: str, index: int) -> np.ndarray:
        levels = config.experiments[name].cells[index].levels
        return measured(cells.get_group((name, levels["encoding"], levels["depth"])), claim.measure)

    return np.array([of(*test.cells[0]) - of(*test.against[0]) for test in claim.contrasts])


def power(claim: Claim, found: np.ndarray, trials: int, rng: np.random.Generator) -> float:
    """The share of resamples of whole trials that get any verdict but inconclusive."""
    tests, settled = len(found), 0
    for picks in rng.integers(found.shape[1], size=(REPEATS, trials)):
        samples = [Sample.of(values, tests, claim.alpha) for values in found[:, picks]]
        settled += verdicts(claim, samples, [False] * tests)[0] not in UNSETTLED
    return settled / REPEATS


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "ratings",
        nargs="?",
        type=FileType(encoding="utf-8"),
        default=str(PROJECT / "docs/reproduction/identity_ratings.csv"),
        help="a record's file of ratings, or - for standard input (default: the published one)",
    )
    ratings = pd.read_csv(parser.parse_args().ratings, dtype={"probe": str})
    config, rng = load_config(values={"papers": ["identity"]}), np.random.default_rng(0)
    rows = []
    for claim in config.studies[0].claims["identity"]:
        if not claim.name.startswith(("depth_hurts", "undertrained_cnn", "deja_vu_harder_under")):
            continue
        found = differences(claim, config, ratings)
        if (judged := judge(claim, list(found))).verdict in UNSETTLED:
            powers = {str(n): f"{power(claim, found, n, rng):.0%}" for n in TRIALS}
            rows.append({"claim": claim.name, "needed": f"{judged.trials_needed:g}"} | powers)
    print(as_markdown(pd.DataFrame(rows)))


if __name__ == "__main__":
    main()
