"""Submits, polls and cancels Snakemake's jobs, with the system's Python (3.6 or later).

A job leaves its exit status in a file. One that the scheduler has dropped without that file, as at
a time limit, has failed. Snakemake knows a job as "<scheduler's id>:<name of its files>".
"""

import json
import os
import re
import shlex
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import scheduler

# Relative, since schedulers read spaces, commas and colons in a log's path in their own ways.
FOLDER = Path(".snakemake/cluster")
# A shared file system may show the exit status late.
PATIENCE_SECONDS = 90
NOTICES = {
    "held": "is on hold, and the run waits until it is released",
    "stuck": "cannot start, and is cancelled",
    "unknown": "cannot be looked up, and the run waits for the scheduler",
}


def submit(jobscript: str) -> None:
    text = Path(jobscript).read_text(errors="surrogateescape")
    Path(jobscript).write_text(_with_quoted_python(text), errors="surrogateescape")
    job = json.loads(re.search(r"^# properties = (.*)", text, re.MULTILINE).group(1))
    rule, resources = job.get("rule", "group"), job["resources"]
    name = f"{rule}_{uuid.uuid4().hex[:12]}"
    needs = job["threads"], resources["mem_mb"], resources["runtime"], resources.get("gpu", 0)
    words = scheduler.submission(rule, FOLDER / f"{name}.log", *needs)
    words += shlex.split(os.environ.get("IDENTITY_EFFECTS_SUBMIT_OPTIONS", ""))
    FOLDER.mkdir(parents=True, exist_ok=True)
    exit_file = shlex.quote(str(_file(name, "exit").absolute()))
    script = f"#!/bin/sh\n{shlex.quote(jobscript)}\necho $? >{exit_file}\n"
    done = subprocess.run(words, input=os.fsencode(script), stdout=subprocess.PIPE)
    answer = done.stdout.decode(errors="replace")
    found = re.search(scheduler.commands()["id"], answer, re.MULTILINE)
    if done.returncode or not found:
        sys.exit(f"Error: {words[0]} took no job. {answer.strip()}")
    if "IDENTITY_EFFECTS_RUN" in os.environ:
        _enter(f"{found.group(1)}:{name}", os.environ["IDENTITY_EFFECTS_RUN"])
    print(f"{found.group(1)}:{name}")


def status(job: str) -> None:
    print(_outcome(job) or _poll(job))


def cancel(*jobs: str) -> None:
    """In one call, since Snakemake allows two seconds."""
    scheduler.cancel(*map(_number, jobs))


def watch(run: str) -> None:
    """Cancel what a run leaves behind. Snakemake misses the jobs that it is just polling."""
    with suppress(OSError):
        while True:
            os.kill(int(run.partition("_")[0]), 0)
            time.sleep(0.5)
    left = [job for job in _file(run, "jobs").read_text().split() if not _outcome(job)]
    if left:
        cancel(*left)
    _file(run, "jobs").unlink()


def _enter(job: str, run: str) -> None:
    is_first = not _file(run, "jobs").exists()
    with _file(run, "jobs").open("a") as entries:
        print(job, file=entries)
    if is_first:
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = [sys.executable, "-B", __file__, "watch", run]
        subprocess.Popen(command, start_new_session=True, **streams)


def _outcome(job: str) -> str:
    """Empty while the job has none."""
    code = _file(job, "exit").read_text().strip() if _file(job, "exit").exists() else ""
    return code and ("success" if code == "0" else "failed")


def _poll(job: str) -> str:
    """A job fails only once the scheduler says it is gone, so a retry never runs beside it."""
    state, reason = scheduler.state(_number(job))
    since = _file(job, state)
    if state != "unknown":
        for earlier in {"gone", "held", "unknown"} - {state}:
            with suppress(FileNotFoundError):
                _file(job, earlier).unlink()
    if state != "alive" and not since.exists():
        since.touch()
        if state in NOTICES:
            print(f"Job {_number(job)} {NOTICES[state]}: {reason}", file=sys.stderr)
    if state == "stuck":
        cancel(job)
    if state == "gone":
        is_overdue = time.time() - since.stat().st_mtime > PATIENCE_SECONDS
        if is_overdue or _file(job, "stuck").exists():
            _file(job, "exit").write_text("lost")
            return "failed"
    return "running"


def _with_quoted_python(jobscript: str) -> str:
    """Snakemake leaves the path of its interpreter unquoted."""
    python = r"(?<=&& )/((?!&& ).)*?(?= -m snakemake )"
    return re.sub(python, lambda found: shlex.quote(found.group()), jobscript)


def _number(job: str) -> str:
    return job.rpartition(":")[0]


def _file(job: str, suffix: str) -> Path:
    return FOLDER / f"{job.rpartition(':')[2]}.{suffix}"


if __name__ == "__main__":
    actions = {"submit": submit, "status": status, "cancel": cancel, "watch": watch}
    actions[sys.argv[1]](*sys.argv[2:])
