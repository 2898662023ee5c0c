"""A learner and a task are one new file each."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from project import copy_project, run

TOYS = Path(__file__).parent / "toys"
KEYS = """
import sys; sys.path.insert(0, "workflow")
from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
for job in make_plan(load_config()).jobs.values(): print(job.name, job.key)
"""
STUDY = """
papers: false
experiments:
  toy:
    task: toy-task
    trials: 2
    learner:
      - {kind: toy-learner, gain: [0, 1]}
      - {kind: feedforward, units: 4, epochs: 40}
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = copy_project(tmp_path_factory.mktemp("extended"))
    (root / "keys.py").write_text(KEYS)
    (root / "study.yaml").write_text(STUDY)
    before = run("keys", cwd=root)
    for family in ("learner", "task"):
        shutil.copy(TOYS / f"toy_{family}.py", root / "workflow/identity_effects" / f"{family}s")
    run("snakemake", "--configfile", "study.yaml", "--cores", 2, cwd=root)
    return root, before


def test_no_job_of_the_papers_is_rekeyed(extended):
    root, before = extended
    assert sorted(run("keys", cwd=root).splitlines()) == sorted(before.splitlines())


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
