"""Interruptions, damage and rival runs."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest

from identity_effects.store import storage
from project import run
from tiny_project import LETTERS, PICTURES, has_ended, jobs, summaries, wait_until


def kill_snakemake(held):
    held.snakemake.kill()


def kill_everything(held):
    os.killpg(held.snakemake.pid, signal.SIGKILL)


def press_ctrl_c(held):
    os.killpg(held.snakemake.pid, signal.SIGINT)


def reach_time_limit(held):
    held.job.terminate()


def interrupt(held, blow):
    blow(held)
    held.wait(succeeds=False)
    wait_until(lambda: has_ended(held.job), seconds=60)


def temporaries(project):
    return list(project.results.rglob(".*.tmp*"))


def remove(project, *folders):
    for folder in folders:
        shutil.rmtree(project.results / folder)


@pytest.mark.integration
@pytest.mark.parametrize(
    "blow",
    [
        kill_snakemake,
        *(
            pytest.param(blow, marks=pytest.mark.slow)
            for blow in (kill_everything, press_ctrl_c, reach_time_limit)
        ),
    ],
)
def test_interrupted_training_loses_one_trial_and_ends_the_same(project, finished, blow):
    remove(project, "trials", "letters")
    interrupt(project.hold(r"trials/.*\.h5", LETTERS, nth=31), blow)
    assert temporaries(project) or blow is press_ctrl_c
    assert re.findall(r"trained (\d+) of", project.run(LETTERS)) == ["10", "40"]
    assert project.text(LETTERS) == finished.text(LETTERS)
    assert not temporaries(project)


@pytest.mark.integration
@pytest.mark.parametrize(
    "blow", [signal.SIGTERM, pytest.param(signal.SIGKILL, marks=pytest.mark.slow)]
)
def test_a_signal_to_the_command_alone_ends_its_training(project, blow):
    """The job is held for good, so only the signal can end it."""
    remove(project, "trials", "letters")
    held = project.hold(r"trials/.*\.h5", "run", "study.yaml", LETTERS, module="identity_effects")
    started = psutil.Process(held.snakemake.pid).children(recursive=True)
    held.snakemake.send_signal(blow)
    wait_until(lambda: all(map(has_ended, started)), seconds=60)
    held.wait(succeeds=False)


@pytest.mark.slow
def test_a_killed_cnn_loses_one_epoch_and_ends_the_same(fresh, finished):
    interrupt(fresh.hold("towards_2", PICTURES, nth=2), kill_everything)
    assert re.findall(r"epoch (\d+), test loss", fresh.run(PICTURES)) == ["2"]
    assert fresh.text(PICTURES) == finished.text(PICTURES)


@pytest.mark.slow
def test_ctrl_c_in_a_short_job_needs_no_cleaning_up(project, finished):
    remove(project, "letters")
    interrupt(project.hold("accuracy.csv", LETTERS), press_ctrl_c)
    project.run(LETTERS)
    assert project.text(LETTERS) == finished.text(LETTERS)


@pytest.mark.slow
def test_a_second_run_is_refused_from_any_working_directory(project, finished, tmp_path):
    remove(project, "letters")
    held = project.hold("accuracy.csv", LETTERS)
    elsewhere = [
        *("--snakefile", project.root / "Snakefile", "--configfile", project.root / "study.yaml"),
        *("--config", f"results={project.results}", "seed=1", "--cores", 1),
    ]
    for refusal in (
        run("snakemake", *elsewhere, "--until", "make_datasets", cwd=tmp_path, succeeds=False),
        project.run(LETTERS, succeeds=False),
    ):
        assert f"is in use by process {held.snakemake.pid} on" in refusal
        assert "Traceback" not in refusal
    assert project.stale(LETTERS) == ["collect_results letters"]  # looking is allowed
    held.release()
    held.wait(succeeds=True)
    assert project.text(LETTERS) == finished.text(LETTERS)


@pytest.mark.slow
def test_a_run_killed_on_another_host_is_left_to_the_user(project):
    remove(project, "letters")
    interrupt(project.hold("accuracy.csv", LETTERS), kill_everything)
    elsewhere = {"host": "login2", "boot": "another"}
    for record in project.root.rglob(".owners/*.json"):
        record.write_text(json.dumps(json.loads(record.read_text()) | elsewhere))
    refusal = project.run(LETTERS, succeeds=False)
    assert list(project.root.glob(".snakemake/locks/*.lock"))
    [advice] = re.findall(r"on login2\..* delete (.*) and run once with --unlock", refusal)
    os.remove(advice)  # noqa: PTH107
    project.run("--unlock")
    assert jobs(project.run(LETTERS)) == ["collect_results letters"]


def test_damaged_results_are_named_and_remade_without_further_training(project):
    [snapshot] = project.results.glob("cnn/*/epoch_002.h5")
    [trials] = project.results.glob("trials/*/0-2.h5")
    damaged = [snapshot, trials, project.root / LETTERS]
    for path in damaged:
        content = bytearray(path.read_bytes())
        content[-2] ^= 1
        path.write_bytes(content)
    output = project.run("--dry-run")
    for path in damaged:
        assert f"{path.relative_to(project.root)} is damaged" in output
    work = ["train_cells pictures", "train_cnn images/epoch_002"]
    assert jobs(output) == sorted({*work, *summaries("letters")} - {"score_trials letters"})


@pytest.mark.slow
def test_a_truncated_trial_file_is_retrained_and_not_read(project, finished):
    path = next(project.results.glob("trials/*/0-39.h5"))
    os.truncate(path, path.stat().st_size // 2)
    remove(project, "letters")
    assert sorted(re.findall(r"trained (\d+) of", project.run(LETTERS))) == ["0", "40"]
    assert project.text(LETTERS) == finished.text(LETTERS)


@pytest.mark.slow
def test_an_input_replaced_after_planning_is_not_read(project):
    remove(project, "letters")
    held = project.hold(r"receipts/collect_results", "results/letters/methods.md")
    with (project.results / "letters" / "experiment.json").open("a") as description:
        description.write("\n")
    held.release()
    assert "experiment.json is missing or damaged" in held.wait(succeeds=False)


@pytest.mark.integration
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_gives_one_line_and_loses_nothing(project, finished):
    """From its third file on, the job may write no more than 100 bytes."""
    remove(project, "letters")
    held = project.hold("ratings.csv", LETTERS)
    held.job.rlimit(resource.RLIMIT_FSIZE, (100, 100))
    held.release()
    output = held.wait(succeeds=False)
    assert "Error: results/letters/accuracy.csv: File too large. Mend that" in output
    assert "Traceback" not in output and not temporaries(project)
    assert jobs(project.run(LETTERS)) == ["collect_results letters"]
    assert project.text(LETTERS) == finished.text(LETTERS)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_keeps_the_trials_that_were_stored(project, finished):
    remove(project, "trials", "letters")
    held = project.hold(r"trials/.*\.h5", LETTERS, nth=30)
    held.job.rlimit(resource.RLIMIT_FSIZE, (100, 100))
    held.release()
    assert re.search(r"Error: results/trials/.*: File too large", held.wait(succeeds=False))
    assert re.findall(r"trained (\d+) of", project.run(LETTERS)) == ["10", "40"]
    assert project.text(LETTERS) == finished.text(LETTERS)


@pytest.mark.slow
def test_diverged_trials_are_reported_and_kept(fresh):
    with fresh.study() as study:
        letters = study["experiments"]["letters"]
        letters |= {"encoding": "one-hot", "trials": 3}
        letters["learner"] |= {"learning_rate": 1e38, "depth": 3, "init_std": 10}
    assert "trials [0, 1, 2] diverged (NaN)" in fresh.run("letters")
    ratings = pd.read_csv(fresh.root / LETTERS)
    assert set(ratings["trial"]) == {0, 1, 2} and ratings["rating"].isna().all()
    assert "3 trials diverged" in fresh.text("results/letters/findings.txt")


def test_stored_files_need_no_file_lock(tmp_path):
    """A lock held elsewhere refuses HDF5's own, as a file system without locks does."""
    path = tmp_path / "stored.h5"
    storage.save(path, "numbers", {"values": np.arange(3)}, {})
    script = (
        "import fcntl, pathlib, sys, h5py\n"
        "from identity_effects.store import storage\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "fcntl.flock(held := path.open(), fcntl.LOCK_EX)\n"
        "print(storage.load(path, 'numbers').arrays['values'], flush=True)\n"
        "h5py.File(path)\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, path],
        env=os.environ | {"HDF5_USE_FILE_LOCKING": "TRUE"},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "[0 1 2]\n" and "unable to lock file" in done.stderr
