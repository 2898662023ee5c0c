"""The rules tell their reader the truth, and looking at a workflow changes nothing."""

import os
import re
import time

import pytest

from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
from project import ROOT
from tiny_project import PICTURES


def test_each_rule_names_what_its_jobs_read_and_only_settings_that_they_have():
    text = "".join(path.read_text() for path in (ROOT / "workflow" / "rules").glob("*.smk"))
    rules = dict(re.findall(r"^rule (\w+):\n((?: .*\n)+)", text, re.M))
    study = load_config([ROOT / "config" / "examples" / "first_study.yaml"], {"papers": False})
    jobs = [job for config in (load_config(), study) for job in make_plan(config).jobs.values()]
    assert rules.keys() == {job.rule for job in jobs}
    for name, body in rules.items():
        own = [job for job in jobs if job.rule == name]
        reads, settings = (
            set(re.findall(rf'job\.{f}\("(\w+)', body)) for f in ("reads", "setting")
        )
        assert {need.rule for job in own for need in job.needs} <= reads, name
        assert settings <= {setting for job in own for setting in job.settings}, name


def test_a_rule_whose_outputs_are_not_the_planned_ones_is_refused(fresh):
    fresh.replace("../rules/experiments.smk", "{name}/methods.md", "{name}/method.md")
    assert "describe_methods and files/layout.py" in fresh.run("--dry-run", succeeds=False)


@pytest.mark.parametrize(
    "looking",
    ["--dry-run", *(pytest.param(own, marks=pytest.mark.slow) for own in ("--dag", "--summary"))],
)
def test_looking_changes_no_result_and_no_assignment(project, looking):
    def state():
        folders = (project.results, project.root / ".snakemake" / "identity-effects")
        return {path: path.stat().st_mtime_ns for own in folders for path in own.rglob("*")}

    for path in (project.results / "letters").iterdir():
        os.utime(path, (time.time() + 3600,) * 2)
    with project.study() as study:
        study["statistics"] = {"alpha": 0.01}
    before = state()
    project.run(looking)
    assert state() == before


def test_a_report_of_outdated_files_is_refused(project):
    with project.study() as study:
        study["statistics"] = {"alpha": 0.01}
    refusal = project.run("--report", "report.html", succeeds=False)
    assert "out of date, such as results/letters/summary.csv" in refusal
    assert not (project.root / "report.html").exists()


@pytest.mark.slow
def test_a_report_after_the_run_has_the_new_files(project):
    with project.study() as study:
        study["statistics"] = {"alpha": 0.01}
    project.run("--report", "report.html", "--report-after-run")
    assert (project.root / "report.html").exists() and project.stale() == []


@pytest.mark.slow
def test_a_group_of_jobs_may_hold_a_dependency(fresh, finished):
    """The scheduler is a shell, which runs each submission at once."""
    output = fresh.run(
        PICTURES,
        *("--groups", "train_cnn=g", "encode_images=g", "--jobs", 1),
        *("--executor", "cluster-generic", "--cluster-generic-submit-cmd", "sh"),
    )
    assert "Group job g" in output
    assert fresh.text(PICTURES) == finished.text(PICTURES)


COUNT_TIMERS = """
onsuccess:
    import threading
    timers = [own for own in threading.enumerate() if isinstance(own, threading.Timer)]
    print("pending timers:", sum(not own.finished.is_set() for own in timers))
    for own in timers:
        own.cancel()
"""


def test_the_scheduler_keeps_one_timer_however_many_jobs_have_finished(project):
    with (project.root / "Snakefile").open("a") as snakefile:
        snakefile.write(COUNT_TIMERS)
    output = project.run("--forcerun", "describe_methods", "--max-jobs-per-timespan", "100/1h")
    assert "pending timers: 1\n" in output
