"""Time our trainer, Keras, JAX and PyTorch on the same work. docs/speed.md gives the method."""

import argparse
import importlib.util
import statistics
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import pandas as pd
import tables
import work
import worker
from worker import Worker

from identity_effects.files.storage import write_text

_SECONDS_PER_RUN = 0.6
_RECORD = Path(__file__).resolve().parents[1] / "docs" / "benchmark.csv"
Workers = dict[str, Worker]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, peers = parser.add_argument, list(tables.NAMES)[1:]
    add("--cells", nargs="+", default=[""], help="parts of names, such as 'digits lstm' or cnn")
    add("--peers", nargs="+", choices=peers, default=peers)
    add("--repeats", type=int, default=5, help="timed runs of each contender (default 5)")
    add("--threads", type=int, default=1, help="cores for each contender (default 1)")
    add("--output", type=Path, help="the CSV file (default, for a whole run: docs/benchmark.csv)")
    options = parser.parse_args()

    names = [*map(str, work.CELLS), work.CNN]
    for part in options.cells:
        if not any(part in name for name in names):
            parser.error(f"no cell is called {part!r}; choose from: {', '.join(names)}")
    options.cells = [name for name in names if any(part in name for part in options.cells)]
    if min(options.repeats, options.threads) < 1:
        parser.error("--repeats and --threads must be at least 1")
    if missing := [name for name in options.peers if not importlib.util.find_spec(name)]:
        parser.error(f"{' and '.join(missing)} not found; run: ./run pip install -e '.[benchmark]'")
    if options.cells == names and set(options.peers) == set(peers):
        options.output = options.output or _RECORD
    return options


@contextmanager
def started(options: argparse.Namespace) -> Iterator[Workers]:
    with ExitStack() as stack:
        names = dict.fromkeys(["ours", *options.peers])
        yield {name: stack.enter_context(Worker(name, options.threads)) for name in names}


def race(workers: Workers, least: int, repeats: int) -> Iterator[dict]:
    """Contenders take turns, so that a slow spell of the machine falls on all of them.

    Each run has a multiple of `least` epochs.
    """
    first = {name: run(worker.seconds_for, least) for name, run in workers.items()}
    second = {name: run(worker.seconds_for, least) for name, run in workers.items()}
    epochs = {name: least * max(round(_SECONDS_PER_RUN / second[name]), 1) for name in workers}
    seconds: dict[str, list[float]] = {name: [] for name in workers}
    for _ in range(repeats):
        for name, run in workers.items():
            seconds[name].append(run(worker.seconds_for, epochs[name]) / epochs[name])
    for name, run in workers.items():
        yield {
            "contender": name,
            "ms_per_epoch": 1000 * statistics.median(seconds[name]),
            "spread": (max(seconds[name]) - min(seconds[name])) / statistics.median(seconds[name]),
            "compile_seconds": max(first[name] - second[name], 0),
            "peak_megabytes": run(worker.peak_megabytes),
        }


def time_learners(options: argparse.Namespace) -> Iterator[dict]:
    cells = [cell for cell in work.CELLS if str(cell) in options.cells]
    # In a process of its own, so that the timed one has compiled nothing.
    with Worker("ours", options.threads) as run:
        datasets = {task: run(work.make_dataset, task) for task in {cell.task for cell in cells}}
        weights = {
            own: run(worker.halfway_weights, own.learner, datasets[own.task]) for own in cells
        }
    with started(options) as workers:
        for cell in cells:
            learner, dataset = cell.learner, datasets[cell.task]
            for name, run in workers.items():
                run(worker.prepare_cell, name, learner, dataset, weights[cell])
            size = {"flop_per_epoch": cell.flop(dataset), "epochs": cell.epochs_in_reproduction}
            for row in race(workers, work.EPOCHS_PER_SCAN, options.repeats):
                yield {"cell": str(cell), **row, **size}


def time_cnn(options: argparse.Namespace) -> Iterator[dict]:
    if work.CNN not in options.cells:
        return
    with started(options) as workers:
        for name, run in workers.items():
            run(worker.prepare_cnn, name)
        for row in race(workers, 1, options.repeats):
            row["ms_per_epoch"] *= 60_000 / work.CNN_SLICE
            yield {
                "cell": work.CNN,
                **row,
                "flop_per_epoch": work.CNN_FLOP,
                "epochs": work.CNN_EPOCHS,
            }


def main() -> None:
    options = parse()
    worker.share_settings(options.threads)
    measured = []
    for row in chain(time_learners(options), time_cnn(options)):
        print("{cell}, {contender}: {ms_per_epoch:.2f} ms".format(**row), file=sys.stderr)
        measured.append(row)
    rows = pd.DataFrame(measured)
    with Worker("ours", options.threads) as run:
        peak = run(worker.peak_flop_per_second)
    rows["share_of_peak"] = rows.flop_per_epoch / (rows.ms_per_epoch / 1000) / peak
    rows["projected_core_hours"] = rows.epochs * rows.ms_per_epoch * options.threads / 3.6e6
    rows["threads"], rows["peak_gflops"] = options.threads, peak / 1e9
    print(tables.markdown(rows))
    print(f"\nMatrix-product peak: {peak / 1e9:.0f} GFLOP/s on {options.threads} thread(s).")
    if options.output:
        write_text(options.output, rows.to_csv(index=False, float_format="%.5g"))


if __name__ == "__main__":
    main()
