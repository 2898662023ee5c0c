import numpy as np
import pytest
from scipy import stats

from identity_effects.reporting.plots import accuracy, losses, ratings, style
from identity_effects.reporting.plots.look import Look
from synthetic import write_experiment

NOISE = np.linspace(-0.1, 0.1, 20)


@pytest.fixture
def results(tmp_path):
    def gap(levels, trial):
        return levels["train_symbols"] / 20 + NOISE[trial]

    return write_experiment(tmp_path / "e", {"train_symbols": [10, 3, 5]}, gap)


def test_accuracy_stands_at_the_real_numbers_of_symbols_with_the_interval_of_its_mean(results):
    ax = accuracy.plot(results, "").axes[1]
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [[3, 0.575], [5, 0.625], [10, 0.75]])
    interval = stats.ttest_1samp(0.575 + NOISE / 2, 0).confidence_interval()
    np.testing.assert_allclose(ax.collections[0].get_segments()[0][:, 1], interval)
    assert ax.get_xlabel() == "training symbols"


def test_chance_is_the_majority_rate(results):
    results.measures["train_majority"] = 2 / 3
    np.testing.assert_allclose(accuracy.plot(results, "").axes[0].lines[-1].get_ydata(), 2 / 3)


def test_probes_go_by_the_users_symbols_and_labels(results):
    results.cells[0]["data"] = {"probe_words": {"YY": ["cat", "cat"], "YZ": ["cat", "dog"]}}
    look = Look(labels={"YZ": "differ", "train_symbols": "L ="})
    ax = ratings.plot(results, "", look=look).axes[0]
    assert [own.get_text() for own in ax.get_xticklabels()] == ["cat cat", "differ"]
    assert ax.get_title() == "L = 10"


def test_one_epoch_is_drawn_as_points_for_both_losses(results):
    results.losses = results.losses[results.losses["epoch"] == 1]
    lines = losses.plot(results, "").axes[0].lines
    assert len(lines) == 6 and all(own.get_marker() != "None" for own in lines)


def test_a_size_is_kept_unless_rows_of_panels_would_collide(tmp_path):
    results = write_experiment(tmp_path / "e", {"depth": [1, 2, 3], "units": [4, 8]}, lambda *_: 0)
    one_row, three_rows = accuracy.plot(results, ""), ratings.plot(results, "")
    needed = three_rows.get_figheight()
    for figure in (one_row, three_rows):
        style.resize(figure, 5, 2.5)
    assert [list(own.get_size_inches()) for own in (one_row, three_rows)] == [[5, 2.5], [5, needed]]
