"""The specification curve and the count of dead units, on results with known answers."""

from functools import cache

import numpy as np
import pytest

from identity_effects import api
from identity_effects.config.loading import load_config
from identity_effects.papers.dr.forks.specifications import record_section
from identity_effects.planning.plan import make_plan
from identity_effects.reporting.tables import write_table
from synthetic import World

PUBLISHED = {
    10: {"none": 0.51, "early": 0.65, "mid": 1},
    100: {"none": 0.5, "early": 0.64, "mid": 1},
}
SD = {"none": 0.0159, "early": 0.0123, "mid": 0.0007}


@cache
def plan():
    return make_plan(load_config(values={"papers": ["dr_forks"]}))


def like_the_paper_but(cell):
    """Each fork but the data's spoils one of the nine numbers, and SGD spoils three."""
    sd = SD[cell["fusion"]] + 0.3 * (cell["init"] == "gaussian" and cell["fusion"] == "early")
    test = PUBLISHED[cell["dimension"]][cell["fusion"]]
    test -= 0.06 * (cell["loss"] != "cross-entropy" and cell["fusion"] == "mid")
    test -= 0.03 * (cell["learning_rate"] != 0.1 and cell["fusion"] == "none")
    return {
        "test_accuracy": test + sd * 0.9**0.5 * (-1) ** cell["trial"],
        "train_accuracy": 0.7 if cell["optimizer"] == "sgd" else 1.0,
    }


def test_every_specification_is_scored_on_all_nine_numbers(tmp_path):
    table = World(tmp_path, like_the_paper_but, plan()).table("dr_forks_curve")
    rows = table.data
    off = {
        0.3: (rows["init"] == "gaussian") + 3 * (rows["optimizer"] == "sgd"),
        0.06: rows["loss"] != "cross-entropy",
        0.03: rows["learning_rate"] != 0.1,
    }
    expected = np.sqrt(sum(size**2 * count for size, count in off.items()) / 9)
    np.testing.assert_allclose(rows["distance"], expected, atol=1e-9)
    assert len(rows) == 7 * 36 and rows["distance"].is_monotonic_increasing
    assert rows["matches"].tolist() == (off[0.3] + off[0.06] == 0).tolist()
    assert set(rows["train_size"]) == {"all", "100"}

    write_table(tmp_path / "tables/dr_forks_curve.csv", table)
    text = record_section(tmp_path, {"forks_new_pairs": None})
    assert "(tables/dr_forks_curve.md), 21 match" in text
    assert text.count("100 / 100 ± 0.1 | 0.0 | yes") == 5


def test_a_specification_with_a_network_that_always_diverges_comes_last(tmp_path):
    def measure(cell):
        if cell["fusion"] == "mid" and cell["learning_rate"] == 0.1:
            return {"diverged": True, "test_accuracy": np.nan, "train_accuracy": np.nan}
        return like_the_paper_but(cell)

    quick = make_plan(load_config(values={"papers": ["dr_forks"], "quick": True}))
    world = World(tmp_path, measure, quick)
    rows = world.table("dr_forks_curve").data
    assert rows[["learning_rate", "diverged", "matches"]].to_numpy().tolist() == [
        [0.001, 0, True],
        [0.1, 10, False],
    ]
    assert world.figure("dr_forks_curve").get_suptitle().startswith("1 of 2 specifications")


def test_dead_units_are_counted_by_trial_and_set_beside_the_fit(tmp_path):
    """At rate 0.1 the even trials have lost both units, and at rate 0.001 every trial one."""

    def all_dead(cell, trial):
        return cell["learning_rate"] == 0.1 and trial % 2 == 0

    def measure(cell):
        dead = 1.0 if all_dead(cell, cell["trial"]) else 0.5
        fails = dead == 1 and cell["fusion"] == "none"
        return {"train_accuracy": 0.5 if fails else 1.0, "dead_units": dead}

    smaller = {"forks_dead_units": {"trials": 10, "learner": {"batch_size": [1]}}}
    smaller_plan = make_plan(load_config(values={"papers": ["dr_forks"], "experiments": smaller}))
    world = World(tmp_path, measure, smaller_plan)
    rows = world.table("dr_forks_dead_units").data.set_index(["fusion", "learning_rate"])
    assert rows["dead"].tolist() == [0.5, 0.75] * 3
    assert rows.loc["none", 0.1][["all_dead", "unfitted", "both"]].tolist() == [5, 5, 5]
    assert rows.loc["mid", 0.1][["all_dead", "unfitted", "both"]].tolist() == [5, 0, 0]
    means = world.table("dr_forks_claim_tests").data.set_index("claim")["mean"]
    assert means["death_explains_failure_plain"] == pytest.approx(1)
    assert means["death_explains_failure_early"] == pytest.approx(0.5)


@pytest.mark.integration
def test_a_dead_unit_is_one_that_the_network_itself_never_activates():
    task = api.make_task({"kind": "vectors", "dimension": 4}, trials=1)
    learner = {"fusion": "early", "units": 40, "learning_rate": 0.5, "epochs": 2}
    results = api.train(task, keep="weights", **learner)
    network, data = results.network(), task.datasets[0]
    silent = ~network.activations(data.codebook[data.train.items])["layer_1"].any(axis=0)
    assert 0 < silent.sum() < 40
    assert results.measures["dead_units"].tolist() == [silent.mean()]
