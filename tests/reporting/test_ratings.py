import numpy as np
import pandas as pd
import pytest

from identity_effects.reporting.plots import ratings
from synthetic import write_experiment


def test_a_panel_shows_its_cells_means_trials_and_published_marks(tmp_path):
    def gap(levels, trial):
        return levels["depth"] * trial / 10

    results = write_experiment(tmp_path / "e", {"depth": [1, 2]}, gap, trials=3)
    marks = pd.DataFrame({"depth": [1, 2], "probe": "YZ", "mean": [0.11, 0.22]})
    ax = ratings.plot(results, "title", marks).axes[1]
    assert ax.get_title() == "depth 2"
    assert [label.get_text() for label in ax.get_xticklabels()] == ["YY", "YZ"]
    assert [bar.get_height() for bar in ax.patches] == pytest.approx([0.6, 0.4])
    trials, published = (line.get_ydata() for line in ax.lines)
    assert sorted(trials) == pytest.approx([0.3, 0.4, 0.5, 0.5, 0.6, 0.7])
    np.testing.assert_equal(np.asarray(published), [np.nan, 0.22])
