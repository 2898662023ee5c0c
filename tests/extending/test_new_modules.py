"""A learner, a task, an encoding and a measure are one new file each, and retrain nothing."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from identity_effects.store import storage
from project import copy_project, run

pytestmark = pytest.mark.integration
TOYS = Path(__file__).parent / "toys"
KEYS = """
import sys; sys.path.insert(0, "workflow")
from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
for job in make_plan(load_config()).jobs.values():
    if job.numbers_only: print(job.name, job.key)
"""
STORED = """
papers: false
experiments:
  stored:
    task: alphabet
    trials: 2
    learner: {kind: feedforward, units: 4, epochs: 10}
"""
ADDED = """
  toy:
    task: toy-task
    trials: 2
    learner:
      - {kind: toy-learner, gain: [0, 1]}
      - {kind: feedforward, units: 4, epochs: 40}
  neighbour:
    task: toy-task
    trials: 6
    learner: toy-neighbour
    keep: [items, weights]
  prepared:
    task: alphabet
    trials: 2
    encoding: {kind: toy-encoding, scale_file: scale.txt, normalise: [false, true]}
    learner: "sklearn.svm:SVC"
claims:
  - {name: seldom_wrong, experiment: neighbour, measure: toy_error, below: 0.5}
"""
RATE = """
import sys; sys.path.insert(0, "workflow")
from identity_effects.api import load_results
print(load_results("results/neighbour").network(5).rate(["YYZA", "YZYA", "YAZY"]).argmax(1))
"""
PRUNE = """
import sys; sys.path.insert(0, "workflow")
from identity_effects.cli.main import main
main(["prune", *sys.argv[1:]])
"""
FAMILIES = {
    "toy_learner": "learners",
    "toy_neighbour": "learners",
    "toy_task": "tasks",
    "toy_encoding": "encodings",
    "toy_error": "measures",
}


def stored_files(root):
    files = (
        path for name in ("datasets", "trials") for path in (root / "results" / name).rglob("*.h5")
    )
    return {path: path.stat().st_mtime_ns for path in files}


def costly_keys(root):
    return sorted(run("keys", cwd=root).splitlines())


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The project after both runs, and its costly keys and stored files after the first."""
    root = copy_project(tmp_path_factory.mktemp("extended"))
    (root / "keys.py").write_text(KEYS)
    (root / "study.yaml").write_text(STORED)
    run(
        "snakemake",
        "results/stored/measures.csv",
        "--configfile",
        "study.yaml",
        "--cores",
        2,
        cwd=root,
    )
    keys, files = costly_keys(root), stored_files(root)
    for name, family in FAMILIES.items():
        shutil.copy(TOYS / f"{name}.py", root / "workflow/identity_effects" / family)
    (root / "scale.txt").write_text("3")
    (root / "study.yaml").write_text(STORED + ADDED)
    run("snakemake", "--configfile", "study.yaml", "--cores", 2, cwd=root)
    return root, keys, files


def test_nothing_stored_is_made_again(extended):
    root, keys, files = extended
    assert len(files) == 2 and files.items() <= stored_files(root).items()
    assert len(list((root / "results/trials").iterdir())) == 8  # seven cells, and batches/
    assert keys and costly_keys(root) == keys


def test_a_new_measure_is_a_column_of_stored_trials_and_a_claim_can_name_it(extended):
    results = extended[0] / "results"
    measures = pd.read_csv(results / "stored/measures.csv")
    assert list(measures["toy_error"]) == pytest.approx(list(1 - measures["test_accuracy"]))
    assert list(pd.read_csv(results / "tables/study_claims.csv")["verdict"]) == ["supported"]


def test_a_learner_that_is_no_network_is_scored_described_and_kept(extended):
    root = extended[0]
    results = root / "results/neighbour"
    assert list(pd.read_csv(results / "measures.csv")["test_accuracy"]) == [1] * 6
    items = pd.read_csv(results / "items.csv")
    assert len(items) and (items["answer"] == items["label"]).all()
    methods = (results / "methods.md").read_text("utf-8")
    assert "learner was toy-neighbour" in methods and "TensorFlow" not in methods
    (root / "rate.py").write_text(RATE)
    assert run("rate", cwd=root).strip() == "[0 1 2]"


def test_an_encodings_job_runs_once_for_all_its_cells(extended):
    results = extended[0] / "results"
    assert len(list(results.glob("logs/prepare_encoding/*.log"))) == 1
    files = results.glob("datasets/alphabet_*.h5")
    peaks = sorted(storage.load(file, "data sets").arrays["codebook"].max() for file in files)
    assert peaks == [1, 1, 3]  # one-hot, normalised, and as computed
    assert "toy-encoding codes" in (results / "prepared/methods.md").read_text("utf-8")


def test_prune_lists_an_encodings_vectors_once_its_file_has_changed(extended):
    root = extended[0]
    (root / "other.txt").write_text("4")
    (root / "other.yaml").write_text((STORED + ADDED).replace("scale.txt", "other.txt"))
    (root / "prune.py").write_text(PRUNE)
    assert "nothing to prune" in run("prune", "study.yaml", cwd=root)
    assert "datasets/codes/toy-encoding_" in run("prune", "other.yaml", cwd=root)


def test_the_toy_learner_solves_the_toy_task_with_its_own_setting(extended):
    measures = pd.read_csv(extended[0] / "results/toy/measures.csv")
    idle, working = (measures[measures["gain"] == gain] for gain in (0, 1))
    assert list(working["test_accuracy"]) == [1, 1] and (working["held_out_gap"] > 0.9).all()
    assert list(idle["held_out_gap"]) == list(idle["gap"]) == pytest.approx([0, 0], abs=1e-9)
    assert list(idle["test_majority"]) == pytest.approx([1 / 3] * 2)
    assert list(measures["kind"]) == ["toy-learner"] * 4 + ["feedforward"] * 2


def test_they_describe_themselves_and_no_theorem_is_applied(extended):
    methods = (extended[0] / "results/toy/methods.md").read_text("utf-8")
    assert "find the repeat" in methods and "a gain of 0.0 or 1.0" in methods
    assert set(pd.read_csv(extended[0] / "results/toy/theory.csv")["conclusion"]) == {"none"}
