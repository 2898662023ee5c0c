import numpy as np
import pytest

from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.evidence import Evidence
from identity_effects.analysis.readings import read_cells
from identity_effects.analysis.statements import Claim, Contrast
from identity_effects.analysis.sweeps import run_tests
from identity_effects.reporting.claim_tables import short_names
from identity_effects.reporting.experiment_tables import summary_table
from identity_effects.reporting.findings import findings
from identity_effects.reporting.plots.drawing import plot
from identity_effects.reporting.plots.look import Plot
from identity_effects.reporting.tables import number
from identity_effects.store.storage import merge_versions
from synthetic import measured, write_experiment

NOISE = np.linspace(-1, 1, 20)
CHANCE = {"train_majority": 2 / 3, "test_majority": 0.5, "test_accuracy": 0.5, "test_auc": 0.5}
PERFECT = {"held_out_gap": 0.9, "test_accuracy": 1, "test_auc": 1}


def text_of(results):
    criteria = Criteria()
    return findings(results, read_cells(results, criteria), run_tests(results, criteria), criteria)


@pytest.mark.parametrize(
    ("measures", "reading"),
    [
        (PERFECT, "generalises (held-out accuracy 1.00 [0.95, 1.00])"),
        (
            {"held_out_gap": 0.45, "test_accuracy": 0.9, "test_majority": 0.8},
            "partly generalises (rescaled held-out accuracy 0.75 [0.71, 0.76])",
        ),
        ({"held_out_gap": 0.2}, "partly generalises (held-out gap 0.20 [0.14, 0.24])"),
        (
            {"held_out_gap": 0.15, "test_accuracy": 0.501, "test_auc": 0.99},
            "ranks correctly but at the wrong threshold (AUC 0.99 [0.94, 0.99])",
        ),
        ({"held_out_gap": 0, "gap": 0.9}, "does not generalise (held-out gap 0.00 [−0.05, 0.05])"),
        (
            {"held_out_gap": 0.05},
            "does not generalise (held-out gap 0.05 [0.00, 0.10]; a real but small gap)",
        ),
        (
            {"held_out_gap": 0, "test_accuracy": 0.95, "test_majority": 0.95},
            "does not generalise (held-out gap 0.00 [−0.05, 0.05])",
        ),
        ({"held_out_gap": -0.4}, "prefers the ill-formed (held-out gap −0.40 [−0.43, −0.33])"),
        ({"held_out_gap": -0.05, "test_auc": 0.01}, "ill-formed (AUC 0.01 [0.01, 0.06])"),
        (
            PERFECT | {"train_accuracy": 2 / 3},
            "did not fit (training accuracy 0.67 [0.67, 0.67]; the commonest answer scores 0.67)",
        ),
        ({"held_out_gap": 0, "train_accuracy": 0.52}, "did not fit (training accuracy 0.52"),
        ({"held_out_gap": 0.101}, "[0.05, 0.14]; about 4,000 trials would settle it)"),
        ({"held_out_gap": 0.1}, "over 10,000 trials would settle it)"),
    ],
)
def test_readings(tmp_path, measures, reading):
    def measure(cell):
        gap = measures["held_out_gap"] + 0.01 * NOISE[cell["trial"] % 20]
        return CHANCE | measures | {"held_out_gap": gap}

    assert reading in text_of(measured(tmp_path / "e", [{}], measure, trials=60))


@pytest.mark.parametrize(
    ("measures", "reading"),
    [
        (PERFECT, "generalises in most trials (held-out accuracy 1.00 [0.74, 1.00]"),
        (
            {"held_out_gap": 0},
            "does not generalise in most trials (held-out gap 0.00 [−0.26, 0.26]",
        ),
    ],
)
def test_ten_trials_that_agree_speak_for_most_and_not_for_the_mean(tmp_path, measures, reading):
    results = measured(tmp_path / "e", [{}], lambda cell: CHANCE | measures, trials=10)
    assert f"{reading}; about 30 trials would settle it)" in text_of(results)


def test_a_predictions_reading_shows_its_auc(tmp_path):
    measures = {"held_out_gap": 0.01, "test_accuracy": 0, "test_auc": 0.8}
    text = text_of(measured(tmp_path / "e", [{}], lambda cell: measures, objective="next-item"))
    assert "0.00 held out  partly generalises (AUC 0.80 [0.69, 0.83])" in text


@pytest.fixture
def one_unfitted(tmp_path):
    def measure(cell):
        failed = {"train_accuracy": 0.5, "test_accuracy": 0.5, "held_out_gap": 0}
        failed["dead_units"] = 0.5
        return PERFECT | (failed if (cell["symbols"], cell["depth"]) == (32, 2) else {})

    cells = [{"symbols": symbols, "depth": depth} for symbols in (5, 32) for depth in (1, 2)]
    return measured(tmp_path / "e", cells, measure, trials=40, learner={"epochs": 5})


def test_a_cell_that_did_not_fit_is_not_pooled_and_is_told_what_to_change(one_unfitted):
    tests = run_tests(one_unfitted, Criteria()).set_index("family")
    assert tests.loc["held-out gap by symbols over all cells", "mean"] == 0
    alone = tests.loc["held-out gap by symbols at depth 2"]
    assert (alone["mean"], alone["warning"]) == (pytest.approx(-0.9), "a cell did not fit")
    text = text_of(one_unfitted)
    assert "by symbols" not in text and "1 cell did not fit" in text and "raise `epochs`" in text


@pytest.mark.parametrize(
    ("measure", "verdict"),
    [
        ("test_accuracy", "inconclusive"),
        ("train_accuracy", "supported"),
        ("dead_units", "supported"),
    ],
)
def test_a_cell_that_did_not_fit_supports_only_claims_on_training(one_unfitted, measure, verdict):
    sizes = {"value": 0.9, "margin": 0.05, "smallest_effect": 0, "alpha": 0.05}
    contrasts = [Contrast(cell="e", cells=[("e", 3)])]
    claim = Claim(name="c", measure=measure, expects="below", contrasts=contrasts, **sizes)
    rows, _ = Evidence({"e": one_unfitted}, Criteria()).weigh([claim])
    shown = rows.loc[0, ["verdict", "largest_mean", "claimed"]].tolist()
    assert shown == [verdict, pytest.approx(0.5), "below 0.9"]


def test_a_claim_of_no_difference_says_what_refutes_it():
    sizes = {"margin": 0.1, "smallest_effect": 0.02, "alpha": 0.05}
    claim = Claim(name="c", expects="equals", **sizes)
    [claimed] = Evidence({}, Criteria()).weigh([claim])[0]["claimed"]
    assert "within 0.1 of 0" in claimed and "over 0.02 refutes" in claimed


def test_a_plot_crosses_the_cell_that_did_not_fit(one_unfitted):
    what = Plot.model_validate({"kind": "curve", "measure": "held_out_gap", "x": "symbols"})
    lines = [line for ax in plot([one_unfitted], what).axes for line in ax.lines]
    assert [line.get_xydata().tolist() for line in lines if line.get_marker() == "x"] == [[[32, 0]]]


@pytest.mark.parametrize(
    ("objective", "measures", "reading"),
    [
        ("next-item", PERFECT | {"train_accuracy": 0, "test_accuracy": 0}, "generalises"),
        ("choice", {"held_out_gap": 0.08, "test_majority": 0.25}, "partly generalises"),
    ],
)
def test_each_objective_has_its_own_chance(tmp_path, objective, measures, reading):
    results = measured(
        tmp_path / "e", [{}], lambda cell: CHANCE | measures, trials=40, objective=objective
    )
    assert read_cells(results, Criteria())[0].verdict == reading


def test_the_interval_of_an_accuracy_does_not_reach_below_0(tmp_path):
    def measure(cell):
        return CHANCE | {"held_out_gap": 0, "train_accuracy": 0.6 * (cell["trial"] == 0)}

    [reading] = read_cells(measured(tmp_path / "e", [{}], measure), Criteria())
    assert (reading.rests_on, reading.low) == ("training accuracy", 0)


def test_released_results_are_read_by_their_gap_and_say_so(tmp_path):
    text = text_of(measured(tmp_path / "e", [{}], lambda cell: {"gap": 0.9, "test_auc": 1}))
    assert "held out  generalises" in text and "no `held_out_gap`" in text


def test_released_trials_beside_new_ones_are_all_read_by_their_gap(tmp_path):
    def measure(cell):
        fit = {"train_accuracy": 2 / 3 if cell["depth"] == 3 else 1}
        is_new = cell["depth"] > 1 and cell["trial"] >= 15
        return {"gap": 0.9, "test_auc": 1} | fit | (CHANCE | PERFECT if is_new else {})

    results = measured(tmp_path / "e", [{"depth": depth} for depth in (1, 2, 3)], measure)
    readings = [reading.verdict for reading in read_cells(results, Criteria())]
    assert readings == [*["generalises in most trials"] * 2, "did not fit"]
    assert "some trials have no `held_out_gap`" in text_of(results)
    assert not run_tests(results, Criteria())["diverged"].any()


def test_a_test_set_of_one_class_shows_no_generalisation(tmp_path):
    always_yes = {"gap": np.nan, "test_accuracy": 1, "test_majority": 1, "test_auc": np.nan}
    results = measured(tmp_path / "e", [{}], lambda cell: always_yes)
    assert read_cells(results, Criteria())[0].verdict == "inconclusive"


@pytest.mark.parametrize(("spread", "reading"), [(0.5, "inconclusive"), (0.2, "does not")])
def test_a_predictions_small_gap_does_not_settle_its_reading(tmp_path, spread, reading):
    def measure(cell):
        return {"held_out_gap": 0.01, "test_auc": 0.5 + spread * (-1) ** (cell["trial"] > 25)}

    results = measured(tmp_path / "e", [{}], measure, trials=40, objective="next-item")
    assert read_cells(results, Criteria())[0].verdict.startswith(reading)


def test_a_claim_on_a_predictions_gap_is_sent_to_the_auc(tmp_path):
    results = measured(tmp_path / "e", [{}], lambda cell: PERFECT, objective="next-item")
    sizes = {"margin": 0.1, "smallest_effect": 0.02, "alpha": 0.05}
    contrasts = [Contrast(cell="e", cells=[("e", 0)])]
    claim = Claim(name="c", expects="near", contrasts=contrasts, **sizes)
    rows, _ = Evidence({"e": results}, Criteria()).weigh([claim])
    assert "use `test_auc`" in rows["warning"].item()


def test_the_trials_that_would_settle_a_reading_allow_for_those_that_diverge(tmp_path):
    results = measured(tmp_path / "e", [{}], lambda cell: PERFECT | {"diverged": cell["trial"] > 3})
    assert "about 150 trials would settle it" in text_of(results)  # 29 are needed, and 1 in 5 stays


def test_every_cell_is_listed(tmp_path):
    cells = [{"units": units} for units in range(1, 31)]
    text = text_of(measured(tmp_path / "e", cells, lambda cell: CHANCE | PERFECT, trials=8))
    assert text.count("; about 30 trials would settle it)") == 30
    assert "8 trials cannot reach significance among 30 cells, and 11 can" in text


def test_levels_are_compared_by_trial_and_a_diverged_trial_is_reported(tmp_path):
    def gap(levels, trial):
        if trial == 3 and levels["depth"] == 2:
            return np.nan
        # The trials differ far more than the levels do, so only a paired test can tell.
        return 0.8 * NOISE[trial] + 0.01 * levels["depth"]

    results = write_experiment(tmp_path / "e", {"depth": [1, 2]}, gap)
    tests = run_tests(results, Criteria())
    [row] = tests[tests["family"] == "probe gap by depth"].to_dict("records")
    assert (row["comparison"], row["n"], row["diverged"]) == ("2 − 1", 19, 1)
    assert row["p"] == pytest.approx(2 / 2**19)
    assert row["mean"] == pytest.approx(0.01)
    summary = summary_table(results, read_cells(results, Criteria()))
    assert list(summary.data["diverged"]) == [0, 1]
    assert "1 trials diverged" in text_of(results)
    assert results.ratings["rating"].isna().sum() == 2


def test_a_level_that_always_diverges_does_not_hide_another_settings_effect(tmp_path):
    def gap(levels, trial):
        return np.nan if levels["rate"] == 100 else 0.5 * (levels["fusion"] == "mid") + trial / 99

    sweep = {"fusion": ["none", "mid"], "rate": [0.1, 100.0]}
    text = text_of(write_experiment(tmp_path / "e", sweep, gap))
    assert "gap by fusion over all cells: mid − none = 0.50" in text
    assert "40 trials diverged" in text
    assert "Raise `trials`" not in text


def test_a_ragged_grid_compares_only_cells_that_are_otherwise_alike(tmp_path):
    rows = [("feedforward", rate, "") for rate in (0.1, 0.3)]
    rows += [("lstm", 0.01, gates) for gates in ("hard", "sigmoid")]
    cells = [dict(zip(("kind", "rate", "gates"), row, strict=True)) for row in rows]

    def measure(cell):
        return {"gap": cell["rate"] + 0.04 * (cell["gates"] == "sigmoid")}

    tests = run_tests(measured(tmp_path / "e", cells, measure), Criteria())
    main = tests[(tests["measure"] == "gap") & (tests["main_effect_of"] != "")]
    assert dict(zip(main["comparison"], main["mean"], strict=True)) == pytest.approx(
        {"lstm − feedforward": 0.03 - 0.2, "0.3 − 0.1": 0.2, "sigmoid − hard": 0.04}
    )
    assert tests["comparison"][0] == "feedforward, rate 0.1"


def test_a_large_grid_gets_a_test_per_cell_and_main_effects_only(tmp_path):
    cells = [{"a": a, "b": b} for a in range(16) for b in range(16)]
    results = measured(tmp_path / "e", cells, lambda cell: {"gap": cell["a"] / 100}, trials=2)
    assert len(run_tests(results, Criteria())) == 256 + 2 * 2 * 15


@pytest.mark.parametrize("applies", [True, False])
def test_the_findings_say_where_the_test_is_less_new_than_it_seems(tmp_path, applies):
    about = {
        "task": {"encoder_sees_held_out": applies},
        "encoding": {"kind": "cnn"},
        "encoder": {"batch_size": 128},
        "data": {"copies": [0.25, 1 if applies else 0.25]},
    }
    text = text_of(measured(tmp_path / "e", [{}], lambda _: CHANCE | PERFECT, **about))
    assert ("the CNN was trained on the held-out classes" in text) == applies
    assert ("100% of test cases, and in 25% of training cases" in text) == applies


def test_trials_under_two_versions_of_a_training_library_get_a_warning(tmp_path):
    results = write_experiment(tmp_path, {"depth": [1]}, lambda *_: 0.5)
    before = {"scikit-learn": "1.7.0", "keras": "3.1", "matplotlib": "3.9"}
    results.versions = merge_versions([before, before | {"matplotlib": "3.10"}])
    assert "different versions" not in text_of(results)
    results.versions = merge_versions([before, before | {"scikit-learn": "1.8.0"}])
    assert "different versions (scikit-learn 1.7.0 and 1.8.0)." in text_of(results)


@pytest.mark.parametrize("is_so", [True, False])
def test_what_makes_the_test_less_than_it_seems_is_in_the_findings(tmp_path, is_so):
    results = write_experiment(tmp_path, {"depth": [1]}, lambda *_: 0.5)
    results.cells[0] |= {
        "task": {"encoder_sees_held_out": is_so},
        "encoding": {"kind": "cnn"},
        "data": {"copies": [0, is_so], "lengths": [1, 1 + 2 * is_so]},
    }
    text = text_of(results)
    for words in ("trained on the held-out classes", "easier than training", "3 times as long"):
        assert (words in text) == is_so


@pytest.mark.parametrize(
    ("sides", "names"),
    [
        ([("n 2, early", "n 2, plain"), ("n 3, early", "n 3, plain")], ["n 2", "n 3"]),
        ([("n 2, early", "")], ["n 2, early"]),
        ([("early", ""), ("early, deep", "")], ["early", "early, deep"]),
        ([("mid", "plain"), ("mid", "early")], ["(mid) − (plain)", "(mid) − (early)"]),
    ],
)
def test_a_claims_conditions_are_named_by_what_sets_them_apart(sides, names):
    tests = [Contrast(cell=a, cells=[], other=b, against=[("e", 0)] * bool(b)) for a, b in sides]
    assert short_names(tests) == names


def test_a_mean_is_printed_alike_however_it_was_summed():
    assert len({number(np.nextafter(0.785, side), 2) for side in (0, 1)}) == 1
