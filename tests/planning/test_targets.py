import re
import subprocess
import sys

import pytest

from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
from project import copy_project, run


@pytest.fixture(scope="module")
def plan():
    return make_plan(load_config())


def behind(jobs):
    return {reached for job in jobs for reached in (job, *behind(job.needs))}


def cnn_epochs(plan, target):
    jobs = behind(plan.targets[target])
    return sorted(job.settings["epoch"] for job in jobs if job.rule == "train_cnn")


def test_figure_1_needs_neither_mnist_nor_another_learner(plan):
    jobs = behind(plan.targets["figure_1"])
    assert {job.rule for job in jobs} == {
        *("make_datasets", "train_cells", "score_trials", "collect_results", "draw_figure")
    }
    cells = [c for job in jobs if job.rule == "train_cells" for c in job.settings["cells"].values()]
    assert [cell["learner"]["kind"] for cell in cells] == ["feedforward"] * 9


def test_a_figure_needs_no_later_cnn_epoch_than_it_shows(plan):
    assert cnn_epochs(plan, "figure_5") == [1]
    assert cnn_epochs(plan, "figure_7") == [1, 12]
    assert cnn_epochs(plan, "deja_vu_figure_7") == [1, 12, 97]
    assert cnn_epochs(plan, "figure_6") == [1, 12, 97, 100]


def test_each_figure_of_the_paper_is_a_target(plan):
    for number in range(1, 11):
        png, pdf = plan.targets[f"figure_{number}"][0].outputs
        assert pdf.startswith(f"figures/fig{number:02d}_")
        assert png == pdf.replace(".pdf", ".png")


def test_every_file_has_one_writer(plan):
    files = [name for job in plan.jobs.values() for name in (*job.outputs, *job.side_outputs)]
    assert len(files) == len(set(files))


def test_jamais_vu_reads_test_images_and_deja_vu_training_images(plan):
    for target, split in (("figure_9", "test"), ("deja_vu_figure_9", "train")):
        jobs = [job for job in behind(plan.targets[target]) if job.rule == "make_datasets"]
        assert [job.inputs["softmax"].endswith(f"_{split}.h5") for job in jobs] == [True, True]


def test_planning_imports_no_scipy_and_statistics_and_figures_no_tensorflow():
    script = """
import importlib, sys
from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
plan = make_plan(load_config())
print("scipy" in sys.modules)
for job in plan.jobs.values():
    if job.rule in ("collect_results", "test_experiment", "plot_experiment", "draw_figure", "write_table"):
        for module in (f"stages.{job.rule}", *job.modules):
            importlib.import_module("identity_effects." + module.removeprefix("identity_effects."))
print("matplotlib" in sys.modules, "tensorflow" in sys.modules)
"""  # noqa: E501
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True", "False"], done.stderr


@pytest.mark.parametrize(("dimension", "most"), [(10, 40), (100, 10), (1000, 1)])
def test_more_trials_of_large_data_make_more_files_and_no_larger_ones(dimension, most):
    experiment = {"task": {"kind": "vectors", "dimension": dimension}, "trials": 100}
    jobs = make_plan(load_config(values={"papers": False, "experiments": {"e": experiment}})).jobs
    spans = [work.part for job in jobs.values() for work in job.work]
    assert max(map(len, spans)) == most
    assert sorted(trial for span in spans for trial in span) == list(range(100))


def test_the_cnn_comes_first_and_then_the_longest_training_jobs(plan, tmp_path):
    output = run("snakemake", "--dry-run", "figure_7", cwd=copy_project(tmp_path))
    listed = re.findall(
        r"rule (train_\w+):\n(?:  .*\n)*?    wildcards: name=(.+)\n    priority: (.+)", output
    )
    jobs = [plan.jobs[rule, name] for rule, name, _ in sorted(listed, key=lambda j: -float(j[2]))]
    assert [job.rule for job in jobs[:2]] == ["train_cnn"] * 2
    seconds = [job.seconds for job in jobs[2:]]
    assert seconds == sorted(seconds, reverse=True) and seconds[0] > seconds[-1]
