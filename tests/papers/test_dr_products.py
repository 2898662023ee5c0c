"""The planned tables, verdicts and figures on DR units, from made-up results with known answers."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy import stats

from identity_effects.analysis.verdicts import NOT_REPRODUCED
from identity_effects.papers.dr.equality_map import LEARNED, outcome
from identity_effects.papers.dr.published import PLAIN_CEILING, published
from identity_effects.reporting.tables import write_table
from synthetic import World as AnyWorld
from synthetic import plan_of

CLAIMS = ("dr_claims", "dr_claim_tests", "dr_digit_claims", "dr_digit_claim_tests")
MANY_TRIALS = ("depth", "width", "other_factors", "small_dimension", "small_other_tasks")


class World(AnyWorld):
    """With the paper's ten trials everywhere, which are quicker to test."""

    def __init__(self, folder, measure, **overrides):
        few = {
            f"dr_{name}": overrides.get(f"dr_{name}", {}) | {"trials": 10} for name in MANY_TRIALS
        }
        super().__init__(folder, measure, **overrides | few)


def as_the_paper_says(cell):
    """Every stated effect, of 2 points or more, and no other."""
    if "dimension" not in cell:
        return {"gap": 0.5 * (cell["fusion"] != "none" and cell.get("encoding") != "one-hot")}
    accuracy = {"none": 0.5, "early": 0.6, "mid": 0.96}[cell["fusion"]]
    if "train_share" in cell and cell["train_share"] and cell["fusion"] == "mid":
        return {"test_accuracy": 1.0 if cell["train_share"] >= 0.1 else 0.7}
    helpful = [cell["depth"] > 3, cell["activation"] != "relu", cell["values"] == "signed"]
    if cell["fusion"] != "none":
        helpful += [cell["dimension"] < 5 and cell["units"] < 30, cell["coverage"] != "none"]
    return {"test_accuracy": accuracy + 0.02 * sum(helpful)}


def verdicts(world, name="dr_claims"):
    return world.verdicts(name)


def test_a_world_like_the_paper_supports_what_ten_trials_can_show(tmp_path):
    found = verdicts(World(tmp_path, as_the_paper_says))
    on_one_hot = found.index.str.contains("one-hot")
    assert list(found[on_one_hot]) == ["contradicted"] * 2 + ["inconclusive"] * 2
    # Ten trials show no size of the mean, unless it is far from the threshold.
    sizes = found.index.str.contains("at_chance|near_perfect|narrow_layer_no|fits|needs_little")
    sizes |= found.index.str.contains("ceiling_plain") & ~found.index.str.startswith("split_")
    assert set(found[sizes]) == {"holds in most trials"}
    assert set(found[~on_one_hot & ~sizes]) == {"supported"}
    assert (on_one_hot.sum(), len(found)) == (4, 45)


def test_in_the_opposite_world_only_our_own_claims_are_called_contradicted(tmp_path):
    def opposite(cell):
        if "dimension" not in cell:
            return {"gap": -0.5 * (cell["fusion"] != "none")}
        easy = cell["dimension"] > 50 or cell["units"] > 50
        plain = 0.8 + 0.1 * easy - 0.1 * (cell["coverage"] != "none") - 0.01 * cell["depth"]
        plain -= 0.02 * (cell["values"] == "signed") + 0.02 * (cell["activation"] != "relu")
        early = 1.0 if cell["dimension"] == 100 else plain - 0.02
        accuracy = {"none": plain, "early": early, "mid": plain - 0.04}[cell["fusion"]]
        return {"test_accuracy": accuracy, "train_accuracy": 0.99}

    found = verdicts(World(tmp_path, opposite))
    assert found.pop("imperfect_early") == found.pop("beats_plain_early") == "mixed"
    ours = found.index.str.startswith("dr_")
    assert (set(found[ours]), set(found[~ours])) == ({"contradicted"}, {NOT_REPRODUCED})


def test_a_rounded_hundred_percent_is_met_by_99_point_6(tmp_path):
    def nearly(cell):
        return dict.fromkeys(["train_accuracy", "test_accuracy"], 0.996 + cell["trial"] / 1e5)

    found = verdicts(World(tmp_path, nearly))
    assert set(found[["fits_mid", "needs_little_mid"]]) == {"holds in most trials"}


def test_a_network_that_fails_to_fit_is_not_said_to_learn_equality(tmp_path):
    def reasons(folder, train, test):
        world = World(folder, lambda cell: {"train_accuracy": train, "test_accuracy": test})
        return world.table("dr_claims").data.set_index("claim")["reason"]

    unfitted = reasons(tmp_path / "a", 0.52, 0.3)
    assert unfitted["at_chance_plain"] == ""
    assert "It fits 52.0% of its training set at dimension 2" in unfitted["fits_plain"]
    learned = reasons(tmp_path / "b", 1.0, 0.97)
    assert "It scores 97.0%" in learned["at_chance_plain"]
    assert learned["fits_plain"] == ""


def test_a_claim_says_which_fusion_it_holds_for_and_which_is_open(tmp_path):
    def gaps(cell):
        """Early fusion has a few trials near 1 and the rest at 0, as on real digits."""
        return {"gap": 0.9 * (cell["trial"] < (3 if cell["fusion"] == "early" else 30))}

    table = World(tmp_path, gaps).table("dr_digit_claims")
    first = table.shown.iloc[0]
    assert first[["verdict", "tests"]].tolist() == ["inconclusive", "1 for, 1 open"]
    assert re.search(
        r"holds at [^;]*mid[^;]*; open at [^;]*early[^;]* \[−0\.\d+, 0\.\d+\]", first["note"]
    )
    assert first["ranges over"] == "40 trials of 2 cells, on a single CNN"


def test_pooled_levels_are_averaged_within_a_trial_and_held_to_the_stricter_level(tmp_path):
    def gains(cell):
        if "dimension" not in cell:
            return {}
        gain = 0.1 * (cell["depth"] == 5) + 0.05 * (cell["values"] == "signed")
        return {"test_accuracy": 0.5 + gain * (1 + 0.9 * (-1) ** cell["trial"])}

    tests = World(tmp_path, gains).table("dr_claim_tests").data.set_index("claim")
    depth, signs = tests.loc["depth_helps_plain"], tests.loc["signs_help_plain"]
    assert (depth["n"], depth["mean"]) == (10, pytest.approx(signs["mean"]))
    assert depth["mean"] == pytest.approx(0.05)
    assert (depth["verdict"], signs["verdict"]) == ("inconclusive", "supported")


def test_digit_claims_compare_each_fusion_with_the_plain_network(tmp_path):
    def gaps(cell):
        gain = {"none": 0, "early": 0.3, "mid": 0.2}[cell["fusion"]]
        return {"gap": 0.4 + gain * (cell["kind"] == "lstm")}

    world = World(tmp_path, gaps)
    found = verdicts(world, "dr_digit_claims")
    assert list(found.index[found != "supported"]) == [
        "dr_widens_gap_digits_cnn-1_feedforward",
        "dr_widens_gap_digits_cnn-12_feedforward",
    ]
    tests = world.table("dr_digit_claim_tests").data.set_index("claim")
    assert list(tests.loc["dr_widens_gap_digits_cnn-1_lstm", "mean"]) == pytest.approx([0.3, 0.2])


def test_only_the_claims_on_digits_need_the_cnn():
    def rules(jobs):
        return {rule for job in jobs for rule in {job.rule} | rules(job.needs)}

    targets = plan_of("{}").targets
    assert "train_cnn" not in rules(targets["dr_claims"])
    assert "train_cnn" in rules(targets["dr_digit_claims"])
    assert set(CLAIMS) <= {job.name for job in targets["claims"]}


@pytest.mark.parametrize("number", range(1, 8))
def test_every_published_value_stands_in_its_table(tmp_path, number):
    world = World(tmp_path, as_the_paper_says)
    [job] = (job for job in world.plan.targets[f"dr_table_{number}"] if job.rule == "write_table")
    shown = world.table(job.name).data["published_mean"].dropna()
    assert sorted(shown) == sorted(published(number)["published_mean"].dropna())


def test_a_row_holds_our_mean_and_sd_beside_the_published_ones(tmp_path):
    def alternating(cell):
        test = 0.5 + 0.25 * (cell["trial"] % 2) * (cell["values"] == "signed")
        return {"test_accuracy": test, "train_accuracy": 0.9 - 0.1 * (cell["depth"] == 5)}

    shown = World(tmp_path, alternating).table("dr_table06_representation").shown
    assert shown.to_numpy().tolist()[:4] == [
        ["plain", "binary", "1", "relu", "90.0", "50.0 ± 0.0", "55 ± 1.23"],
        ["plain", "signed", "1", "relu", "90.0", "62.5 ± 13.2", "58 ± 1.19"],
        ["plain", "signed", "5", "sigmoid", "80.0", "62.5 ± 13.2", "58"],
        ["early fusion", "binary", "1", "relu", "90.0", "50.0 ± 0.0", "65 ± 1.09"],
    ]


def test_diverged_trials_are_counted_and_left_out(tmp_path):
    def first_diverges(cell):
        return {"diverged": True, "test_accuracy": np.nan} if cell["trial"] == 0 else {}

    table = World(tmp_path, first_diverges).table("dr_table03_depth")
    assert set(table.data["test_mean"]) == {1.0}
    assert "15 trials diverged" in table.caption


def test_the_second_figure_plots_the_share_that_is_not_held_out(tmp_path):
    world = World(tmp_path, lambda cell: {"test_accuracy": 0.5 + cell["test_share"]})
    plain, ceiling, *_ = world.figure("dr_fig02_split").axes[0].lines
    expected = [[0.75, 0.75], [0.8, 0.7], [0.85, 0.65], [0.9, 0.6], [0.95, 0.55]]
    np.testing.assert_allclose(plain.get_xydata(), expected)
    assert set(ceiling.get_ydata()) == {0.68}


@pytest.mark.parametrize(
    ("train", "test", "near_miss", "expected"),
    [
        (0.55, 0.52, 0.5, "not fitted"),
        (0.95, np.nextafter(0.61, 1), 0.5, "memorised"),
        (0.6, 0.62, 0.5, "partial"),
        (1.0, 0.95, 0.94, "similarity"),
        (1.0, 1.0, 0.95, "identity"),
        (np.nan, np.nan, np.nan, "diverged"),
    ],
)
def test_outcomes(train, test, near_miss, expected):
    assert outcome(train, test, near_miss) == expected


def test_the_map_puts_a_cell_under_its_own_settings_and_colour(tmp_path):
    def one_memorises(cell):
        place = [cell[name] for name in ("fusion", "dimension", "batch_size", "learning_rate")]
        odd = {"test_accuracy": 0.5, "near_miss_accuracy": 0.4}
        return odd if place == ["none", 7, 32, 0.1] else {}

    figure = World(tmp_path, one_memorises).figure("dr_map")
    ax, [legend] = figure.axes[0], figure.legends
    [index] = [i for i, text in enumerate(ax.texts) if text.get_text() == "50"]
    x, y = ax.texts[index].get_position()
    assert ax.get_xticklabels()[x].get_text() == "batch 32\nrate 0.1"
    assert ax.get_yticklabels()[y].get_text() == "7"
    meanings = {
        to_hex(patch.get_facecolor()): text.get_text()
        for patch, text in zip(legend.legend_handles, legend.get_texts(), strict=True)
    }
    assert "fails to generalise" in meanings[to_hex(ax.patches[index].get_facecolor())]
    thresholds = set(re.findall(r"\d+%", " ".join(meanings.values())))
    assert thresholds == {f"{LEARNED:.0%}", f"{PLAIN_CEILING:.0%}"}


def test_products_survive_sweeps_that_are_cut_added_or_removed(tmp_path):
    world = World(
        tmp_path,
        as_the_paper_says,
        dr_dimension={"task": {"dimension": 7}, "learner": {"learning_rate": [0.01, 0.1]}},
        dr_training_size={"task": {"train_share": 0.05}, "learner": {"fusion": "mid"}},
        dr_split={"learner": {"fusion": ["early"], "units": [5, 10]}},
        dr_coverage=None,
        dr_depth={"learner": {"depth": [1, 4]}},
        dr_other_factors={"learner": {"depth": 2}},
        dr_map={"task": {"dimension": 3}, "learner": {"fusion": "none", "batch_size": 1}},
        dr_alphabet={"encoding": "haar", "learner": {"kind": "lstm", "fusion": "mid"}},
    )
    tables = {}
    for rule, name in world.plan.jobs:
        if rule == "write_table" and name.startswith("dr_"):
            tables[name] = world.table(name)
            write_table(tmp_path / f"{name}.md", tables[name])
        elif rule == "draw_figure" and name.startswith(("dr_fig", "dr_map")):
            assert world.figure(name).axes
    assert "dr_table02_coverage" not in tables
    assert list(tables["dr_table01_dimension"].data["learning_rate"]) == [0.01, 0.1] * 3
    claims = tables["dr_claims"].data.set_index("claim")
    cut = claims.loc["depth_helps_plain"]
    assert (cut["verdict"], cut["supported"]) == ("inconclusive", cut["tests"])
    assert "not run for depth" in cut["warning"]
    gone = ("coverage_helps_mid", "low_dimension_helps_mid", "dr_widens_gap_alphabet_haar_lstm")
    for claim in gone:
        assert claims.loc[claim, "verdict"] == "not run"


def test_whiskers_are_students_interval_of_the_mean_and_do_not_hide_each_other(tmp_path):
    def spread(cell):
        return {"test_accuracy": 0.5 + 0.04 * cell["trial"]}

    figure = World(tmp_path, spread).figure("dr_table01_dimension")
    trials = 0.5 + 0.04 * np.arange(10)
    expected = stats.ttest_1samp(trials, 0).confidence_interval()
    places = set()
    for whiskers in figure.axes[0].collections:
        first = whiskers.get_segments()[0]
        np.testing.assert_allclose(first, [[2, expected.low], [2, expected.high]])
        places.add(round(whiskers.get_transform().transform(first)[0, 0]))
    assert len(places) == 3


def test_the_dimensions_figure_marks_table_1_on_the_test_set_only(tmp_path):
    test, train = World(tmp_path, as_the_paper_says).figure("dr_table01_dimension").axes
    assert test.lines[3].get_xydata()[:2].tolist() == [[2, 0.66], [3, 0.65]]
    assert len(test.lines) == len(train.lines) + 3


def test_the_gap_figure_names_the_cnns_in_words(tmp_path):
    [ax] = World(tmp_path, as_the_paper_says).figure("dr_jamais_vu_ratings").axes
    assert [label.get_text() for label in ax.get_xticklabels()][1:3] == [
        "undertrained CNN\nLSTM",
        "trained CNN\nfeedforward",
    ]
