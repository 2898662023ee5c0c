"""What each kind of change reruns. `project` is itself a moved copy of a finished project."""

import os
import py_compile
import re
import shutil
import time
from base64 import urlsafe_b64encode

import pytest
import yaml

from project import copy_project, run
from tiny_project import (
    EFFECT,
    LETTERS,
    PAGE,
    PICTURES,
    TinyProject,
    jobs,
    summaries,
    write_encoding,
)

ONE_HOT, MINE = "letters, one-hot", "letters, mine"


def both(*rules):
    return sorted([PAGE, *(f"{rule} {name}" for rule in rules for name in ("letters", "pictures"))])


def reverse_keys(value):
    if isinstance(value, dict):
        return {key: reverse_keys(value[key]) for key in reversed(value)}
    return value


def touch_against_the_flow(project):
    """Every input ends up newer than what is made from it."""
    order = ["receipts", "tests", "ratings", "trials", "datasets", "softmax", "cnn"]
    for path in project.root.rglob("*"):
        name = str(path.relative_to(project.root))
        age = next((i for i, word in reversed(list(enumerate(order))) if word in name), 2)
        os.utime(path, (time.time() - 100 + age,) * 2)


def test_nothing_reruns_after_changes_that_cannot_alter_a_result(project):
    for module in project.package.rglob("*.py"):
        source = module.read_text().replace('"""', '"""Reworded. ', 1)
        module.write_text(f"# A remark.\n\n{source}")
    study = project.root / "study.yaml"
    settings = reverse_keys(yaml.safe_load(study.read_text()))
    study.write_text(yaml.safe_dump(settings, sort_keys=False))
    touch_against_the_flow(project)
    shutil.rmtree(project.root / ".snakemake")
    arguments = ["--configfile", "study.yaml", "--cores", "7"]
    assert "Nothing to be done" in run("snakemake", *arguments, cwd=project.root)


@pytest.mark.integration
def test_a_run_looks_at_the_whole_graph_only_if_something_is_due(project):
    def considered(*arguments):
        return len(re.findall("^candidate job", project.run("--debug-dag", *arguments), re.M))

    assert considered() == 2  # the target, and one job
    assert considered("--rerun-triggers", "mtime", "code") > 10
    (table := project.root / PICTURES).unlink()
    assert considered() > 10 and table.exists()
    assert "Nothing to be done" in project.run("--batch", "reproduce=1/3")
    # What a kill between a job's receipt and its end leaves behind.
    marker = project.root / ".snakemake/incomplete" / urlsafe_b64encode(PICTURES.encode()).decode()
    marker.write_text("{}")
    assert considered() > 10 and not marker.exists()


def test_nothing_reruns_from_another_installation(project, tmp_path):
    snakefile = copy_project(tmp_path / "reinstalled") / "Snakefile"
    # Even with Snakemake's own triggers, which see every path that a rule is given.
    triggers = ["--rerun-triggers", "mtime", "params", "input", "code"]
    assert project.stale("--snakefile", snakefile, *triggers) == []


@pytest.mark.parametrize(
    ("module", "addition", "expected"),
    [
        ("reporting/plots/style.mplstyle", "font.size: 20", both("plot_experiment")),
        ("analysis/sweeps.py", EFFECT, both("test_experiment")),
        ("learners/lstm.py", EFFECT, ["train_cells pictures", *summaries("pictures")]),
    ],
)
def test_an_edit_reruns_what_imports_it_and_what_follows(project, module, addition, expected):
    project.edit(module, addition)
    assert project.stale() == sorted(expected)


def test_an_edit_to_one_paper_figure_changes_only_its_key_and_the_pages(fresh):
    before = fresh.plan(study=None)
    fresh.edit("papers/identity/model_diagram.py")
    changed = {job["name"] for job in fresh.plan(study=None) if job not in before}
    assert changed == {"fig05_digits_model", "record", "index"}


def test_the_significance_level_reruns_the_tests_and_what_states_it(project):
    with project.study() as study:
        study["statistics"] = {"alpha": 0.01}
    assert project.stale() == both("test_experiment", "describe_methods")


def test_a_learners_setting_reruns_its_cells_and_not_the_cnn(project):
    with project.study() as study:
        study["experiments"]["pictures"]["learner"]["units"] = 3
    assert project.stale() == sorted(["train_cells pictures", *summaries("pictures")])
    assert project.untrained() == ["pictures, cnn-2"]


def test_one_more_depth_encoding_or_experiment_adds_only_its_cells(project):
    with project.study() as study:
        letters = study["experiments"]["letters"]
        study["experiments"]["more"] = letters | {"encoding": ["one-hot", "distributed"]}
        letters["encoding"].append("haar")
        study["experiments"]["pictures"]["learner"]["depth"] = [1, 2]
    stale = project.stale()
    assert {job for job in stale if not job.startswith("train_cells")} == {
        "make_datasets alphabet_0-39",
        *summaries("letters", "more", "pictures"),
    }
    assert stale.count("make_datasets alphabet_0-39") == 2
    assert project.untrained() == [
        "letters, haar",
        "more, distributed",
        "pictures, cnn-2, depth 2",
    ]


@pytest.mark.slow
def test_one_more_depth_trains_only_that_depth(project):
    with project.study() as study:
        study["experiments"]["letters"]["learner"]["depth"] = [1, 2]
    output = project.run(LETTERS)
    assert jobs(output) == [
        "collect_results letters",
        "score_trials letters",
        "train_cells letters",
    ]
    trained = re.findall(r"depth (\d): trained (\d+) of 40", output)
    assert sorted(trained) == [("1", "0"), ("1", "0"), ("2", "40"), ("2", "40")]


def test_ten_more_trials_leave_the_first_forty_alone(project, finished):
    with project.study() as study:
        study["experiments"]["letters"]["trials"] = 50
    output = project.run(LETTERS)
    assert re.findall(r"trained ([1-9]\d*) of", output) == ["10", "10"]
    old, new = (set(copy.text(LETTERS).splitlines()) for copy in (finished, project))
    assert old < new
    assert {int(line.split(",")[1]) for line in new - old} == set(range(40, 50))


@pytest.mark.slow
def test_one_more_snapshot_leaves_the_others_and_their_cells(project):
    with project.study() as study:
        study["experiments"]["pictures"]["encoding"] = ["cnn-1", "cnn-2", "cnn-3"]
    assert [job for job in project.stale() if "/epoch" in job] == [
        f"{rule} images/epoch_00{n}" for rule in ("encode_images", "train_cnn") for n in (1, 3)
    ]
    assert project.untrained() == ["pictures, cnn-1", "pictures, cnn-3"]


@pytest.mark.slow
def test_one_more_snapshot_continues_from_the_nearest_earlier_one(project):
    with project.study() as study:
        study["experiments"]["pictures"]["encoding"] = ["cnn-2", "cnn-3"]
    [folder] = (project.results / "cnn").iterdir()
    output = project.run(folder.relative_to(project.root) / "epoch_003.h5")
    assert re.findall(r"epoch (\d+), test loss", output) == ["3"]


def test_a_changed_encoding_file_reruns_its_cells_despite_an_old_timestamp(project):
    write_encoding(project.root / "mine.csv", seed=1)
    os.utime(project.root / "mine.csv", (0, 0))
    expected = ["make_datasets alphabet_0-39", "train_cells letters", *summaries("letters")]
    assert project.stale() == sorted(expected)
    assert project.untrained() == [MINE]


@pytest.mark.integration
def test_a_stale_result_is_remade_without_snakemakes_records(project):
    """Fewer trials change every summary under its old name, and need no training."""
    shutil.rmtree(project.root / ".snakemake")
    with project.study() as study:
        study["experiments"]["letters"]["trials"] = 30
    output = project.run("results/letters/methods.md")
    assert re.findall(r"trained (\d+) of", output) == ["0", "0"]
    assert re.search(r"\b30\b", project.text("results/letters/methods.md"))
    assert project.stale() == [
        *(f"{rule} letters" for rule in ("apply_theorems", "plot_experiment", "test_experiment")),
        PAGE,
    ]


def test_a_stale_result_dated_in_the_future_is_remade(project):
    for path in (project.results / "letters").iterdir():
        os.utime(path, (time.time() + 3600,) * 2)
    project.edit("analysis/sweeps.py")
    assert project.stale() == both("test_experiment")


def test_forcing_a_current_job_hides_no_stale_one_below_it(project):
    touch_against_the_flow(project)
    project.edit("analysis/sweeps.py")
    stale = project.stale("--forcerun", "make_datasets")
    assert set(both("test_experiment")) <= set(stale)


def test_several_targets_can_be_named_at_once(fresh):
    assert {"collect_results letters", "train_cnn images/epoch_002"} <= set(
        fresh.stale(LETTERS, PICTURES)
    )


def test_deleted_data_sets_are_remade_without_retraining(project):
    shutil.rmtree(project.results / "datasets")
    assert {job.split()[0] for job in project.stale()} == {"make_datasets"}


@pytest.mark.integration
@pytest.mark.parametrize(
    "edited", ["workflow/identity_effects/tasks/common/datasets.py", "mine.csv"]
)
def test_what_is_edited_while_its_job_runs_is_not_stored_as_current(project, edited):
    """Undoing the edit restores the old key, so only a missing receipt can make the job rerun."""
    with project.study() as study:
        study["experiments"]["letters"] |= {"encoding": {"file": "mine.csv"}, "trials": 2}
    held = project.hold("datasets/alphabet", LETTERS, "--until", "make_datasets")
    path = project.root / edited
    original = path.read_text()
    path.write_text(f"{original}\n{EFFECT}\n")
    held.release()
    assert f"{path.name} changed after this run began" in held.wait(succeeds=False)
    path.write_text(original)
    assert "make_datasets alphabet_0-1" in project.stale()


@pytest.mark.slow
def test_no_trial_of_a_model_edited_mid_job_is_stored_under_its_old_key(fresh):
    model = fresh.root / "siamese.py"
    original = fresh.text("config/examples/siamese.py")
    model.write_text(original)
    with fresh.study() as study:
        letters = study["experiments"]["letters"]
        letters |= {"encoding": "one-hot", "trials": 4}
        letters["learner"]["kind"] = "siamese:build"
    held = fresh.hold(r"trials/.*\.h5", LETTERS, nth=2)
    model.write_text(f"{original}\n{EFFECT}\n")
    held.release()
    assert "siamese.py changed after this run began" in held.wait(succeeds=False)
    model.write_text(original)
    assert "trained 2 of 4" in fresh.run(LETTERS)


@pytest.mark.slow
def test_a_models_helper_is_not_run_from_outdated_bytecode(fresh):
    """The edit keeps the helper's size and timestamp, so Python would trust its cache."""
    helper = fresh.root / "helper.py"
    helper.write_text("raise RuntimeError('before')")
    os.utime(helper, (1000, 1000))
    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    helper.write_text("raise RuntimeError('edited')")
    os.utime(helper, (1000, 1000))
    (fresh.root / "model.py").write_text("def build(shape):\n    import helper\n")
    with fresh.study() as study:
        study["experiments"]["letters"] |= {
            "encoding": "one-hot",
            "learner": {"kind": "model:build"},
        }
    assert "RuntimeError: edited" in fresh.run(LETTERS, succeeds=False)


@pytest.mark.slow
def test_ratings_depend_on_neither_cores_nor_job_order_nor_batching(finished, tmp_path):
    other = TinyProject.create(tmp_path / "other")
    with other.study() as study:
        letters = study["experiments"]["letters"]
        study["experiments"]["early"] = letters | {"encoding": {"file": "mine.csv"}, "trials": 7}
        study["experiments"]["pictures"]["encoding"] = ["cnn-1"]
        del study["experiments"]["letters"]
    arguments = ["--configfile", "study.yaml", "--cores", "1", "--until", "train_cells"]
    run("snakemake", *arguments, cwd=other.root)
    shutil.copy(finished.root / "study.yaml", other.root)
    output = run("snakemake", LETTERS, PICTURES, *arguments[:4], cwd=other.root)
    assert f"{MINE}: trained 33 of 40" in output and f"{ONE_HOT}: trained 40 of 40" in output
    for ratings in (LETTERS, PICTURES):
        assert other.text(ratings) == finished.text(ratings)
