"""Drives each claim of each paper's file to every verdict that it can have."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.evidence import Evidence
from identity_effects.analysis.verdicts import FAILS_IN_MOST, HOLDS_IN_MOST, NOT_REPRODUCED
from identity_effects.config.loading import load_config
from identity_effects.config.papers import FOLDER

PAPERS = sorted(path.stem for path in FOLDER.glob("*.yaml"))


@cache
def config_of(paper):
    return load_config(values={"papers": [paper]})


class Stored:
    """Stands in for `Results`, with values for a claim's measure and 1 for the others."""

    def __init__(self, experiment, claim):
        self.measures = (claim.measure, "gap")
        self.trials, self.cells = 400, [{} for _ in experiment.cells]
        self.cell_levels = [{"index": index} for index in range(len(self.cells))]
        self.values = np.full((len(self.cells), self.trials), claim.value)

    def has(self, measure):
        return True

    def by_cell(self, measure):
        return self.values if measure in self.measures else np.ones_like(self.values)

    def rating(self, probe, index):
        return pd.Series(self.values[index] * (probe == "X'X'"))


def verdict(config, claim, effects, scatter=1e-4):
    stored = {
        experiment: Stored(config.experiments[experiment], claim)
        for experiment in claim.experiments
    }
    for contrast, effect in zip(claim.contrasts, effects, strict=True):
        for number, unit in enumerate(contrast.units or [contrast]):
            signs = [(-1) ** number] if claim.unit else [1, -1]
            for name, index in unit.cells:
                stored[name].values[index] += effect + scatter * np.resize(
                    signs, stored[name].trials
                )
    return Evidence(stored, Criteria()).weigh([claim])[0]["verdict"].item()


@pytest.mark.parametrize("paper", PAPERS)
def test_each_claim_reaches_each_of_its_verdicts(paper):
    config = config_of(paper)
    for claim in (claim for table in config.studies[0].claims.values() for claim in table):
        assert claim.contrasts and not claim.not_run, f"{claim.name} lacks cells"
        assert claim.place or claim.ours, claim.name
        if ":" in claim.measure and not claim.measure.startswith("papers.identity"):
            claim = claim.model_copy(update={"measure": "gap"})  # its paper's tests cover it
        holds, fails = {"above": (0.3, -0.3), "below": (-0.3, 0.3)}.get(claim.expects, (0, 0.3))
        count = len(claim.contrasts)
        cases = {
            "supported": ([holds] * count,),
            NOT_REPRODUCED if claim.assumed else "contradicted": ([fails] * count,),
            "inconclusive": ([0] * count, 50),
        }
        if count > 1:
            cases["mixed"] = ([fails] + [holds] * (count - 1),)
        if claim.expects != "near" and claim.smallest_effect:
            cases["at most small"] = ([np.sign(holds or 1) * claim.smallest_effect / 2] * count,)
        if claim.unit:  # so few CNNs cannot show a size of the mean
            cases.pop("at most small", None)
            if claim.expects == "near" or claim.value:
                cases[HOLDS_IN_MOST] = cases.pop("supported")
            if claim.expects == "near":
                cases[FAILS_IN_MOST] = cases.pop("contradicted")
        found = [verdict(config, claim, *case) for case in cases.values()]
        assert found == list(cases), claim.name


@pytest.mark.parametrize("paper", PAPERS)
def test_at_full_scale_no_claim_has_too_few_trials(paper):
    config = config_of(paper)
    for claim in (claim for table in config.studies[0].claims.values() for claim in table):
        trials = min(config.experiments[name].trials for name in claim.experiments)
        if claim.unit:
            trials = min(len(contrast.units) for contrast in claim.contrasts)
        assert len(claim.contrasts) * 2 / 2**trials <= claim.alpha, claim.name
