"""Runs the real workflow in a temporary folder."""

import atexit
import gc
import multiprocessing
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["pytest", "snakemake.cli", "h5py", "numpy.random", "pandas", "pydantic.main", "rich.progress"]
)


def copy_project(destination):
    """A copy whose code a test may edit."""
    for name in ("workflow", "config", "profiles", "envs"):
        shutil.copytree(ROOT / name, destination / name)
    shutil.copy(ROOT / "Snakefile", destination)
    return destination


def run(module, *arguments, cwd, succeeds=True, warm=True):
    """Run `python -m module`, and return all that it printed.

    If `warm`, the process is a fork of one that has imported libraries, and none of this package.
    """
    words = [module, *map(str, arguments)]
    with tempfile.NamedTemporaryFile() as log:
        if warm and sys.platform == "linux":
            process = _FORKS.Process(target=_main, args=(words, cwd, dict(os.environ), log.name))
            process.start()
            process.join()
            status = process.exitcode
        else:
            command = [sys.executable, "-m", *words]
            status = subprocess.call(command, cwd=cwd, stdout=log, stderr=log)
        printed = Path(log.name).read_text("utf-8")
    assert (status == 0) == succeeds, printed
    return printed


def _main(words, cwd, environment, log):
    gc.freeze()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = words
    sys.path.insert(0, str(cwd))
    try:
        runpy.run_module(words[0], run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # multiprocessing would skip them


def scheduled(output):
    """How many jobs of each rule Snakemake's output announces."""
    table = re.search(r"Job stats:\n.*\n[- ]+\n((?:.+\n)+?)total", output)
    return {rule: int(n) for rule, n in map(str.split, table[1].splitlines())} if table else {}
