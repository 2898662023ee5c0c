"""What each job cost, on which commit and processor. An interrupted attempt counts too."""

import json
import platform
import re
import subprocess
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from identity_effects.files import storage
from identity_effects.locations import PROJECT

TIMINGS = ".timings"
_EVERY_SECONDS = 30


@contextmanager
def timed(results: Path, rule: str, key: str) -> Iterator[None]:
    path = results / TIMINGS / f"{key}_{uuid.uuid4().hex[:8]}.json"
    facts: dict[str, Any] = {
        "rule": rule,
        "key": key,
        "commit": _commit(),
        "processor": _processor(),
        "versions": storage.library_versions(),
    }
    started, finished = time.monotonic(), threading.Event()

    def write() -> None:
        seconds = {"seconds": time.monotonic() - started, "cpu_seconds": time.process_time()}
        with suppress(OSError):  # a full disk is for the job to report
            storage.write_text(path, json.dumps(facts | seconds))

    def keep_writing() -> None:
        while not finished.wait(_EVERY_SECONDS):
            write()

    writer = threading.Thread(target=keep_writing, daemon=True)
    writer.start()
    try:
        yield
    finally:
        finished.set()
        writer.join()
        write()


def attempts(results: Path, keys: list[str]) -> list[dict[str, Any]]:
    """Every attempt at the jobs with these keys."""
    files = sorted(file for key in keys for file in (results / TIMINGS).glob(f"{key}_*.json"))
    return [json.loads(file.read_bytes()) for file in files]


def _commit() -> str:
    if (PROJECT / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "--no-optional-locks", "describe", "--always", "--dirty"]
            done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=True)
            return done.stdout.strip()
    return "unknown"


def _processor() -> str:
    with suppress(OSError):
        if name := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return name[1]
    return platform.processor() or platform.machine()
