"""A PyTorch model in the workflow: without TensorFlow, without PyTorch, and with a GPU."""

import os
import shutil
import sys
from importlib.metadata import version
from importlib.util import find_spec

import pytest

from identity_effects.api import InputError, load_results
from identity_effects.config.loading import load_config
from identity_effects.config.serialised import serialise
from identity_effects.planning.plan import make_plan
from project import ROOT, run

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")
ABSTRACTOR = ROOT / "config/examples/abstractor.py"
STUDY = """\
experiments:
  mine:
    task: alphabet
    trials: 2
    learner: {{kind: "{}:build", optimizer: adam, epochs: 3}}
    keep: [weights]
"""


def run_without(library, model, folder, monkeypatch, succeeds=True):
    """In no process of the run can the library be imported."""
    (folder / "site").mkdir()
    (folder / "site/sitecustomize.py").write_text(f"import sys; sys.modules[{library!r}] = None")
    monkeypatch.setenv("PYTHONPATH", str(folder / "site"), prepend=os.pathsep)
    (folder / "study.yaml").write_text(STUDY.format(model))
    words = ("run", "study.yaml", "--output", "out", "--cores", 1)
    return run("identity_effects", *words, cwd=folder, succeeds=succeeds, warm=False)


@needs_torch
@pytest.mark.integration
def test_a_study_is_planned_and_run_without_tensorflow(tmp_path, monkeypatch):
    copy = shutil.copy(ABSTRACTOR, tmp_path)
    run_without("tensorflow", copy, tmp_path, monkeypatch)
    results = load_results(tmp_path / "out/mine")
    assert f"PyTorch {version('torch')}" in (results.folder / "methods.md").read_text()
    network = results.network(trial=1, build=f"{copy}:build")  # which checks the stored ratings
    assert network.activations(["Y Z"])["norm"].shape == (1, 2, 64)

    # What is assumed of the shipped file is what a build of its copy has found.
    monkeypatch.undo()
    keyed = []
    for model in (copy, ABSTRACTOR):
        (tmp_path / "study.yaml").write_text(STUDY.format(model))
        config = load_config([tmp_path / "study.yaml"], {"papers": False})
        keyed.append(serialise(config.experiments["mine"].cells[0]).learner.values)
    assert keyed[0] == keyed[1]


def test_without_pytorch_a_run_says_what_to_install_before_any_job(tmp_path, monkeypatch):
    printed = run_without("torch", ABSTRACTOR, tmp_path, monkeypatch, succeeds=False)
    [line] = printed.splitlines()
    assert '[torch]"' in line
    assert not (tmp_path / "out/datasets").exists()


def test_without_pytorch_a_users_module_gets_the_same_line(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    learner = f"{shutil.copy(ABSTRACTOR, tmp_path)}:build"
    experiments = {"mine": {"task": "alphabet", "learner": learner}}
    with pytest.raises(InputError, match=r'abstractor.py:build needs torch.*\[torch\]"$'):
        load_config(values={"papers": False, "experiments": experiments})


def test_only_the_jobs_of_a_model_on_a_gpu_ask_for_one():
    brief = {"kind": f"{ABSTRACTOR}:build", "epochs": 1}
    learners = [brief, brief | {"device": "gpu"}]
    experiment = {"task": "alphabet", "trials": 1, "learner": [*learners, "feedforward"]}
    plan = make_plan(load_config(values={"papers": False, "experiments": {"mine": experiment}}))
    asked = {
        (cell["learner"].get("device"), job.gpus)
        for job in plan.jobs.values()
        if job.rule == "train_cells"
        for cell in job.settings["cells"].values()
    }
    assert asked == {("cpu", 0), ("gpu", 1), (None, 0)}
