import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from identity_effects.analysis.claims import judge, verdicts
from identity_effects.analysis.criteria import Criteria, too_few_trials
from identity_effects.analysis.families import Comparison, judge_family
from identity_effects.analysis.intervals import Interval, Sample
from identity_effects.analysis.statements import Claim, Contrast

NOISE = np.linspace(-1, 1, 20)
NEAR = Claim(name="c", expects="near", margin=0.1, smallest_effect=0.02, alpha=0.05)
MANY = np.tile(NOISE, 3)


def judged(expects, *differences, unfitted=(), **claim):
    contrasts = [Contrast(cell="c", cells=[]) for _ in differences]
    criteria = {"margin": 0.1, "smallest_effect": 0.02, "alpha": 0.05}
    stated = Claim(name="c", expects=expects, contrasts=contrasts, **criteria | claim)
    return judge(stated, differences, unfitted)


@pytest.mark.parametrize(
    ("expects", "centre", "spread", "verdict"),
    [
        ("above", 0.5, 0.1, "supported"),
        ("above", 0.05, 0.01, "supported"),
        ("above", -0.05, 0.01, "contradicted"),
        ("above", 0.002, 0.001, "at most small"),
        ("above", 0, 0, "at most small"),
        ("above", 0, 1, "inconclusive"),
        ("below", -0.5, 0.1, "supported"),
        ("below", 0.5, 0.1, "contradicted"),
        ("near", 0.05, 0.01, "supported"),
        ("near", 0.5, 0.1, "contradicted"),
        ("near", 0.1, 0.05, "inconclusive"),
        ("equals", 0, 0, "supported"),
        ("equals", 0.01, 0.01, "at most small"),
        ("equals", 0.05, 0.01, "contradicted"),
        # A large p is no evidence of equivalence.
        ("equals", 0, 1, "inconclusive"),
    ],
)
def test_a_verdict_needs_evidence(expects, centre, spread, verdict):
    assert judged(expects, centre + spread * MANY).verdict == verdict


def test_a_claim_needs_all_its_tests_and_is_mixed_where_they_disagree():
    holds, fails, open_ = 0.5 + 0.1 * NOISE, -0.5 + 0.1 * NOISE, 2 * NOISE
    families = {
        "supported": [[holds, holds]],
        "inconclusive": [[holds, open_], [holds, 0.5 * NOISE], [holds, 0 * NOISE]],
        "not run": [[]],
        "mixed": [[holds, open_, fails]],
        "contradicted": [[open_, fails]],
    }
    for verdict, examples in families.items():
        assert {judged("above", *family).verdict for family in examples} == {verdict}


def test_support_needs_no_correction_and_contradiction_does():
    effect = 0.3 + NOISE
    assert stats.ttest_1samp(effect, 0).pvalue == pytest.approx(0.044, abs=0.001)
    assert judged("above", *[effect + 0.02] * 10).verdict == "supported"
    assert judged("below", effect).verdict == "contradicted"
    assert judged("below", effect, effect).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("expects", "claim", "distance"),
    [
        ("near", {}, 0.1),
        ("equals", {"margin": 0.05}, 0.05),
        ("near", {"measure": "test_accuracy", "value": 0.5}, 0.2),
        ("near", {"measure": "test_accuracy", "value": 1}, 0.1),
    ],
)
def test_no_effect_needs_trials_enough_to_meet_a_share_that_would_undo_it(expects, claim, distance):
    needed = next(n for n in range(999) if stats.binom.pmf(0, n, distance) < 0.05)
    assert judged(expects, np.zeros(needed), **claim).verdict == "supported"
    too_few = judged(expects, np.zeros(needed - 1), **claim)
    assert too_few.verdict == "holds in most trials"
    assert needed <= too_few.trials_needed < 1.4 * needed


@pytest.mark.parametrize(
    ("expects", "value", "difference", "few", "enough"),
    [
        ("below", 0.1, -0.1, "holds in most trials", "supported"),
        ("above", 0.9, 0.1, "holds in most trials", "supported"),
        ("above", 0.1, -0.1, "fails in most trials", "contradicted"),
        ("below", 0.9, 0.1, "fails in most trials", "contradicted"),
    ],
)
def test_a_threshold_needs_as_many_on_either_side(expects, value, difference, few, enough):
    claim = {"value": value, "smallest_effect": 0, "measure": "test_accuracy"}
    found = [judged(expects, np.full(n, difference), **claim) for n in (5, 6, 28, 29)]
    assert [each.verdict for each in found] == ["inconclusive", few, few, enough]
    assert {each.trials_needed for each in found[:3]} == {30}


def test_a_contradictions_allowance_is_corrected_and_a_direction_needs_none():
    claim = {"value": 0.1, "smallest_effect": 0}
    needed = next(n for n in range(99) if 0.9**n < 0.05 / 3)
    found = [judged("above", *[np.full(n, -0.1)] * 3, **claim) for n in (needed - 1, needed)]
    assert [each.verdict for each in found] == ["fails in most trials", "contradicted"]
    assert judged("above", np.full(6, 0.1)).verdict == "supported"


@pytest.mark.parametrize("above", [14, 15])
def test_in_most_trials_is_the_sign_test(above):
    differences = np.where(np.arange(20) < above, 0.05, -0.001)
    verdict = judged("above", differences, value=0.9, smallest_effect=0).verdict
    assert (verdict == "holds in most trials") == (stats.binomtest(above, 20).pvalue <= 0.05)


@pytest.mark.parametrize("learn", [0, 1, 2, 5])
def test_the_allowance_is_clopper_and_pearsons_when_trials_learn_all_or_nothing(learn):
    exact = stats.binomtest(learn, 45, alternative="less").proportion_ci().high
    sample = Sample.of(np.arange(45) < learn, 1, 0.05)
    expected = max(exact, sample.interval().high)
    assert sample.allowing_for_unmet(Interval(0, 1)).high == pytest.approx(expected)


def test_the_exact_error_of_no_effect_when_trials_learn_all_or_nothing():
    def wrong(n):
        samples = (Sample.of(np.arange(n) < k, 1, 0.05) for k in range(12))
        given = [verdicts(NEAR, [sample], [False])[0] == "supported" for sample in samples]
        return stats.binom.pmf(np.flatnonzero(given), n, 0.1).sum()

    assert 0.04 < max(map(wrong, range(6, 120))) <= 0.05


def test_what_was_not_run_or_did_not_fit_supports_nothing():
    holds = 0.5 + 0.1 * NOISE
    assert judged("above", holds, not_run=["ESBN"]).verdict == "inconclusive"
    assert judged("above", -holds, not_run=["ESBN"]).verdict == "contradicted"
    unfitted = judged("above", holds, holds, unfitted={1})
    assert unfitted.verdict == "inconclusive" and np.isnan(unfitted.trials_needed)
    assert [test["verdict"] for test in unfitted.tests] == ["supported", "did not fit"]


def test_the_interval_is_students_for_a_symmetric_sample():
    values = 0.3 + NOISE
    expected = stats.ttest_1samp(values, 0).confidence_interval(1 - 0.05 / 4)
    assert Sample.of(values, 4, 0.05).interval() == pytest.approx(tuple(expected))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-1, 1), min_size=6, max_size=30))
def test_the_interval_holds_students_and_mirrors_with_its_sample(values):
    low, high = Sample.of(values, 1, 0.05).interval()
    reach = stats.t.isf(0.025, len(values) - 1) * stats.sem(values)
    assert low <= np.mean(values) - reach and high >= np.mean(values) + reach
    assert Sample.of(np.negative(values), 1, 0.05).interval() == pytest.approx((-high, -low))


def test_the_trials_said_to_settle_a_claim_mostly_do():
    first = judged("above", 0.12 + 0.4 * NOISE / NOISE.std(ddof=1))
    assert (first.verdict, first.trials_needed) == ("inconclusive", 150)
    samples = np.random.default_rng(0).normal(0.12, 0.4, (400, 150))
    assert 0.8 < np.mean([Sample.of(x, 1, 0.05).interval().low > 0.02 for x in samples]) < 0.95


@pytest.mark.parametrize(("n", "size", "warns"), [(5, 1, 1), (6, 1, 0), (10, 25, 0), (10, 26, 1)])
def test_the_warning_comes_exactly_when_the_best_case_is_not_significant(n, size, warns):
    test = judge_family([Comparison("c", np.arange(100.0, 100 + n), 0.1)] * size, 0.05)[0]
    assert ("cannot reach" in test["warning"]) == warns
    assert test["different"] == (test["mean_low"] > 0) != warns
    assert bool(too_few_trials(range(size), n, Criteria())) == warns


def test_too_few_trials_are_told_how_many_can():
    assert too_few_trials(range(15), 8, Criteria()).startswith(
        "8 trials cannot reach significance among 15 cells, and 10 can."
    )


def test_a_minority_of_far_off_trials_is_no_equivalence():
    gaps = np.r_[np.ones(3), np.linspace(-0.01, 0.01, 37)]
    [row] = judge_family([Comparison("c", gaps, 0.1)], 0.05)
    assert row["p_equivalence"] < 0.05
    assert not row["equivalent"]


@pytest.mark.parametrize(
    ("measure", "least"),
    [
        ("test_accuracy", 0),
        ("dead_units", 0),
        ("a:b_rating", 0),
        ("a:b_share", 0),
        ("a:b", -1),
        ("gain_over_majority", -1),
    ],
)
def test_unmet_trials_are_allowed_only_values_that_the_measure_can_take(measure, least):
    [test] = judged("above", np.full(20, 1 - 0.8), measure=measure, value=0.8).tests
    met = 0.05 ** (1 / 20)
    assert 0.8 + test["alone_low"] == pytest.approx(met + (1 - met) * least)


@pytest.mark.parametrize(
    ("measure", "top", "is_cut"),
    [("test_accuracy", 1, True), ("test_loss", 1, False), ("a:percent", 100, False)],
)
def test_an_interval_ends_where_its_measure_does(measure, top, is_cut):
    values = top * np.r_[np.ones(9), 0.5]
    [test] = judged("above", values - 0.8, measure=measure, value=0.8).tests
    students = stats.ttest_1samp(values, 0).confidence_interval().high
    for end in ("alone_high", "mean_high"):
        assert 0.8 + test[end] == pytest.approx(top if is_cut else students) and students > top
