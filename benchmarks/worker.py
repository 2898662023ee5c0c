"""One contender in a process of its own, so that frameworks share no threads and no memory."""

import importlib
import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import work

import cnn
from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.training import runtime

_prepared: dict[str, Callable[[int], object]] = {}


def share_settings(threads: int) -> None:
    """Give every contender the same cores, and the XLA and allocator settings that help ours."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    for pool in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NPROC"):
        os.environ[pool] = str(threads)
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(1 << 30))
    os.environ.update(XLA_FLAGS="--xla_cpu_prefer_vector_width=512", CUDA_VISIBLE_DEVICES="")


class Worker(ProcessPoolExecutor):
    def __init__(self, contender: str, threads: int) -> None:
        super().__init__(1, multiprocessing.get_context("spawn"), _start, (contender, threads))

    def __call__(self, function: Callable, *arguments: object) -> Any:
        return self.submit(function, *arguments).result()


def _start(contender: str, threads: int) -> None:
    if contender in ("ours", "keras"):
        runtime.configure(threads)
    importlib.import_module(f"with_{contender}")


def first_weights(learner: Learner, dataset: Dataset) -> work.Arrays:
    from identity_effects.training.fitting import initial_weights

    return initial_weights(learner, dataset, 0, 0)


def halfway_weights(learner: Learner, dataset: Dataset) -> work.Arrays:
    """Our feedforward speed depends on the weights, and the first epochs would flatter it."""
    from identity_effects.training.fitting import fit

    half = learner.model_copy(update={"epochs": learner.epochs // 2})
    return fit(half, dataset, first_weights(learner, dataset), seed=0, trial=0).weights


def prepare_cell(contender: str, learner: Learner, dataset: Dataset, weights: work.Arrays) -> None:
    module = importlib.import_module(f"with_{contender}")
    _prepared["train"] = module.prepare(learner, dataset, weights)


def prepare_cnn(contender: str) -> None:
    epoch = cnn.CONTENDERS[contender](work.images(work.CNN_SLICE, work.CNN_SLICE // 6))
    _prepared["train"] = lambda epochs: [epoch() for _ in range(epochs)]


def train(epochs: int) -> object:
    return _prepared["train"](epochs)


def seconds_for(epochs: int) -> float:
    start = time.perf_counter()
    train(epochs)
    return time.perf_counter() - start


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def peak_flop_per_second(size: int = 1024) -> float:
    """The best of many large float32 products by NumPy's BLAS."""
    matrix = np.ones((size, size), np.float32)
    other, result = matrix.copy(), matrix.copy()
    _prepared["train"] = lambda _: np.matmul(matrix, other, out=result)
    return 2 * size**3 / min(seconds_for(1) for _ in range(40))
