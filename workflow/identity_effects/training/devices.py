"""Starts TensorFlow for a job."""

import os
import re
import socket
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import platformdirs
from filelock import FileLock

from identity_effects.locations import ensure_cache
from identity_effects.training import runtime


@cache
def start_on_cpu(threads: int) -> None:
    """The learners are too small to fill a GPU, and many of them run at once."""
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    runtime.configure(threads)


@contextmanager
def started_on_best_device(threads: int) -> Iterator[None]:
    """Use the GPU if there is one, after any other job of this user's that has it."""
    # More threads within an operation would change its rounding. Those between operations, which
    # take the CNN's pieces side by side, do not.
    runtime.configure(1, in_pieces=True)
    import tensorflow as tf

    tf.config.threading.set_inter_op_parallelism_threads(threads)
    # The graph optimiser takes a second over each of the CNN's graphs, and gains nothing.
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    if not tf.config.list_physical_devices("GPU"):
        if gpu := _idle_gpu():
            print(
                f"This machine has a GPU ({gpu}) that TensorFlow cannot use, so the CNN runs on "
                "the CPU. On Linux, the extra `gpu` brings the CUDA libraries: in a clone, "
                '`./run pip install -e ".[gpu]"`. CUDA_VISIBLE_DEVICES=-1 silences this notice.',
                file=sys.stderr,
            )
        yield
        return
    # A scheduler may call each job's GPU number 0. The driver then lists that one alone, by UUID.
    device = f"{socket.gethostname()} {os.environ.get('CUDA_VISIBLE_DEVICES')} {_listed_gpus()}"
    tf.config.experimental.enable_tensor_float_32_execution(False)  # in XLA too
    ensure_cache()  # a node may have the home folder read-only
    folder = platformdirs.user_cache_path("identity-effects", ensure_exists=True)
    with FileLock(folder / f"gpu_{zlib.crc32(device.encode())}.lock"):
        yield


def _idle_gpu() -> str | None:
    """The name of a GPU that NVIDIA's driver lists, unless the user or a scheduler hides them."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1", "NoDevFiles"):
        return None
    found = re.search(r"^GPU \d+: (.*?) \(UUID", _listed_gpus(), re.MULTILINE)
    return found[1] if found else None


def _listed_gpus() -> str:
    try:
        return subprocess.check_output(
            ["nvidia-smi", "--list-gpus"], stderr=subprocess.DEVNULL, text=True, timeout=10
        )
    except (OSError, subprocess.SubprocessError):
        return ""
