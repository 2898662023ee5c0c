"""What `identity-effects` prints, and how it fails."""

import io
import os
import pty
import re
import signal
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from identity_effects.cli.display import Display
from identity_effects.cli.main import main
from identity_effects.cli.snakemake_options import seen_from
from identity_effects.cli.tracking import Tracker
from identity_effects.core import progress
from identity_effects.core.jobs import Job
from identity_effects.engine.forecast import forecast
from identity_effects.engine.receipts import receipt_name
from identity_effects.store import storage
from project import run
from tiny_project import Held

NO_SIGMOID = """
import keras
def build(shape):
    return keras.Sequential([keras.Input(shape), keras.layers.Flatten(), keras.layers.Dense(1)])
"""
# Classifiers need no TensorFlow, and the second cannot be fitted.
HALF_BROKEN = """
experiments:
  e:
    task: alphabet
    trials: 2
    learner: {kind: "sklearn.neighbors:KNeighborsClassifier", options: {n_neighbors: [1000, 3]}}
"""
SOUND = HALF_BROKEN.replace("1000", "1")


def study(folder, text):
    (folder / "study.yaml").write_text(text)
    return str(folder / "study.yaml")


def test_a_failure_ends_with_its_cause_and_the_other_cells_get_their_tables(tmp_path):
    study(tmp_path, HALF_BROKEN)
    printed = run("identity_effects", "run", "study.yaml", cwd=tmp_path, succeeds=False)
    assert (
        printed.splitlines()[-1].startswith("Error: ") and "n_neighbors" in printed.splitlines()[-1]
    )
    assert "Incomplete: 1 cell failed" in printed and "Traceback" not in printed
    assert list(pd.read_csv(tmp_path / "results/e/summary.csv")["n_neighbors"]) == [3]
    assert "Incomplete" in (tmp_path / "results/e/summary.md").read_text("utf-8")


@pytest.mark.integration
@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_a_signal_stops_the_run_and_says_how_to_resume(tmp_path, send, number):
    """One cell is complete, so after a failure a second run would make its tables."""
    command = [sys.executable, "-m", "identity_effects", "run", study(tmp_path, SOUND)]
    held = Held(command, tmp_path, r"trials/.*\.h5", 3)
    held.wait_for_job()
    send(held.snakemake.pid, number)
    printed = held.wait(succeeds=False)
    assert printed.endswith("run the same command to resume.\n") and "Error" not in printed
    assert held.snakemake.returncode == 128 + number and not (tmp_path / "results/e").exists()


@pytest.mark.integration
def test_a_flag_that_tensorflow_does_not_know_is_named_as_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("XLA_FLAGS", "--xla_no_such_flag=1")
    learners = '["sklearn.tree:DecisionTreeClassifier", {kind: feedforward, epochs: 1}]'
    study(tmp_path, f"experiments: {{e: {{task: alphabet, trials: 2, learner: {learners}}}}}")
    printed = run("identity_effects", "run", "study.yaml", cwd=tmp_path, succeeds=False)
    assert "Unknown flag in XLA_FLAGS: --xla_no_such_flag=1. Mend" in printed.splitlines()[-1]
    assert "killed" not in printed and printed.count("Running ") == 1


@pytest.mark.integration
def test_a_run_needs_no_writable_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", f"{study(tmp_path, SOUND)}/home")
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"):
        monkeypatch.delenv(name, raising=False)
    arguments = "run", "study.yaml", "--output", "out"
    printed = run("identity_effects", *arguments, cwd=tmp_path, warm=False)
    assert (tmp_path / "out/e/ratings.png").exists() and "study.yaml/home" not in printed
    assert {path.name for path in tmp_path.iterdir()} == {"study.yaml", "out"}


def test_a_terminal_gets_a_bar_and_paths_start_where_the_user_stands(tmp_path):
    (tmp_path / "codes.csv").write_text(
        "".join(f"{symbol},{i}.5,1.5\n" for i, symbol in enumerate("abcdef"))
    )
    arguments = ["run", study(tmp_path, HALF_BROKEN), "--until", "make_datasets", "--output", "out"]
    arguments += ["--config", "experiments={e: {encoding: {file: codes.csv}}}"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "identity_effects", *arguments],
        cwd=tmp_path,
        stderr=terminal,
        stdout=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as running:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # as a terminal ends
            while chunk := os.read(screen, 4096):
                shown += chunk
    assert running.returncode == 0, shown
    assert "━" in shown.decode() and "Finished 1 of 1 job" in shown.decode()
    assert "wildcards" not in shown.decode()
    assert "wildcards" in (tmp_path / "out/logs/snakemake.log").read_text()


def test_a_crash_is_named_by_its_exceptions_first_line():
    try:
        raise ValueError("the cause\n  a detail\nand a link")
    except ValueError:
        remarks = ["a remark", *traceback.format_exc().splitlines()]
    tracker = SimpleNamespace(remarks=lambda _: remarks, fatal_error=lambda _: ("", ""), log=str)
    said = Display._cause(SimpleNamespace(tracker=tracker), "a.log")
    assert said == ["Error: ValueError: the cause. See a.log"]


def test_a_graph_is_all_that_is_printed(tmp_path):
    command = [
        sys.executable,
        "-m",
        "identity_effects",
        "run",
        study(tmp_path, HALF_BROKEN),
        "--dag",
    ]
    graph = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert graph.startswith("digraph") and graph.rstrip().endswith("}")


def test_paths_among_snakemakes_options_keep_their_meaning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed = [
        "out/e/ratings.csv",
        "e/tests.csv",
        "--archive",
        "a.tar",
        "--conda-prefix=c",
        "--report",
    ]
    assert list(seen_from(Path("out"), typed)) == [
        *("e/ratings.csv", "e/tests.csv", "--archive", f"{tmp_path}/a.tar"),
        *(f"--conda-prefix={tmp_path}/c", f"--report={tmp_path}/report.html"),
    ]


def test_a_dry_run_ends_with_the_time_on_the_given_cores(tmp_path):
    def minutes(*options):
        last = run("identity_effects", "run", path, "-n", *options, cwd=tmp_path).splitlines()[-1]
        found = re.fullmatch(rf"This run would take about (\d+) min on {options[1]} cores?\.", last)
        return int(found[1])

    text = "seed: 1\nexperiments: {e: {task: alphabet, trials: 400, learner: lstm}}"
    path = study(tmp_path, text)  # with a seed that the record lacks
    assert minutes("--cores", 1) == pytest.approx(2 * minutes("--jobs", 2), abs=1)


def test_a_forecast_leaves_out_what_is_stored_and_shortens_a_chain_only_by_threads():
    first = Job("train_cnn", "first", {}, seconds=1200)
    second = Job("train_cnn", "second", {}, needs=(first,), seconds=2400)
    assert "60 min on 8 cores" in forecast({first: 1, second: 1}, {}, {}, 8)
    assert "15 min on 8 cores" in forecast({first: 4, second: 4}, {}, {}, 8)
    assert "45 min on 1 core." in forecast({first: 1, second: 1}, {first: 0.75}, {}, 1)


def test_the_time_left_follows_the_pace_and_a_chain_is_not_spread_over_cores(tmp_path):
    first = Job("collect_results", "first", {}, seconds=10)
    second = Job("test_experiment", "second", {}, needs=(first,), seconds=20)
    third = Job("plot_experiment", "third", {}, needs=(second,), seconds=30)
    tracker = Tracker([first, second, third], tmp_path, started=0, cores=8)
    storage.write_text(tracker.log(first), "")
    tracker.look(0)
    assert tracker.running == [first] and tracker.seconds_left() is None
    storage.write_text(tmp_path / receipt_name(first), f'{{"key": "{first.key}", "files": {{}}}}')
    assert tracker.look(30) == [first]
    assert tracker.seconds_left() == pytest.approx(3 * (20 + 30))


@pytest.mark.parametrize(("estimate", "steps"), [(10, 10), (40_000, 1000)])
def test_the_time_left_is_known_early_and_does_not_take_compiling_for_the_pace(
    tmp_path, monkeypatch, estimate, steps
):
    job, shares = (
        Job("train_cells", "any", {}, seconds=estimate),
        iter([0, 0, 1 / steps, 2 / steps]),
    )
    monkeypatch.setattr("identity_effects.cli.tracking.stored_share", lambda *_: next(shares))
    tracker = Tracker([job], tmp_path, started=0, cores=1)
    storage.write_text(tracker.log(job), "")
    step = 2 * estimate / steps
    for seconds, left in [(0, None), (30, None), (step, pytest.approx((steps - 2) * step))]:
        tracker.look(seconds)
        assert tracker.seconds_left() == left


def test_nor_does_a_jobs_log(monkeypatch, capsys):
    clock = iter([0, 30, 32])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    steps = progress.Progress("cell", total=10)
    steps.advance()
    steps.advance()
    assert capsys.readouterr().err == "cell: 2/10, about 16 s left\n"


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_cell_too_large_for_the_memory_is_refused_at_once(tmp_path, capsys, command):
    text = "experiments: {e: {task: alphabet, learner: {kind: lstm, units: 4096, depth: 32}}}"
    assert main([command, study(tmp_path, f"memory_gb: 64\n{text}")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    # It has 4.2 billion weights, and Adam keeps two more numbers for each.
    assert "line 2: experiments.e" in line and float(line.split("about ")[1].split()[0]) > 4.2 * 12


def test_a_terminal_without_unicode_gets_escapes(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
    (tmp_path / "codes.csv").write_text("θ,1,0\nb,0,1\nc,1,1\nd,2,1\ne,1,2\n", "utf-8")
    path = study(tmp_path, "experiments: {e: {task: alphabet, encoding: {file: codes.csv}}}")
    assert main(["check", path]) == 0
    terminal.seek(0)
    assert r"\u03b8" in terminal.read()


def test_check_tries_the_users_model(tmp_path, capsys):
    (tmp_path / "net.py").write_text(NO_SIGMOID)
    for task in ("alphabet", "digits"):
        path = study(tmp_path, f"experiments: {{e: {{task: {task}, learner: 'net:build'}}}}")
        assert main(["check", path]) == 2
        assert "not probabilities" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("learner", "imported"), [("lstm", ["training"]), ("sklearn.svm:SVC", [])], ids=["net", "svm"]
)
def test_a_first_run_imports_tensorflow_only_for_networks(tmp_path, monkeypatch, learner, imported):
    begun = []
    monkeypatch.setattr("identity_effects.engine.warm_start.begin_import", begun.append)
    monkeypatch.setattr("identity_effects.cli.run._Run.finish", lambda *_: 0)
    path = study(tmp_path, f"experiments: {{e: {{task: alphabet, learner: '{learner}'}}}}")
    assert main(["run", path, "--output", str(tmp_path / "out")]) == 0
    assert begun == imported
