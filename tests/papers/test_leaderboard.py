"""The leaderboard's table and figure, from results whose right reading is known."""

import math
from functools import cache

import pandas as pd
import pytest

from identity_effects.config.loading import load_config
from identity_effects.papers.leaderboard import figure, tables
from identity_effects.planning.plan import make_plan
from identity_effects.reporting.plots.style import house_style
from identity_effects.store.csv_tables import write_csv
from synthetic import write_measures

SVM = "sklearn.svm:SVC"
RANKED = [f"leaderboard_{task}{curve}" for curve in ("", "_symbols") for task in ("same", "aba")]
# By the number of symbols. That of the Siamese network falls back after a lucky start.
CURVES = {"Siamese": {4: 0.96, 8: 0.9}, "ESBN": {4: 0.6, 8: 0.95}, "CoRelNet + norm": {}}


@cache
def config():
    return load_config(values={"papers": ["leaderboard"], "entrants": SVM})


def measure(cell):
    name = cell["kind"]
    held_out = CURVES[name].get(cell["train_symbols"], 1.0) if name in CURVES else 0.7
    if cell["encoding"] == "one-hot" and name != "CoRelNet + norm":
        held_out = 0.6 if name == "ESBN" else 0.5
    return {
        "test_accuracy": held_out,
        "near_miss_accuracy": held_out if "norm" in name else 0.5,
        "test_auc": 1.0 if name == "Siamese" else held_out,
        "near_miss_auc": {"Siamese": 1.0, "CoRelNet": 0.0}.get(name, 0.5),
        "diverged": name == "LSTM" and cell["trial"] % 2 == 0,
    }


def write_inputs(folder, measure):
    inputs = {}
    for (rule, name), job in make_plan(config()).jobs.items():
        if rule == "collect_results" and name in RANKED:
            facts = {"data": {"dimension": 64, "examples": {"train": 1000}}}
            cells = [cell | facts for cell in job.settings["cells"]]
            results = write_measures(folder / name, job.settings | {"cells": cells}, measure)
            rows = results.measures[[*results.swept, "trial"]]
            covered = rows["kind"].eq("feedforward") & rows["encoding"].eq("one-hot")
            conclusions = covered.map({True: "no gap", False: "none"})
            inputs[name] = folder / name / "theory.csv"
            write_csv(inputs[name], rows.assign(conclusion=conclusions, prediction=conclusions))
    return inputs


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("leaderboard"), measure)


@pytest.fixture(scope="module")
def ranking(inputs):
    table = tables.ranking(inputs)
    return table.data.set_index("learner"), table.shown.set_index(table.data["learner"])


def test_all_learners_get_the_same_steps_and_rates_in_every_condition():
    budgets = {
        tuple(
            (
                learner.optimizer,
                learner.learning_rate,
                learner.epochs,
                learner.batch_size,
                cell.task.train_strings,
            )
            for learner in (candidate.learner for candidate in cell.candidates)
        )
        for experiment in config().experiments.values()
        for cell in experiment.cells
        if cell.learner.kind != SVM
    }
    assert len(budgets) == 1


def test_the_rank_follows_the_mean_over_codes_and_counts_divergence_as_chance(ranking):
    data, _ = ranking
    assert list(data.index[:3]) == ["CoRelNet + norm", "ESBN", "Siamese"]
    assert list(data["rank"]) == [1, 2, 3, *[4] * (len(data) - 4), len(data)]
    assert data.loc["Siamese", "held_out_mean"] == pytest.approx((0.5 + 4) / 5)
    lstm = data.loc["LSTM"]
    assert lstm["held_out_mean"] == pytest.approx((0.66 + 0.5) / 2)
    assert lstm["held_out_low"] < lstm["held_out_mean"] < lstm["held_out_high"]


def test_the_symbols_needed_are_the_first_that_suffice_and_a_later_dip_is_marked(ranking):
    needed = ranking[1]["symbols for same/different"]
    assert list(needed[["CoRelNet + norm", "ESBN", "Siamese", SVM]]) == ["≤ 4", "8", "≤ 4†", "> 32"]


def test_a_right_order_is_shown_where_the_threshold_is_wrong(inputs, ranking):
    near = ranking[0].loc[["Siamese", "CoRelNet"], ["near_miss_mean", "near_miss_auc"]]
    assert near.to_numpy().tolist() == [[0.5, 1], [0.5, 0]]
    cells = tables.cells(inputs).data.query("learner == 'Siamese' and code == 'one-hot'")
    assert cells[["test_mean", "test_auc"]].to_numpy().tolist() == [[0.5, 1]] * 2


def test_identity_similarity_and_the_theory_are_named(ranking):
    data, _ = ranking
    learns = data["learns"][["CoRelNet + norm", "ESBN", "ESBN + norm"]]
    assert list(learns) == ["identity", "similarity", "under 90%"]
    assert list(data["theory_for_one_hot"][["feedforward", SVM]]) == ["must fail", "no theorem"]


def test_the_cost_covers_every_rate_and_is_not_guessed_for_a_users_model(ranking):
    data, shown = ranking
    weights, tried = 3 * 64 * 64 + 64, config().experiments["leaderboard_aba"].cells[0].candidates
    passes = len(tried) * tried[0].learner.epochs * 1000
    assert data.loc["feedforward", "weights"] == weights
    assert data.loc["feedforward", "training_gflop"] == pytest.approx(6 * weights * passes / 1e9)
    assert math.isnan(data.loc[SVM, "weights"])
    assert shown.loc[SVM, "GFLOP"] == "–"


def test_only_what_trains_itself_is_marked_as_outside_the_budget(inputs, ranking):
    data, shown = ranking
    assert list(data.index[~data["within_budget"]]) == [SVM]
    assert list(shown.loc[[SVM, "Abstractor"], "learner"]) == [f"{SVM} ‡", "Abstractor"]
    assert "‡ trains itself" in tables.cells(inputs).caption


def test_the_barriers_trials_go_on_from_the_rankings_and_take_no_entrant():
    jobs = make_plan(config()).jobs
    for task in ("same", "aba"):
        ranked, barrier = (
            [cell["key"] for cell in jobs["collect_results", name].settings["cells"]]
            for name in (f"leaderboard_{task}", f"leaderboard_{task}_barrier")
        )
        assert barrier == ranked[:1]


def test_the_table_of_cells_has_each_once(inputs):
    data = tables.cells(inputs).data
    assert len(data) == sum(len(config().experiments[name].cells) for name in RANKED)
    assert set(data.loc[data["diverged"] > 0, "learner"]) == {"LSTM"}


def test_the_figure_puts_each_value_in_its_learners_row(inputs):
    with house_style():
        names, one_hot, *_, pairs, _, _, near = figure.draw(inputs).axes
    rows = [label.get_text() for label in names.get_yticklabels()]
    dots = pd.Series(one_hot.lines[1].get_xdata(), rows)
    assert list(dots[["CoRelNet + norm", "ESBN", f"{SVM} ‡"]]) == pytest.approx([100, 60, 50])
    compared = [label.get_text() for label in pairs.get_yticklabels()]
    assert compared[:3] == [
        f"feedforward + {addition}" for addition in ("DR early", "DR mid", "norm")
    ]
    [segment] = near.collections[compared.index("CoRelNet + norm")].get_segments()
    assert list(segment[:, 0]) == [50, 100]
