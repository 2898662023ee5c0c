"""The rules tell their reader the truth, and looking at a workflow changes nothing."""

import os
import re
import time

import pytest

from project import ROOT, run
from tiny_project import PAGE, PICTURES, jobs

RULES = "../rules/experiments.smk"


def test_the_manuals_new_stage_runs_and_so_does_an_edited_output(project):
    recipe = (ROOT / "docs" / "extending.md").read_text().partition("To add a stage")[2]
    code, job, rule = re.findall(r"```python\n(.*?)```", recipe, re.S)[:3]
    (project.package / "stages" / "count_ratings.py").write_text(code)
    project.replace("planning/summaries.py", "    return [\n", f"    return [\n{job},")
    project.edit(RULES, rule)
    project.replace(RULES, "{name}/summary.tex", "{name}/paper/summary.tex")

    ran = [
        f"{r} {e}" for r in ("count_ratings", "test_experiment") for e in ("letters", "pictures")
    ]
    assert [job for job in jobs(project.run()) if job != PAGE] == ran
    rows = project.text(PICTURES).count("\n") - 1
    assert project.text("results/pictures/count.txt") == f"{rows} ratings\n"
    assert "tabular" in project.text("results/letters/paper/summary.tex")


@pytest.mark.integration
def test_plain_snakemake_lists_no_job_but_one_that_fails_and_ends_with_the_page(project):
    arguments = ["snakemake", "--configfile", "study.yaml", "--cores", 1]
    (page := project.results / "index.html").unlink()
    printed = run(*arguments, cwd=project.root)
    assert not jobs(printed) and "2 of 2 steps" in printed and "ratings.csv" not in printed
    assert printed.endswith(f"\nAll of it on one page: {page.resolve()}\n") and page.is_file()
    assert jobs(max((project.root / ".snakemake/log").iterdir()).read_text()) == [PAGE]

    project.replace("reporting/page.html", "{{ title }}", "{{ misspelt }}")
    printed = run(*arguments, cwd=project.root, succeeds=False)
    assert "Error in rule write_page" in printed and "'misspelt' is undefined" in printed
    assert "one page" not in printed


@pytest.mark.parametrize(
    ("old", "new", "mend"),
    [
        ('plots=stage.reads("plot_experiment"),', "", 'stage.reads("plot_experiment")'),
        pytest.param(
            'RESULTS / "{name}.html"', '"results/{name}.html"', "RESULTS /", marks=pytest.mark.slow
        ),
        pytest.param(
            'stage = bridge.stage("write_page")', "", "bridge.stage(", marks=pytest.mark.slow
        ),
    ],
)
def test_a_rule_that_does_not_fit_the_plan_is_refused(fresh, old, new, mend):
    fresh.replace(RULES, old, new)
    error = fresh.run("--dry-run", succeeds=False).splitlines()[-1]
    assert error.startswith("Error: ") and "rule write_page" in error and mend in error


@pytest.mark.parametrize(
    "looking",
    [
        "--dry-run",
        "--touch",
        *(pytest.param(flag, marks=pytest.mark.slow) for flag in ("--dag", "--summary")),
    ],
)
def test_looking_changes_no_result_and_no_assignment(project, looking):
    def state():
        folders = (project.results, project.root / ".snakemake" / "identity-effects")
        return {path: path.stat().st_mtime_ns for top in folders for path in top.rglob("*")}

    for path in (project.results / "letters").iterdir():
        os.utime(path, (time.time() + 3600,) * 2)
    with project.study() as study:
        study["statistics"] = {"alpha": 0.01}
    before = state()
    printed = project.run(looking, succeeds=looking != "--touch")
    assert ("Error: --touch cannot make a result current" in printed) == (looking == "--touch")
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
    timers = [timer for timer in threading.enumerate() if isinstance(timer, threading.Timer)]
    print("pending timers:", sum(not timer.finished.is_set() for timer in timers))
    for timer in timers:
        timer.cancel()
"""


def test_the_scheduler_keeps_one_timer_however_many_jobs_have_finished(project):
    with (project.root / "Snakefile").open("a") as snakefile:
        snakefile.write(COUNT_TIMERS)
    limit = "--max-jobs-per-timespan=100/1h"
    output = project.run("--forcerun", "describe_methods", limit, hooks=True)
    assert "pending timers: 1\n" in output
