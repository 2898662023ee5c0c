"""A copy of the project with a study so small that tests can run the real workflow on it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import yaml

from project import ROOT, copy_project, run

STUDY = """
papers: false
experiments:
  letters:
    task: alphabet
    trials: 40
    encoding: [one-hot, {file: mine.csv}]
    learner: {kind: feedforward, units: 4, epochs: 3}
  pictures:
    task: {kind: digits, images: images.npz, images_per_class: 2}
    trials: 3
    encoding: [cnn-2]
    learner: {kind: lstm, units: 2, epochs: 3}
"""
PAGE = "write_page index"
LETTERS, PICTURES = "results/letters/ratings.csv", "results/pictures/ratings.csv"
EFFECT = "hash(1)"
"""As a line of a module, this counts as code for all that import it."""


def write_study(folder):
    (folder / "study.yaml").write_text(STUDY)
    write_encoding(folder / "mine.csv", seed=0)
    images = np.random.default_rng(0).integers(256, size=(2, 32, 6, 6), dtype=np.uint8)
    labels = np.arange(32) % 8
    np.savez(
        folder / "images.npz", x_train=images[0], y_train=labels, x_test=images[1], y_test=labels
    )


def write_encoding(path, seed):
    vectors = np.random.default_rng(seed).random((26, 26))
    rows = [[chr(ord("A") + i), *(f"{x:.3f}" for x in vector)] for i, vector in enumerate(vectors)]
    path.write_text("".join(",".join(row) + "\n" for row in rows))


def jobs(output):
    """The jobs in Snakemake's output as "rule name", without the keys in their names."""
    found = re.findall(r"^(?:local)?rule (\w+):\n(?: .*\n)*? +wildcards: name=(.*)", output, re.M)
    return sorted(re.sub(r"_[0-9a-f]{16}(-[0-9a-f]{8})?", "", " ".join(job)) for job in found)


def summaries(*experiments):
    rules = ["score_trials", "collect_results", "test_experiment", "describe_methods"]
    rules += ["plot_experiment"]
    return [
        PAGE,
        *(f"{rule} {name}" for name in experiments for rule in (*rules, "apply_theorems")),
    ]


def wait_until(condition, seconds=600):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Held:
    """A run in the background, one of whose jobs waits just before it stores a file."""

    def __init__(self, command, cwd, pattern, nth):
        self._flag, self._log = cwd / "paused", cwd / "held.log"
        pause = {
            "PAUSE": json.dumps([pattern, nth, str(self._flag)]),
            "PYTHONPATH": str(ROOT / "tests" / "workflow" / "pause"),
        }
        with self._log.open("w") as log:
            self.snakemake = subprocess.Popen(
                command,
                cwd=cwd,
                env=os.environ | pause,
                stdout=log,
                stderr=log,
                start_new_session=True,
                # A shell's background jobs inherit an ignored SIGINT.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def wait_for_job(self):
        wait_until(lambda: self._flag.exists() or self.snakemake.poll() is not None)
        assert self._flag.exists(), self._log.read_text()
        self.job = psutil.Process(int(self._flag.read_text()))

    def release(self):
        self._flag.unlink()

    def wait(self, succeeds):
        status = self.snakemake.wait(600)
        assert (status == 0) == succeeds, self._log.read_text()
        return self._log.read_text()


class TinyProject:
    def __init__(self, root):
        self.root, self.results = root, root / "results"
        self.package = root / "workflow" / "identity_effects"
        self._started = []

    @classmethod
    def create(cls, root):
        write_study(copy_project(root))
        return cls(root)

    def run(self, *arguments, succeeds=True, hooks=False):
        """Without the Snakefile's hooks, so that every job is listed."""
        arguments = [*self._complete(arguments), *["--no-hooks"] * (not hooks)]
        return run("snakemake", *arguments, cwd=self.root, succeeds=succeeds)

    def stale(self, *arguments):
        """The jobs that a run would start."""
        return jobs(self.run(*arguments, "--dry-run"))

    def untrained(self):
        """The study's cells that have no stored trials."""
        cells = [cell for job in self.plan() for cell in job["unkeyed"].get("cells", ())]
        return sorted(
            {cell["label"] for cell in cells if not (self.results / cell["file"]).exists()}
        )

    def plan(self, study="study.yaml"):
        """Its jobs, as this copy of the code plans them."""
        shutil.copy(ROOT / "tests/print_plan.py", self.root)
        return json.loads(run("print_plan", *filter(None, [study]), cwd=self.root))

    def hold(self, pattern, *arguments, nth=1, module="snakemake"):
        command = [sys.executable, "-m", module, *self._complete(arguments)]
        self._started.append(held := Held(command, self.root, pattern, nth))
        held.wait_for_job()
        return held

    def stop_started(self):
        for held in self._started:
            with suppress(ProcessLookupError):
                os.killpg(held.snakemake.pid, signal.SIGKILL)
            held.snakemake.wait()

    @contextmanager
    def study(self):
        """The settings, to be changed in place."""
        path = self.root / "study.yaml"
        settings = yaml.safe_load(path.read_text())
        yield settings
        path.write_text(yaml.safe_dump(settings))

    def replace(self, module, old, new):
        source = (self.package / module).read_text()
        assert old in source
        (self.package / module).write_text(source.replace(old, new))

    def edit(self, module, addition=EFFECT):
        with (self.package / module).open("a") as source:
            source.write(f"\n{addition}\n")

    def text(self, name):
        return (self.root / name).read_text()

    @staticmethod
    def _complete(arguments):
        return [*map(str, arguments), "--configfile", "study.yaml", "--cores", "2"]
