import itertools
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from identity_effects.analysis import wilcoxon
from identity_effects.analysis.wilcoxon import equivalence, signed_rank, smallest_p, summarise

ALTERNATIVES = ("two-sided", "greater", "less")
quick = settings(derandomize=True, deadline=None, max_examples=60)
tied_counts = st.lists(st.integers(-4, 4), min_size=1, max_size=10).map(np.array)


def enumerated(differences, alternative):
    """The share of all sign patterns that are at least as extreme as the one seen."""
    ranks = stats.rankdata(np.abs(differences)) * (differences != 0)
    seen = ranks @ np.sign(differences)
    possible = np.array(list(itertools.product((-1, 1), repeat=len(ranks)))) @ ranks
    extreme = {
        "two-sided": np.abs(possible) >= abs(seen),
        "greater": possible >= seen,
        "less": possible <= seen,
    }
    return extreme[alternative].mean()


@quick
@given(tied_counts)
def test_matches_enumeration_with_ties_and_zeros(counts):
    for alternative in ALTERNATIVES:
        assert signed_rank(counts, alternative) == enumerated(counts, alternative)


@quick
@given(tied_counts)
def test_rounding_noise_breaks_no_tie_and_no_zero(counts):
    base = np.arange(len(counts)) * 211 + 300
    noisy = (base / 2500 + counts / 2500 + 0.1) - (base + 250) / 2500
    assert signed_rank(noisy) == enumerated(counts, "two-sided")


def test_tiny_values_keep_their_sign_and_rank():
    values = np.array([2e-20, -1e-20, 3e-20, 4e-17, 5e-300, 0.5, -0.25, 0.75])
    assert signed_rank(values) == enumerated(values, "two-sided")


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_matches_scipy_without_ties(alternative):
    values = np.random.default_rng(0).normal(0.3, 1, 40)
    expected = stats.wilcoxon(values, alternative=alternative, method="exact").pvalue
    assert signed_rank(values, alternative) == pytest.approx(expected, rel=1e-9)


def test_equal_sizes_give_the_sign_test():
    values = np.r_[np.ones(1060), -np.ones(940), np.zeros(50)]
    assert signed_rank(values) == pytest.approx(stats.binomtest(1060, 2000).pvalue, rel=1e-9)


def test_large_samples_get_the_tie_corrected_approximation():
    values = np.random.default_rng(1).normal(0.1, 2, 1500).round()
    expected = stats.wilcoxon(values, zero_method="pratt", method="asymptotic").pvalue
    assert signed_rank(values) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("n", [1, 5, 14, 40, 300])
def test_extremes(n):
    values = np.arange(1, n + 1)
    assert signed_rank(values, "greater") == smallest_p(n, "greater") == 2.0**-n
    assert signed_rank(values) == smallest_p(n, "two-sided") == 2.0 ** (1 - n)
    assert [signed_rank(np.zeros(n), side) for side in ALTERNATIVES] == [1, 1, 1]


def test_p_is_never_zero():
    assert 0 < signed_rank(np.arange(1, 5000), "greater") < 1e-300


@pytest.mark.parametrize("values", [[1.0, np.nan], [np.inf], [], [[1.0]]])
@pytest.mark.parametrize("function", [signed_rank, summarise, lambda x: equivalence(x, 1)])
def test_refuses_unusable_differences(function, values):
    with pytest.raises(ValueError, match="differences"):
        function(values)


def test_refuses_unusable_options():
    with pytest.raises(ValueError, match="alternative"):
        signed_rank([0.0], "larger")
    with pytest.raises(ValueError, match="level"):
        summarise([1.0], 95)
    with pytest.raises(ValueError, match="margin"):
        equivalence([1.0], 0)


def test_summary_worked_by_hand():
    effect = summarise([-1, 0, 2, 7])  # averages: -1 -0.5 0 0.5 1 2 3 3.5 4.5 7
    assert (effect.n, effect.mean, effect.estimate) == (4, 2, 1.5)
    assert (effect.low, effect.high) == (-math.inf, math.inf)
    assert effect.rank_biserial == (3 + 4 - 2) / 10


@quick
@given(tied_counts)
def test_interval_spans_the_shifts_that_enumeration_accepts(counts):
    effect = summarise(counts / 10, level=0.9)
    for shift in np.arange(-4.25, 4.5, 0.5):
        accepted = enumerated(counts - shift, "two-sided") > 0.1
        assert accepted == (effect.low < shift / 10 < effect.high)


def test_interval_has_its_exact_coverage():
    sizes = np.random.default_rng(2).exponential(size=9)
    effects = [summarise(3 + sizes * signs) for signs in itertools.product((-1, 1), repeat=9)]
    # Ten of the 512 sign patterns have a rank sum of at most 5, in each tail.
    assert sum(effect.low <= 3 <= effect.high for effect in effects) == 512 - 2 * 10


@quick
@given(tied_counts)
def test_equivalence_is_the_larger_of_two_one_sided_tests(counts):
    expected = max(enumerated(counts + 3, "greater"), enumerated(counts - 3, "less"))
    assert equivalence(counts * 0.1, margin=0.3) == expected


@pytest.mark.parametrize("digits", [1, 12])
def test_many_trials_get_the_same_estimates_by_halving(monkeypatch, digits):
    values = np.random.default_rng(0).normal(0.2, 1, 60).round(digits)
    listed = wilcoxon.summarise(values)
    monkeypatch.setattr(wilcoxon, "_LISTED_PAIRS", 0)
    assert vars(wilcoxon.summarise(values)) == pytest.approx(vars(listed), abs=1e-8)


def test_the_most_trials_that_a_study_may_have_need_little_memory():
    values = np.random.default_rng(0).normal(0.2, 1, 10_000)
    tracemalloc.start()
    effect = wilcoxon.summarise(values)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert effect.low < 0.2 < effect.high < effect.low + 0.05
    assert peak < 10e6
