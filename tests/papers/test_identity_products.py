"""The first paper's verdicts and agreement, from made-up results with known answers."""

import numpy as np
import pandas as pd
import pytest

from identity_effects.papers.identity import agreement, loss_curves
from identity_effects.papers.identity.published import published
from identity_effects.store.csv_tables import write_csv
from identity_effects.theory.checks import Check, check_table
from synthetic import World, write_experiment


def as_the_paper_says(cell):
    noise = 0.01 * (-1) ** cell["trial"]
    gap = {"distributed": 0.5, "cnn-1": 0.7, "cnn-12": 0.4, "cnn-97": 0.3}.get(cell["encoding"], 0)
    gap -= 0.2 * (cell.get("scenario") == "deja-vu")
    loss = 2 - gap + 0.1 * cell["depth"]
    return {"gap": gap + noise, "test_loss": loss, "new_images_gap": 0.98}


def test_a_world_like_the_paper_supports_each_claim_and_names_its_place(tmp_path):
    claims = World(tmp_path, as_the_paper_says).table("identity_claims").data
    assert list(claims["verdict"]) == ["supported"] * 17
    assert claims["place"].str.match(r"Sections? 4\.[23]").all()
    assert claims["ranges_over"].str.contains("single CNN").sum() == 10


def test_the_opposite_world_contradicts_each_claim(tmp_path):
    def opposite(cell):
        said = as_the_paper_says(cell)
        return {"gap": 0.3 - said["gap"], "test_loss": 9 - said["test_loss"], "new_images_gap": 0}

    assert set(World(tmp_path, opposite).verdicts("identity_claims")) == {"contradicted"}


@pytest.mark.parametrize("gap", [0.008, 0.05])
def test_a_real_gap_at_one_depth_is_not_called_indistinguishable(tmp_path, gap):
    def real_at_depth_2(cell):
        real = (cell["kind"], cell["encoding"], cell["depth"]) == ("lstm", "haar", 2)
        said = as_the_paper_says(cell)
        return said | {"gap": said["gap"] + gap * real}

    claims = World(tmp_path, real_at_depth_2).table("identity_claims").data.set_index("claim")
    lstm = claims.loc["orthogonal_codes_fail_lstm"]
    assert lstm["verdict"] == ("mixed" if gap > 0.02 else "at most small")
    assert (lstm["supported"], lstm["warning"]) == (5, "a real difference at haar, depth 2")


def test_the_lstms_reason_is_not_given_for_the_feedforward_network(tmp_path):
    world = World(tmp_path, lambda cell: as_the_paper_says(cell) | {"gap": 0.3})
    reasons = world.table("identity_claims").data.set_index("claim")["reason"]
    assert "the gap is 0.30" in reasons["orthogonal_codes_fail_lstm"]
    assert reasons["orthogonal_codes_fail_feedforward"] == ""


def test_the_figures_call_the_snapshots_what_they_are(tmp_path):
    sweep = {"encoding": ["cnn-1", "cnn-12"], "depth": [1, 2, 3]}
    write_experiment(tmp_path / "jamais_vu_lstm", sweep, lambda *_: 0, trials=2)
    world = World(tmp_path, None)
    ratings, loss = map(world.figure, ("fig09_digits_lstm_ratings", "fig10_digits_lstm_loss"))
    names = ["undertrained CNN", "trained CNN"]
    assert [ax.get_title() for ax in ratings.axes[::3]] == [f"{name}, depth 1" for name in names]
    assert [text.get_text() for text in loss.legends[0].get_texts()][:2] == names


def test_a_bar_has_the_published_mean_of_its_own_cell(tmp_path):
    sweep = {"encoding": ["one-hot", "haar", "distributed"], "depth": [1, 2, 3]}
    write_experiment(tmp_path / "alphabet_feedforward", sweep, lambda *_: 0, trials=2)
    ax = World(tmp_path, None).figure("fig01_alphabet_feedforward_ratings").axes[6]
    marks = [line.get_xydata().tolist() for line in ax.lines if line.get_marker() == "D"]
    assert (ax.get_title(), marks) == ("distributed, depth 1", [[[0, 0.809]], [[1, 0.393]]])


def test_each_theorem_has_one_row_and_one_counterexample_fells_it(tmp_path):
    checks = [Check("", "", True, f"Theorems 1 and {n}", [0.0]) for n in (4, 6)]
    checks += [Check("", "", True, "Theorem 2", [0.1]), Check("", "", True, "Theorem 5 so", [0.0])]
    write_csv(tmp_path / "tables/theory_checks.csv", check_table(checks).data)

    def gaps(cell):
        large = cell["kind"] == "lstm" and cell.get("input_init_std") == 1
        return {"gap": 0.06 * large + 0.01 * (-1) ** cell["trial"]}

    found = World(tmp_path, gaps).verdicts("theory_claims")
    assert list(found.index[:6]) == [f"theorem_{n}" for n in range(1, 7)]
    assert list(found[:6]) == [
        *("supported", "contradicted", "inconclusive", "supported", "contradicted", "supported")
    ]


@pytest.mark.parametrize(("offset", "agrees"), [(0.0844, True), (0.0846, False), (-0.0846, False)])
def test_agreement_is_three_standard_errors_plus_slack(offset, agrees):
    # Published: 0.809 ± 0.136, so with an SD of 0 here the tolerance is 0.0845.
    bar = {"experiment": "alphabet_feedforward", "encoding": "distributed", "depth": 1}
    ours = pd.DataFrame([bar | {"probe": "YY", "rating": 0.809 + offset}] * 40)
    assert list(agreement.compare(ours)["agrees"]) == [agrees]


def test_copied_bars_are_left_out_and_unplotted_ones_counted_apart():
    assert published().groupby("in_paper").size().to_dict() == {True: 252, False: 108}


def test_a_second_sample_of_the_published_bars_is_as_close_as_sampling_allows():
    bars = published()
    trials = bars.loc[bars.index.repeat(40)]
    rng = np.random.default_rng(0)
    # Both sides of a real comparison are samples, so the one here carries both errors.
    shift = rng.normal(0, bars["sd"] / 40**0.5).repeat(40)
    summary = agreement.summarise(
        trials.assign(rating=rng.normal(trials["mean"], trials["sd"]) + shift)
    )
    rows = summary[summary["bars"] == agreement.GROUPS[True]].set_index("comparison")
    ours, expected = rows.loc[agreement.OURS], rows.loc[agreement.SAMPLING]
    assert ours["error"] == pytest.approx(expected["error"], rel=0.2)
    assert ours["correlation"] == pytest.approx(expected["correlation"], abs=0.015)
    assert (rows.drop([agreement.OURS, agreement.SAMPLING])["error"] > ours["error"]).all()


def test_the_record_says_where_a_loss_curve_has_the_other_order(tmp_path):
    write_experiment(
        tmp_path / "e",
        {"encoding": ["cnn-1", "cnn-12"], "depth": [1, 2]},
        lambda levels, trial: 0,
        trials=2,
        loss=lambda levels: {"cnn-1": 1.5 / levels["depth"], "cnn-12": 1}[levels["encoding"]],
    )
    table = loss_curves.table({"jamais_vu_feedforward": tmp_path / "e"})
    write_csv(tmp_path / "tables/identity_loss_curves.csv", table.data)
    text = loss_curves.record_section(tmp_path, {})
    assert "1 of 2" in text and "depth 2" not in text
    assert "Figure 8 at depth 1: cnn-1 lies below cnn-12 in 0% of the epochs" in text
    assert "ends at 1.50 against 1.00" in text
