"""The profile for PBS, SGE and LSF, against stand-ins for their commands that run jobs here."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cluster_jobs import PROFILE, call, submit
from project import run
from tiny_project import LETTERS, PICTURES, wait_until

# A job's id is its process id, and it is listed for as long as its file exists.
SUBMIT = """
echo "$@" >>{folder}/submitted
script=$(cat)
[ -e {folder}/full ] && script=:
sh -c "touch {folder}/job.\\$\\$; sh -c \\"\\$0\\"; rm {folder}/job.\\$\\$" "$script" \
    >>{folder}/log 2>&1 &
echo "{submitted}"
"""
LIST = """
[ -e {folder}/answer ] && exec sh {folder}/answer
for id; do :; done
[ -e {folder}/job.${{id%.server}} ] && echo "{listed}" && exit
echo "{unknown}" >&2
exit 1
"""
CANCEL = 'echo "$@" >>{folder}/cancelled'
SCHEDULERS = {
    "pbs": {
        "names": ("qsub", "qstat", "qdel"),
        "submitted": "$!.server",
        "listed": "Job Id: $id\n    job_state = R",
        "unknown": "qstat: Unknown Job Id $id",
    },
    "sge": {
        "names": ("qsub", "qstat", "qdel"),
        "submitted": "$!",
        "listed": "=====\njob_number:     $id",
        "unknown": "Following jobs do not exist: \n$id",
    },
    "lsf": {
        "names": ("bsub", "bjobs", "bkill"),
        "submitted": "Job <$!> is submitted to default queue <normal>.",
        "listed": "RUN",
        "unknown": "Job <$id> is not found",
    },
}
PBS_HOLD = "Job Id: 7.server\n    job_state = H\n    Hold_Types = "
QHOST = """
<hostvalue name='num_proc'>-</hostvalue> <hostvalue name='mem_total'>-</hostvalue>
<hostvalue name='num_proc'>16</hostvalue> <hostvalue name='mem_total'>15.6G</hostvalue>
<hostvalue name='num_proc'>64</hostvalue> <hostvalue name='mem_total'>900.0M</hostvalue>
"""


def write_command(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(scheduler, complexes=""):
        folder, dialect = tmp_path / "scheduler", SCHEDULERS[scheduler]
        folder.mkdir()
        for name, body in zip(dialect["names"], (SUBMIT, LIST, CANCEL), strict=True):
            write_command(folder / name, body.format(folder=folder, **dialect))
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
        monkeypatch.delenv("SGE_ROOT", raising=False)
        if scheduler == "sge":
            monkeypatch.setenv("SGE_ROOT", str(folder))
            write_command(folder / "qconf", f'[ $1 = -sc ] && echo "{complexes}" || echo smp')
            write_command(folder / "qhost", f'echo "{QHOST}"')
        return folder

    return install


def answer(folder, text, fails=False):
    (folder / "answer").write_text(f'echo "{text}" >&{1 + fails}; exit {int(fails)}')


def status_an_hour_later(cwd):
    (cwd / ".snakemake/cluster").mkdir(parents=True, exist_ok=True)
    call("status.sh", "7:job", cwd=cwd)
    for note in cwd.glob(".snakemake/cluster/*"):
        os.utime(note, (0, note.stat().st_mtime - 3600))
    return call("status.sh", "7:job", cwd=cwd)


@pytest.mark.parametrize(
    ("scheduler", "request_"),
    [
        ("pbs", "-l select=1:ncpus=8:mem=900mb -l walltime=2:05:00"),
        ("sge", "-l mem_free=900M -l h_rt=2:05:00"),
        ("lsf", "-n 8 -R span[hosts=1] -R rusage[mem=900MB] -M 900MB -W 2:05"),
    ],
)
def test_a_job_is_submitted_polled_and_cancelled(
    install, tmp_path, monkeypatch, capfd, scheduler, request_
):
    folder = install(scheduler)
    monkeypatch.setenv("IDENTITY_EFFECTS_SUBMIT_OPTIONS", "-q long")
    job = submit("while [ ! -e go ]; do sleep 0.1; done; exit 3", tmp_path)
    try:
        assert (folder / "submitted").read_text().endswith(f"{request_} -q long\n")
        assert call("status.sh", job, cwd=tmp_path) == "running"
        call("cancel.sh", job, cwd=tmp_path)
        assert re.fullmatch(r"\d+(\.server)?\n", (folder / "cancelled").read_text())
    finally:
        (tmp_path / "go").touch()
    wait_until(lambda: call("status.sh", job, cwd=tmp_path) == "failed", seconds=60)
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    ("scheduler", "request_"),
    [("pbs", "mb:ngpus=1 "), ("sge", " -l gpu=1 "), ("lsf", " -gpu num=1 ")],
)
def test_a_job_may_ask_for_a_gpu(install, tmp_path, scheduler, request_):
    folder = install(scheduler)
    submit("true", tmp_path, gpu=1)
    assert request_ in (folder / "submitted").read_text()


@pytest.mark.parametrize(
    ("complexes", "threads", "request_"),
    [
        ("mem_free mf MEMORY <= YES NO 0 0", 1, "-pe smp 4 -l mem_free=3000M"),
        ("mem_free mf MEMORY <= YES NO 0 0", 8, "-pe smp 8 -l mem_free=3000M"),
        ("mem_free mf MEMORY <= YES YES 0 0", 8, "-pe smp 8 -l mem_free=375M"),
        ("virtual_free vf MEMORY <= YES JOB 0 0", 8, "-pe smp 8 -l virtual_free=3000M"),
        ("h_vmem h_vmem MEMORY <= FORCED YES 1G 0", 1, ".log -l h_vmem=7000M"),
    ],
)
def test_sge_is_asked_for_what_the_site_reserves(install, tmp_path, complexes, threads, request_):
    folder = install("sge", complexes)
    submit("true", tmp_path, threads, mem_mb=3000)
    assert f"{request_} -l h_rt" in (folder / "submitted").read_text()


@pytest.mark.parametrize(
    ("scheduler", "text", "fails"),
    [
        ("pbs", "qstat: Unknown Job Id 7.server", True),
        ("pbs", "qstat: 7.server Job has finished, use -x or -H", True),
        ("sge", "Following jobs do not exist: \n7", True),
        ("lsf", "Job <7> is not found", True),
        ("lsf", "EXIT", False),
    ],
)
def test_a_job_that_vanishes_fails_after_a_while(install, tmp_path, scheduler, text, fails):
    """At a time limit, the scheduler kills a job before it can leave its exit status."""
    answer(install(scheduler), text, fails)
    (tmp_path / ".snakemake/cluster").mkdir(parents=True)
    assert [call("status.sh", "7:job", cwd=tmp_path) for _ in range(2)] == ["running"] * 2
    assert status_an_hour_later(tmp_path) == "failed"


@pytest.mark.parametrize(
    ("scheduler", "text", "fails", "notice"),
    [
        ("pbs", "qstat: cannot connect to server a (errno=15010)", True, "cannot be looked up"),
        ("sge", "error: commlib error: got select error", True, "cannot be looked up"),
        ("lsf", "LSF is down. Please wait ...", True, "cannot be looked up"),
        ("pbs", f"{PBS_HOLD}u", False, "is on hold"),
        ("pbs", f"{PBS_HOLD}s\n    depend = afterok:6.server", False, "is on hold"),
        ("lsf", "PSUSP", False, "is on hold"),
    ],
)
def test_a_job_that_may_yet_finish_is_waited_for_with_one_notice(
    install, tmp_path, capfd, scheduler, text, fails, notice
):
    answer(folder := install(scheduler), text, fails)
    assert status_an_hour_later(tmp_path) == "running"
    assert capfd.readouterr().err.count(f"Job 7 {notice}") == 1
    assert not (folder / "cancelled").exists()


@pytest.mark.parametrize(
    ("scheduler", "text"),
    [
        ("pbs", f"{PBS_HOLD}s\n    comment = job held, too many failed attempts to run"),
        ("sge", "job_number: 7\nerror reason    1:      too many failed attempts to run"),
    ],
)
def test_a_job_that_cannot_start_is_cancelled_and_then_fails(
    install, tmp_path, capfd, scheduler, text
):
    answer(folder := install(scheduler), text)
    assert status_an_hour_later(tmp_path) == "running"  # since the stand-in still lists it
    assert set((folder / "cancelled").read_text().split()) == {"7"}
    assert "too many failed attempts" in capfd.readouterr().err
    (folder / "answer").unlink()
    assert call("status.sh", "7:job", cwd=tmp_path) == "failed"


def test_jobs_are_cancelled_in_one_call(install, tmp_path):
    folder, numbers = install("pbs"), [f"{number}.server" for number in range(20)]
    call("cancel.sh", *(f"{number}:job" for number in numbers), cwd=tmp_path)
    assert (folder / "cancelled").read_text() == " ".join(numbers) + "\n"


def write_workflow(folder, jobs):
    (folder / "Snakefile").write_text(
        f"rule all:\n    input: expand('{{n}}.txt', n=range({jobs}))\n"
        "rule one:\n    output: '{n}.txt'\n    resources: mem_mb=100, runtime=1\n"
        "    shell: 'touch {output}'\n"
    )


def test_the_profile_the_interpreter_and_the_results_may_have_spaces_in_their_paths(
    install, tmp_path
):
    install("pbs")
    clone = shutil.copytree(PROFILE, tmp_path / "my clone" / "a profile").parent
    (clone / "environment").symlink_to(sys.prefix)
    write_workflow(clone, jobs=1)
    python = clone / "environment" / Path(sys.executable).relative_to(sys.prefix)
    options = ["--profile", clone / "a profile", "--seconds-between-status-checks", "1"]
    subprocess.run([python, "-m", "snakemake", *options], cwd=clone, check=True)
    assert (clone / "0.txt").exists()
    assert "Nothing to be done" in run("snakemake", *options, cwd=clone)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_while_it_polls_leaves_no_job_queued(install, tmp_path, stop):
    folder = install("pbs")
    (folder / "full").touch()
    # Once all are queued, the scheduler answers only when the test lets it.
    (folder / "answer").write_text(
        f"[ $(cat {tmp_path}/log | grep -c Submitted) = 3 ] && touch {folder}/polling && "
        f"while [ ! -e {folder}/go ]; do sleep 0.1; done; echo '    job_state = Q'"
    )
    write_workflow(tmp_path, jobs=3)
    options = ["--profile", PROFILE, "--seconds-between-status-checks", "1"]
    with (tmp_path / "log").open("w") as log:
        snakemake = subprocess.Popen(
            [sys.executable, "-m", "snakemake", *options],
            cwd=tmp_path,
            stderr=log,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        wait_until((folder / "polling").exists, seconds=120)
    finally:
        snakemake.send_signal(stop)
        (folder / "go").touch()
        snakemake.wait(120)
    queued = set(re.findall(r"external jobid '(\S+):", (tmp_path / "log").read_text()))
    (cancelled := folder / "cancelled").touch()
    wait_until(lambda: set(cancelled.read_text().split()) == queued, seconds=30)


@pytest.mark.slow
def test_the_profile_gives_the_local_ratings_and_retries_a_stopped_job(install, fresh, finished):
    folder = install("pbs")
    held = fresh.hold(
        r"trials/.*/0-39\.h5",
        *(LETTERS, PICTURES),
        *("--profile", "profiles/cluster-generic", "--set-threads", "train_cnn=1"),
        *("--jobs", 2, "--seconds-between-status-checks", 1),
        nth=31,
    )
    held.job.terminate()
    held.wait(succeeds=True)
    assert "trained 10 of 40" in (folder / "log").read_text()
    for ratings in (LETTERS, PICTURES):
        assert fresh.text(ratings) == finished.text(ratings)
    requests = re.findall(r"-N (\w+) .*mem=(\d+)mb", (folder / "submitted").read_text())
    assert {rule for rule, _ in requests} == {"train_cnn", "encode_images", "train_cells"}
    first, other, retry = sorted(int(amount) for rule, amount in requests if rule == "train_cells")
    assert 2 * first == 2 * other == retry
