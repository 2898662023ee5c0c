"""A small run of the simulation behind docs/statistics.md."""

import runpy

import numpy as np
import pytest

from identity_effects.analysis.intervals import Sample
from project import ROOT

TOOL = runpy.run_path(str(ROOT / "tools/error_rates.py"))
CASES = TOOL["cases"](np.random.default_rng(0))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("trials", [10, 45])
def test_no_verdict_is_wrong_beyond_its_level(case, trials):
    rng = np.random.default_rng(0)
    for population in CASES[case]:
        assert max(TOOL["error_rates"](population, trials, 100, rng).values()) <= 0.05


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ("10% perfect, the rest at chance", ("reading", "does not generalise")),
        ("10% perfect, the rest at chance", ("gap above 0.1", "contradicted")),
        ("10% always wrong, the rest perfect", ("reading", "generalises")),
        ("10% always wrong, the rest perfect", ("accuracy above 0.9", "supported")),
    ],
)
def test_the_simulation_sees_what_ignoring_unmet_trials_would_do(monkeypatch, case, verdict):
    monkeypatch.setattr(Sample, "allowing_for_unmet", lambda sample, *_: sample.interval())
    rates = TOOL["error_rates"](*CASES[case], 10, 300, np.random.default_rng(0))
    assert rates[verdict] == pytest.approx(0.9**10, abs=0.08)
