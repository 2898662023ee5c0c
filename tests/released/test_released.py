"""What commits ae9a707 and 591fc5e offered keeps working, and what they stored still opens."""

import inspect
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from identity_effects import api
from identity_effects.analysis.collection import collect
from identity_effects.cli.main import main
from identity_effects.config.entry import Entry
from identity_effects.config.loading import load_config
from identity_effects.core import registry
from identity_effects.learners.settings import Learner
from identity_effects.locations import PROJECT
from identity_effects.planning.plan import make_plan
from identity_effects.store.datasets import load_datasets
from identity_effects.store.trials import CellScores, load_trials
from identity_effects.theory.adversarial import with_adversarial_examples
from identity_effects.theory.coupling import swap_discrepancy
from identity_effects.theory.coverage import predict
from project import copy_project, run

HERE = Path(__file__).parent
STORED, SECOND = HERE / "format_1", HERE / "format_1_second"
RELEASED = yaml.safe_load((HERE / "interface.yaml").read_text("utf-8"))
TINY = yaml.safe_load((HERE / "study.yaml").read_text("utf-8"))["experiments"]["tiny"]
TABLES = ("ratings", "accuracy", "measures", "losses")


def test_rules_and_targets_keep_their_names(tmp_path):
    listed = run("snakemake", "--list-rules", cwd=copy_project(tmp_path))
    assert {*RELEASED["rules"], *RELEASED["targets"]} <= set(re.findall(r"^\w+", listed, re.M))


def test_results_keep_their_paths():
    files = {name for job in make_plan(load_config()).jobs.values() for name in job.outputs}
    assert set(RELEASED["products"]) <= {name.rpartition(".")[0] for name in files}
    assert {f"alphabet_lstm/{name}" for name in RELEASED["experiment_files"]} <= files


def test_config_keys_stay():
    settings = load_config().settings
    groups = {name: type(getattr(settings, name)) for name in ("cnn", "statistics", "scale")}
    for name, model in (groups | {"top": type(settings), "experiment": Entry}).items():
        assert set(RELEASED["keys"][name]) <= set(model.model_fields)
    for family in ("tasks", "encodings"):
        for kind, keys in RELEASED[family].items():
            assert set(keys) <= set(registry.load(family, kind).Settings.model_fields)


@pytest.mark.parametrize("kind", ["feedforward", "lstm", "mine:build"])
def test_a_learner_has_every_setting_with_its_default_whatever_its_kind(kind):
    expected = RELEASED["learner"] | {"kind": kind}
    assert {name: getattr(Learner(kind=kind), name) for name in expected} == expected


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (api.make_task, "task encoding trials seed"),
        (api.train, "task kind"),
        (api.load_results, "folder"),
        (predict, "learner dataset pair"),
        (swap_discrepancy, "learner dataset seed trial last_only"),
        (with_adversarial_examples, "dataset rng"),
    ],
)
def test_functions_keep_their_parameters(function, parameters):
    names = parameters.split()
    assert list(inspect.signature(function).parameters)[: len(names)] == names


def test_the_python_names_stay():
    assert {"InputError", "Task", "Trained", "load_results", "make_task", "train"} <= {*api.__all__}
    assert (PROJECT / "workflow" / "Snakefile").is_file()


@pytest.mark.parametrize(
    ("command", "flags"),
    [("init", ""), ("check", ""), ("run", "--output"), ("reproduce", "--quick --output")],
)
def test_commands_keep_their_flags(command, flags, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(flags.split()) <= set(capsys.readouterr().out.split())


def test_a_build_function_gets_a_pair_and_the_whole_learner(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import keras\n"
        "def build(shape, learner):\n"
        "    assert shape == (2, 26) and (learner.units, learner.gates) == (7, 'piecewise')\n"
        "    layers = [keras.layers.Flatten(), keras.layers.Dense(1, 'sigmoid')]\n"
        "    return keras.Sequential([keras.Input(shape), *layers])\n"
    )
    trained = api.train(api.make_task(trials=1), f"{tmp_path}/mine.py:build", units=7, epochs=1)
    assert trained.ratings["rating"].between(0, 1).all()


def test_a_stored_experiment_opens_whole():
    results = api.load_results(STORED / "tiny")
    assert (results.trials, results.swept) == (2, ["encoding", "kind"])
    for name in TABLES:
        written = pd.read_csv(STORED / "tiny" / f"{name}.csv")
        pd.testing.assert_frame_equal(getattr(results, name), written, check_dtype=False)


def test_stored_data_sets_and_trials_open_whole():
    [path] = STORED.glob("datasets/*.h5")
    ours = api.make_task(TINY["task"], "distributed", trials=2).datasets
    for trial, stored in load_datasets(path).items():
        np.testing.assert_array_equal(stored.codebook, ours[trial].codebook)
        for name, examples in (stored.splits | stored.probes).items():
            expected = (ours[trial].splits | ours[trial].probes)[name]
            np.testing.assert_array_equal(examples.items, expected.items)
    results = api.load_results(STORED / "tiny")
    for cell in results.cells:
        outcomes = load_trials(STORED / "trials" / cell["key"] / "0-1.h5")
        found = [trial.scores.ratings["YZ"] for trial in outcomes.values()]
        assert found == pytest.approx(list(results.rating("YZ", **cell["levels"])))


def test_the_same_study_gives_the_same_columns_and_numbers():
    """Up to the rounding of another processor."""
    trained = api.train(api.make_task(TINY["task"], "distributed", trials=2), **TINY["learner"])
    for name in TABLES:
        stored = getattr(api.load_results(STORED / "tiny"), name).drop(columns="encoding")
        ours = getattr(trained, name).iloc[:, : stored.shape[1]]
        pd.testing.assert_frame_equal(ours, stored, check_dtype=False, atol=1e-5)


@pytest.mark.parametrize("name", ["network", "trees"])
def test_the_second_releases_trials_give_its_tables_again(name):
    """Every stored number, through the migration and today's collecting."""
    results = api.load_results(SECOND / name)
    keys = [tried["key"] for cell in results.cells for tried in cell.get("candidates", [cell])]
    trials = {key: load_trials(*SECOND.glob(f"trials/{key}/*.h5")) for key in keys}
    scores = {
        key: CellScores({n: trial.scores for n, trial in trials[key].items()}, {}, {})
        for key in keys
    }
    _, tables = collect(
        results.description, scores, lambda key: {n: t.curves for n, t in trials[key].items()}
    )
    for table in TABLES:
        again, stored = tables[table].infer_objects(), getattr(results, table)
        pd.testing.assert_frame_equal(again, stored, check_dtype=False)


def test_the_second_releases_items_and_networks_open():
    results = api.load_results(SECOND / "network")
    items = results.items.query("trial == 1")
    rated = results.network(trial=1).rate(items["item"])
    np.testing.assert_allclose(rated, items["output"], atol=1e-5)


@pytest.mark.integration
def test_adopting_keeps_the_second_releases_trials(tmp_path):
    results = shutil.copytree(SECOND, tmp_path / "results")
    options = "-s", PROJECT / "Snakefile", "--configfile", HERE / "second_study.yaml", "--cores", 2
    target = "results/trees/measures.csv"
    printed = run("snakemake", target, *options, "--config", "adopt=true", cwd=tmp_path)
    assert re.findall(r"trained (\d) of 4", printed) == ["1", "1"]
    before, after = (api.load_results(folder / "trees") for folder in (SECOND, results))
    assert [len(note["trials"]) for note in after.adopted] == [3, 3]
    for table in TABLES:
        pd.testing.assert_frame_equal(getattr(after, table), getattr(before, table), rtol=1e-6)
