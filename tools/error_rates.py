"""Simulates how often each verdict is wrong, and prints the table of docs/statistics.md.

`./run python tools/error_rates.py`
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.analysis import claims, readings, verdicts
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.intervals import Sample
from identity_effects.analysis.statements import Claim
from identity_effects.locations import PROJECT
from identity_effects.reporting.tables import as_markdown

CRITERIA = Criteria()
MARGIN, SMALLEST = CRITERIA.rating_margin, CRITERIA.smallest_rating_effect
TRIALS = (6, 10, 30, 45, 400)
_POPULATION = 4000
_SIZES = {"name": "", "margin": MARGIN, "alpha": CRITERIA.alpha}
_CLAIMS = {
    **{
        expects: Claim(expects=expects, smallest_effect=SMALLEST, **_SIZES)
        for expects in ("above", "near", "equals")
    },
    "gap above 0.1": Claim(expects="above", value=0.1, smallest_effect=0, **_SIZES),
    "accuracy above 0.9": Claim(
        measure="test_accuracy", expects="above", value=0.9, smallest_effect=0, **_SIZES
    ),
}
_PERFECT, _REVERSED, _NOTHING = (1, 1, 0, 0), (0, 0, 1, 1), (0, 0, 0, 0)
_FAINT = (0.12, 0.12, 0, 0)


def mixture(share: float, rare: tuple[float, ...], usual: tuple[float, ...]) -> np.ndarray:
    return np.where(np.arange(_POPULATION)[:, None] < round(share * _POPULATION), rare, usual)


def cases(rng: np.random.Generator) -> dict[str, list[np.ndarray]]:
    """The last four lie on a threshold or just past it, where a verdict errs most."""
    return {f"gap {effect}": populations(effect, rng) for effect in (0, 0.05, 0.15, 0.5)} | {
        "10% perfect, the rest at chance": [mixture(0.1, _PERFECT, _NOTHING)],
        "22% at chance, the rest perfect": [mixture(0.22, _NOTHING, _PERFECT)],
        "10% always wrong, the rest perfect": [mixture(0.1, _REVERSED, _PERFECT)],
        "20% at chance, the rest gap 0.12": [mixture(0.2, _NOTHING, _FAINT)],
    }


def populations(effect: float, rng: np.random.Generator) -> list[np.ndarray]:
    """Two kinds of (trials, 4) ratings near 0 or 1, of YY, ZZ, YZ and ZY, with this mean gap.

    In one, every rating falls either way by itself. In the other, a share of the trials learns the
    rule, and the rest rate every probe near 0.
    """
    blur = rng.beta(0.5, 25, (_POPULATION, 4))
    equal = np.array([True, True, False, False])
    step = effect / (1 - 2 * blur.mean())
    scattered = np.where(equal, 0.3 + step, 0.3) > rng.random(blur.shape)
    learns = np.arange(_POPULATION)[:, None] < step * _POPULATION
    found = [np.abs(high - blur) for high in (scattered, learns & equal)]
    # Each trial has a mirror image, so that no effect means a gap of exactly 0.
    return found if effect else [np.vstack([ratings, ratings[:, ::-1]]) for ratings in found]


def recorded() -> Iterator[np.ndarray]:
    """Each cell of the first paper's record, as a population."""
    ratings = pd.read_csv(PROJECT / "docs/reproduction/identity_ratings.csv", dtype={"probe": str})
    for _, cell in ratings.groupby(["experiment", "encoding", "depth"]):
        table = cell.pivot(index="trial", columns="probe", values="rating")
        probes = ["YY", "ZZ", "YZ", "ZY"] if "YY" in table else ["88", "99", "89", "98"]
        yield table[probes].to_numpy()


def error_rates(
    population: np.ndarray, trials: int, repeats: int, rng: np.random.Generator
) -> dict[tuple[str, str], float]:
    """For each question and verdict, the share of the samples in which it is given and untrue."""
    measures = _measures(population)
    is_true = _truths(*measures.mean(axis=1).round(9))
    for (question, verdict), by_trial in _truths(*measures).items():
        if name := _in_most_trials(question, verdict):
            is_true[question, name] = np.mean(by_trial) > 0.5
    large = _measures(populations(0.5, rng)[0])[0]
    given: Counter[tuple[str, str]] = Counter()
    for picks in rng.integers(len(population), size=(repeats, 2, trials)):
        others = {"two like cells": measures[0, picks[1]]}
        others["beside a large gap"] = rng.choice(large, trials)
        given.update(_verdicts(measures[:, picks[0]], others))
    return {name: 0 if true else given[name] / repeats for name, true in is_true.items()}


def _truths(gap: np.ndarray, accuracy: np.ndarray, auc: np.ndarray) -> dict[tuple[str, str], Any]:
    """What each verdict says, of the means or of each trial."""
    return {
        ("above", verdicts.SUPPORTED): gap > SMALLEST,
        ("above", verdicts.CONTRADICTED): gap <= 0,
        ("above", verdicts.SMALL): abs(gap) < MARGIN,
        ("near", verdicts.SUPPORTED): abs(gap) < MARGIN,
        ("near", verdicts.CONTRADICTED): abs(gap) > MARGIN,
        ("equals", verdicts.SUPPORTED): abs(gap) < MARGIN,
        ("equals", verdicts.CONTRADICTED): abs(gap) > SMALLEST,
        ("equals", verdicts.SMALL): abs(gap) < MARGIN,
        ("gap above 0.1", verdicts.SUPPORTED): gap > 0.1,
        ("gap above 0.1", verdicts.CONTRADICTED): gap < 0.1,
        ("accuracy above 0.9", verdicts.SUPPORTED): accuracy > 0.9,
        ("accuracy above 0.9", verdicts.CONTRADICTED): accuracy < 0.9,
        ("two like cells", verdicts.MIXED): False,
        ("beside a large gap", verdicts.MIXED): gap <= 0,
        ("beside a large gap", verdicts.SUPPORTED): gap > SMALLEST,
        ("reading", readings.GENERALISES): accuracy > CRITERIA.generalises_from,
        ("reading", readings.PARTLY): (gap > MARGIN) | (accuracy > 0.5 + CRITERIA.accuracy_margin),
        ("reading", readings.WRONG_THRESHOLD): (auc > 0.75) & (accuracy < 0.75),
        ("reading", readings.DOES_NOT): abs(gap) < MARGIN,
        ("reading", readings.PREFERS_ILL_FORMED): (gap < -MARGIN) | (auc < 0.25),
    }


def _in_most_trials(question: str, verdict: str) -> str | None:
    if question == "reading":
        return verdict + readings.IN_MOST_TRIALS
    weaker = {
        verdicts.SUPPORTED: verdicts.HOLDS_IN_MOST,
        verdicts.CONTRADICTED: verdicts.FAILS_IN_MOST,
    }
    return weaker.get(verdict)


def _measures(ratings: np.ndarray) -> np.ndarray:
    """(3, trials): the gap, the accuracy and the AUC."""
    good, bad = ratings[:, :2], ratings[:, 2:]
    accuracy = np.hstack([good > 0.5, bad <= 0.5]).mean(axis=1)
    auc = (1 + np.sign(good[:, :, None] - bad[:, None, :])).mean(axis=(1, 2)) / 2
    return np.array([(good - bad).mean(axis=1), accuracy, auc])


def _verdicts(measures: np.ndarray, others: Mapping[str, np.ndarray]) -> Iterator[tuple[str, str]]:
    gap, accuracy, auc = (Sample.of(values, 1, CRITERIA.alpha) for values in measures)
    yield "reading", readings.reading_of(gap, accuracy, auc, CRITERIA)[0]
    for question, claim in _CLAIMS.items():
        values = measures[1 if claim.measure == "test_accuracy" else 0] - claim.value
        yield question, claims.verdicts(claim, [Sample.of(values, 1, claim.alpha)], [False])[0]
    for name, other_gaps in others.items():
        pair = [Sample.of(gaps, 2, CRITERIA.alpha) for gaps in (measures[0], other_gaps)]
        yield name, claims.verdicts(_CLAIMS["above"], pair, [False, False])[0]


def worst_rates(kinds: list[np.ndarray], repeats: int, rng: np.random.Generator) -> pd.Series:
    """By column of the table: the highest over its verdicts, these populations and `TRIALS`."""
    rates = pd.concat(
        pd.Series(error_rates(population, trials, repeats, rng))
        for population, trials in itertools.product(kinds, TRIALS)
    )
    return rates.groupby([_column(*name) for name in rates.index], sort=False).max()


def _column(question: str, verdict: str) -> str:
    if verdict.endswith(readings.IN_MOST_TRIALS):
        return readings.IN_MOST_TRIALS.strip()
    return "a reading" if question == "reading" else verdict


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    rows = {name: worst_rates(kinds, 1000, rng) for name, kinds in cases(rng).items()}
    table = (100 * pd.DataFrame(rows).T).map("{:.1f}".format)
    print(as_markdown(table.rename_axis("population").reset_index()))
    cells = list(recorded())
    by_cell = [pd.Series(error_rates(cell, 40, 200, rng)).max() for cell in cells]
    print(f"The worst verdict in the record's {len(cells)} cells, at 40 trials: {max(by_cell):.1%}")
    reversals = error_rates(mixture(0.1, _REVERSED, _FAINT), 10, 1000, rng)
    print(f"A direction, with rare reversals, at 10: {reversals['above', verdicts.SUPPORTED]:.1%}")
