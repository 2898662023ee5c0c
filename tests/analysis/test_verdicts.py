import numpy as np
import pandas as pd
import pytest

from identity_effects.analysis.claims import Claim, judge, verdict_table
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.families import Comparison, judge_family
from identity_effects.analysis.sweeps import run_tests, summary_table
from identity_effects.papers.identity_claims import verdicts
from identity_effects.papers.published_ratings import agreement, published
from identity_effects.reporting.findings import findings
from synthetic import write_experiment

NOISE = np.linspace(-1, 1, 20)


def comparison(centre, spread):
    return Comparison("c", pd.Series(centre + spread * NOISE), margin=0.1)


@pytest.mark.parametrize(
    ("expects", "centre", "spread", "verdict"),
    [
        ("positive", 0.5, 0.1, "supported"),
        ("positive", -0.5, 0.1, "contradicted"),
        ("positive", 0, 0.01, "contradicted"),
        ("positive", 0, 1, "inconclusive"),
        ("different", -0.5, 0.1, "supported"),
        ("equivalent", 0, 0.01, "supported"),
        ("equivalent", 0, 0, "supported"),
        ("equivalent", 0.5, 0.1, "contradicted"),
        # A large p is no evidence of equivalence.
        ("equivalent", 0, 1, "inconclusive"),
    ],
)
def test_a_verdict_needs_evidence(expects, centre, spread, verdict):
    claim = Claim("c", "s", expects, "m", [comparison(centre, spread)])
    assert list(judge(claim, 0.05)["verdict"]) == [verdict]


def test_a_claim_needs_all_its_tests_and_falls_with_one():
    holds, fails, open_ = comparison(0.5, 0.1), comparison(-0.5, 0.1), comparison(0, 1)
    families = [[holds, holds], [holds, open_], [holds, open_, fails], []]
    claims = [Claim("c", "s", "positive", "m", own) for own in families]
    assert list(verdict_table(claims, 0.05).data["verdict"]) == [
        *("supported", "inconclusive", "contradicted", "inconclusive")
    ]


@pytest.mark.parametrize(("n", "size", "warns"), [(5, 1, 1), (6, 1, 0), (10, 25, 0), (10, 26, 1)])
def test_the_warning_comes_exactly_when_the_best_case_is_not_significant(n, size, warns):
    best = Comparison("c", pd.Series(np.arange(1.0, n + 1)), 0.1)
    tests = judge_family([best] * size, 0.05)
    assert tests["warning"].str.contains("cannot reach").all() == warns
    assert tests["different"].any() != warns


def test_levels_are_compared_by_trial_and_a_diverged_trial_is_reported(tmp_path):
    def gap(levels, trial):
        if trial == 3 and levels["depth"] == 2:
            return np.nan
        # The trials differ far more than the levels do, so only a paired test can tell.
        return 0.8 * NOISE[trial] + 0.01 * levels["depth"]

    results = write_experiment(tmp_path / "e", {"depth": [1, 2]}, gap)
    tests = run_tests(results, Criteria())
    [row] = tests[tests["family"] == "gap by depth"].to_dict("records")
    assert (row["comparison"], row["n"], row["diverged"]) == ("2 − 1", 19, 1)
    assert row["p"] == pytest.approx(2 / 2**19)
    assert row["mean"] == pytest.approx(0.01)
    assert list(summary_table(results).data["diverged"]) == [0, 1]
    assert "1 trials diverged" in findings(results, tests, "")
    assert results.ratings["rating"].isna().sum() == 2


@pytest.mark.parametrize("generalises", ["distributed", "haar"])
def test_the_papers_claims_follow_the_data(tmp_path, generalises):
    folder = tmp_path / "alphabet_lstm"
    write_experiment(
        folder,
        {"encoding": ["one-hot", "haar", "distributed"], "depth": [1, 2, 3]},
        gap=lambda levels, trial: 0.5 * (levels["encoding"] == generalises) + 0.02 * NOISE[trial],
        loss=lambda levels: levels["depth"] - 0.5 * (levels["encoding"] == generalises),
    )
    table = verdicts({"alphabet_lstm": folder}, Criteria().model_dump()).data
    verdict = table.set_index("claim")["verdict"]
    expected = "supported" if generalises == "distributed" else "contradicted"
    assert verdict["orthogonal_codes_fail_lstm"] == expected
    assert verdict["distributed_codes_generalise_lstm"] == expected
    assert verdict["distributed_codes_lower_loss_lstm"] == expected
    assert verdict["depth_hurts_lstm"] == "supported"
    assert verdict["new_images_handled_lstm"] == "inconclusive"


@pytest.mark.parametrize(("offset", "agrees"), [(0.0844, True), (0.0846, False), (-0.0846, False)])
def test_agreement_is_three_standard_errors_plus_slack(offset, agrees):
    assert len(published()) == 384
    # Published: 0.809 ± 0.136, so with an SD of 0 here the tolerance is 0.0845.
    bar = {"experiment": "alphabet_feedforward", "encoding": "distributed", "depth": 1}
    ours = pd.DataFrame([bar | {"probe": "YY", "rating": 0.809 + offset}] * 40)
    assert list(agreement(ours)["agrees"]) == [agrees]


def test_a_minority_of_far_off_trials_is_no_equivalence():
    gaps = pd.Series(np.r_[np.ones(7), np.linspace(-0.01, 0.01, 33)])
    [row] = judge_family([Comparison("c", gaps, 0.1)], 0.05).to_dict("records")
    assert row["p_equivalence"] < 0.05
    assert not row["equivalent"]


def test_a_level_that_always_diverges_does_not_hide_another_settings_effect(tmp_path):
    def gap(levels, trial):
        return np.nan if levels["rate"] == 100 else 0.5 * (levels["fusion"] == "mid") + trial / 99

    results = write_experiment(
        tmp_path / "e", {"fusion": ["none", "mid"], "rate": [0.1, 100.0]}, gap
    )
    text = findings(results, run_tests(results, Criteria()), "")
    assert "gap by fusion over all cells: mid − none = 0.50" in text
    assert "40 trials diverged" in text
    assert "Raise `trials`" not in text
