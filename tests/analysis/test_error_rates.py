"""A small run of the simulation behind docs/statistics.md."""

import runpy

import numpy as np
import pytest

from project import ROOT

TOOL = runpy.run_path(str(ROOT / "tools/error_rates.py"))
REPEATS = 200


@pytest.mark.parametrize("effect", TOOL["EFFECTS"].values())
def test_no_verdict_is_wrong_beyond_its_level_or_more_often_with_more_trials(effect):
    rng = np.random.default_rng(0)
    rates = TOOL["simulate"]({"": TOOL["populations"](effect, rng)}, REPEATS, rng)
    assert rates.max(axis=None) <= 0.05
    growth = rates.groupby("population").diff().max(axis=None)
    assert growth <= 3 * (0.02 / REPEATS) ** 0.5  # what chance does to a rate of 1%


def test_the_simulation_sees_the_one_known_way_to_be_wrong():
    rng = np.random.default_rng(0)
    _, rare_learners = TOOL["populations"](TOOL["PAST_THE_MARGIN"], rng)
    rates = TOOL["error_rates"](rare_learners, 10, REPEATS, rng)
    assert rates["reading: does not generalise"] == pytest.approx(0.85**10, abs=0.08)


def test_the_simulation_sees_that_mixed_does_not_show_a_failure():
    rng = np.random.default_rng(0)
    _, rare_learners = TOOL["populations"](TOOL["EFFECTS"]["small"], rng)
    few, many = (TOOL["mixed_beside_a_large_gap"](rare_learners, n, 100, rng) for n in (10, 400))
    assert few > max(0.05, many)
