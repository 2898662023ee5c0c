"""Each trial and epoch is paid for once, however the jobs went. The clock is made up."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.core import ledger
from identity_effects.engine import timings
from identity_effects.engine.checkout import Checkout
from identity_effects.reporting.record import costs
from identity_effects.stages.reuse.trials import StoredTrials


def attempt(results, key, steps, finishing=0):
    """`steps` are (work, parts, processor seconds). With `finishing` of None, it is interrupted."""
    spent = [0]
    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(ledger, "_processor_seconds", lambda: sum(spent))
        patch.setattr(timings, "checkout", Checkout)
        with timings.timed(results, "train_cells", key):
            for work, parts, seconds in steps:
                spent.append(seconds)
                ledger.charge(work, parts)
            if finishing is None:
                spent.append(1000)
                raise KeyboardInterrupt
            spent.append(finishing)


def item(work, start, stop, experiment="e", rule="train_cells"):
    names = {"rule": rule, "experiment": experiment, "name": work, "work": work}
    return names | {"parts": [start, stop], "record": None}


def parts(results, adoptions=(), **papers):
    return costs.parts(papers, timings.payments(results), adoptions)


def seconds(frame):
    return costs.by_stage(frame).set_index(["paper", "experiment"])["cpu_seconds"].to_dict()


def test_cells_keep_their_costs_when_another_job_finds_them_stored(tmp_path):
    attempt(tmp_path, "both", [("a", [0], 10), ("a", [1], 2), ("b", [0, 1], 30)], finishing=1)
    attempt(tmp_path, "alone", [], finishing=9)
    found = parts(tmp_path, p=[item("a", 0, 2, "x"), item("b", 0, 2, "y")])
    assert seconds(found) == {("p", "x"): 12, ("p", "y"): 31}


def test_only_the_records_trials_count_and_each_as_it_was_last_made(tmp_path):
    attempt(tmp_path, "j", [("a", [0], 1), ("a", [1], 2)], finishing=None)
    attempt(tmp_path, "j", [("a", [1], 4), ("a", [2], 8)])
    attempt(tmp_path, "more", [("a", [3], 16), ("a", [4], 32)])
    [row] = costs.by_stage(parts(tmp_path, p=[item("a", 0, 4)])).to_dict("records")
    assert row["cpu_seconds"] == 1 + 4 + 8 + 16


def test_shared_work_counts_for_the_first_that_needs_it(tmp_path):
    attempt(tmp_path, "j", [("a", [0, 1, 2], 3), ("cnn", [1], 100), ("cnn", [2], 200)])
    first = [item("a", 0, 1, "x"), item("a", 0, 2, "y"), item("cnn", 1, 2, "", "train_cnn")]
    second = [item("a", 0, 3, "z"), item("cnn", 1, 3, "", "train_cnn")]
    assert seconds(parts(tmp_path, p=first, q=second)) == {
        **{("p", "x"): 1, ("p", "y"): 1, ("p", ""): 100},
        **{("q", "z"): 1, ("q", ""): 200},
    }


def test_adopted_work_costs_what_its_first_code_paid_and_the_sample_what_repeating_did(tmp_path):
    attempt(tmp_path, "old", [("a-1", [0, 1, 2], 300), ("cnn-1", [1, 2, 3], 3000)])
    attempt(tmp_path, "new", [("a-2", [0], 10)])
    attempt(tmp_path, "newest", [("a-3", [1], 1), ("cnn-3", [1], 2), ("cnn-3", [3], 4)])
    notes = [
        {"work": "trials/a-2", "from": "trials/a-1", "trials": [1, 2]},
        {"work": "trials/a-3", "from": "trials/a-2", "trials": [0, 2]},
        {"work": "cnn/cnn-3", "from": "cnn/cnn-1", "epochs": 3},
    ]
    found = parts(tmp_path, notes, p=[item("a-3", 0, 3), item("cnn-3", 1, 4, "", "train_cnn")])
    rows = costs.by_name(found)[["cpu_seconds", "adopted", "untimed"]]
    assert rows.to_numpy().tolist() == [[10 + 1 + 100, 2, 0], [2 + 1000 + 4, 3, 0]]


def test_a_line_that_a_crash_cut_short_costs_only_its_own_trial(tmp_path):
    attempt(tmp_path, "j", [("a", [0], 5), ("a", [1], 7)], finishing=None)
    [file] = (tmp_path / timings.TIMINGS).iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    (file.parent / "empty.jsonl").touch()
    [row] = costs.by_name(parts(tmp_path, p=[item("a", 0, 2)])).to_dict("records")
    assert (row["cpu_seconds"], row["untimed"]) == (5, 1)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.permutations([(cell, trial) for cell in "abc" for trial in range(3)]),
    st.lists(st.tuples(st.integers(1, 4), st.sampled_from([0, None])), min_size=9, max_size=9),
)
def test_no_grouping_or_interruption_changes_a_cost(tmp_path_factory, waiting, jobs):
    results = tmp_path_factory.mktemp("results")
    for number, (size, finishing) in enumerate(jobs):
        steps = [(cell, [trial], ord(cell) + trial) for cell, trial in waiting[:size]]
        attempt(results, f"job{number % 3}", steps, finishing)
        waiting = waiting[size:]
    found = parts(results, p=[item(cell, 0, 3, cell) for cell in "abc"])
    assert seconds(found) == {("p", cell): 3 * ord(cell) + 3 for cell in "abc"}


def test_a_trial_is_charged_to_its_cell_as_it_is_added(tmp_path):
    with timings.timed(tmp_path, "train_cells", "j"):
        StoredTrials(SimpleNamespace(), tmp_path / "trials/a/0-9.h5", range(10), "").add(
            7, None, None, ()
        )
    assert set(timings.payments(tmp_path)) == {("a", 7)}


def test_threads_and_children_count(tmp_path):
    def burn():
        while time.thread_time() < 0.1:
            pass

    with timings.timed(tmp_path, "train_cnn", "j"):
        ledger.charge("start-up", [0])
        (thread := threading.Thread(target=burn)).start()
        thread.join()
        child = "import time\nwhile time.process_time() < 0.1: pass"
        subprocess.run([sys.executable, "-c", child], check=True)
        ledger.charge("cnn", [1])
    assert timings.payments(tmp_path)["cnn", 1]["cpu_seconds"] > 0.17


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("sse2 avx avx2 avx512f avx512vl", "Abacus with AVX-512"),
        ("sse2 avx avx2", "Abacus with AVX2"),
        ("sse2 avx", "Abacus"),
    ],
)
def test_a_processor_is_named_with_its_widest_vectors(tmp_path, monkeypatch, flags, named):
    (info := tmp_path / "cpuinfo").write_text(f"model name\t: Abacus\nflags\t\t: {flags}\n" * 2)
    monkeypatch.setattr(timings, "_CPU_INFO", info)
    attempt(tmp_path, "job", [])
    assert [payment["processor"] for payment in timings.payments(tmp_path).values()] == [named]
