"""`keep` in the workflow, added to a study that has finished."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from identity_effects import api
from identity_effects.errors import DamagedFileError, InputError
from project import ROOT, run

pytestmark = pytest.mark.integration
SYMBOLS = ["NA", "007", "=1+1", "a,b", "é", "two words", "null", "-3"]
EXPERIMENT = {
    "task": {"kind": "alphabet", "symbols": SYMBOLS, "validation_symbols": 2},
    "trials": 2,
    "encoding": {"kind": "gaussian", "dimension": 4},
    "learner": [
        {"units": 4, "epochs": 7, "learning_rate": [1e-6, 0.5], "init_std": 1},
        {"kind": "siamese:build", "units": 3, "epochs": 2, "options": {"compare": "distance"}},
        {"kind": "sklearn.ensemble:RandomForestClassifier", "options": {"n_estimators": 3}},
    ],
    "select": ["learning_rate", "epochs"],
}
KINDS = ["feedforward", "siamese:build", "sklearn.ensemble:RandomForestClassifier"]


def run_study(folder, **more):
    study = {"papers": False, "experiments": {"kept": EXPERIMENT | more}}
    (folder / "study.yaml").write_text(yaml.safe_dump(study), "utf-8")
    arguments = ["-s", ROOT / "Snakefile", "--configfile", "study.yaml", "--cores", 2]
    return run("snakemake", "results/kept/measures.csv", *arguments, cwd=folder)


def trial_files(folder):
    return {path: path.read_bytes() for path in folder.glob("results/trials/*/*.h5")}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keep")
    shutil.copy(ROOT / "config/examples/siamese.py", folder)
    run_study(folder, learner=EXPERIMENT["learner"][2], select=[])
    before = trial_files(folder)
    return folder, before, run_study(folder, keep=["items", "weights"])


@pytest.fixture
def results(study):
    return api.load_results(study[0] / "results/kept")


def test_keeping_later_trains_again_says_so_and_changes_no_stored_trial(study):
    folder, before, printed = study
    assert before and before.items() <= trial_files(folder).items()
    assert "`keep` asks for what they did not store: 1" in printed


def test_items_give_the_stored_accuracy(results):
    items = pd.read_csv(results.folder / "items.csv")
    assert list(items) == ["kind", "trial", "split", "item", "label", "output"]
    items["right"] = (items["output"] > 0.5) == items["label"]
    stored = results.accuracy.set_index(["kind", "trial", "split"])["accuracy"]
    found = items.groupby(["kind", "trial", "split"])["right"].mean()[stored.index]
    assert list(found) == pytest.approx(list(stored), abs=1e-15)


def test_symbols_stay_text(results):
    assert {symbol for item in results.items["item"] for symbol in item.split(" | ")} == set(
        SYMBOLS
    )
    assert ",'=1+1 | " in (results.folder / "items.csv").read_text("utf-8")


@pytest.mark.parametrize("kind", KINDS)
def test_reloaded_weights_give_the_stored_ratings(study, results, kind):
    for trial in range(2):
        network = results.network(trial, kind=kind, build=f"{study[0]}/siamese.py:build")
        condition = "kind == @kind and trial == @trial"
        items = results.items.query(condition)
        for _, row in results.ratings.query(condition).iterrows():
            words = items.loc[items["split"] == f"probe {row['probe']}", "item"]
            assert network.rate(words).mean() == pytest.approx(row["rating"], abs=1e-6)
        np.testing.assert_allclose(network.rate(items["item"]), items["output"], atol=1e-6)


def test_own_code_runs_only_when_it_is_passed_and_must_be_the_same(study, results, tmp_path):
    with pytest.raises(InputError, match="Pass that as `build`"):
        results.network(kind="siamese:build")
    source = (study[0] / "siamese.py").read_text("utf-8")
    (tmp_path / "edited.py").write_text(source.replace("tanh", "relu"), "utf-8")
    with pytest.raises(InputError, match="does not give the stored ratings"):
        results.network(kind="siamese:build", build=f"{tmp_path}/edited.py:build")


def test_damaged_weights_are_refused(study, tmp_path):
    shutil.copytree(study[0] / "results", tmp_path / "copy")
    for path in tmp_path.glob("copy/trials/*/weights/0.h5"):
        path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(DamagedFileError):
        api.load_results(tmp_path / "copy/kept").network(kind="feedforward")
