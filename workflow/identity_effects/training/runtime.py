"""Process-wide settings, which must be in place before TensorFlow starts."""

import ctypes
import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from identity_effects.training import runtime

_FOR_ALL = (
    "--xla_cpu_prefer_vector_width=512",
    "--xla_cpu_parallel_codegen_split_count=1",  # a job compiles on one thread
)
# A loop that touches fewer bytes a step becomes one native function, with no dispatch inside.
_SMALL_LOOPS = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=20000000"
# The learners are many small programs. These halve the time to compile one: the older emitter
# skips MLIR, and unrolled loops multiply LLVM's work while they speed only tiny networks.
_FOR_LEARNERS = (
    f"{_SMALL_LOOPS},xla_cpu_disable_new_fusion_emitters=true,xla_cpu_disable_loop_unrolling=true",
    "--xla_cpu_opt_preset=FAST_COMPILE",
)
# YNNPACK's products would queue for the one thread that XLA has within an operation.
_FOR_PIECES = (_SMALL_LOOPS, "--xla_cpu_experimental_ynn_fusion_type=")
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -2, -4, -8  # from glibc's malloc.h
_PASS_ON_FATAL_ERRORS = (
    "import sys; sys.stderr.buffer.writelines(x for x in sys.stdin.buffer if x.startswith(b'F'))"
)


def configure(threads: int, in_pieces: bool = False) -> None:
    """Start TensorFlow quietly on `threads` cores. The user's own XLA flags take precedence.

    `in_pieces` is for a graph whose operations several threads will run side by side.
    """
    for pool in ("TF_NUM_INTRAOP_THREADS", "OMP_NUM_THREADS", "NPROC", "PJRT_NPROC"):
        os.environ[pool] = str(threads)  # the last two size XLA's pools
    os.environ["TF_NUM_INTEROP_THREADS"] = "1"
    set_xla_flags(in_pieces)
    _keep_freed_memory(heap_per_thread=in_pieces)
    with _only_fatal_errors():
        import_tensorflow().config.list_physical_devices()


def import_tensorflow() -> ModuleType:
    """With the settings that are the same for every job. It starts no thread and no device."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("NVIDIA_TF32_OVERRIDE", "0")  # float32 means float32 on a GPU too
    with _short_import():
        import tensorflow
    return tensorflow


def set_xla_flags(in_pieces: bool = False) -> None:
    """Ours that a parent process has left in the variable are not the user's."""
    known = _FOR_ALL + _FOR_LEARNERS + _FOR_PIECES
    given = os.environ.get("XLA_FLAGS", "").split(" ")
    theirs = " ".join(flag for flag in given if flag not in known)
    flags = _FOR_ALL + (_FOR_PIECES if in_pieces else _FOR_LEARNERS)
    ours = [flag for flag in flags if flag.partition("=")[0] not in theirs]
    os.environ["XLA_FLAGS"] = " ".join([*ours, theirs]).strip()


def _keep_freed_memory(heap_per_thread: bool) -> None:
    """Stop glibc from handing large buffers back after each step, only to fault them in again."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        if heap_per_thread:  # or they would wait for each other's allocations
            mallopt(_M_TOP_PAD, 64 << 20)
        else:
            mallopt(_M_ARENA_MAX, 1)


@contextmanager
def _short_import() -> Iterator[None]:
    """Spare TensorFlow's import the garbage collector, and Keras, which most jobs never use."""
    preloaded = "keras.src.optimizers"
    skipped, collecting = preloaded not in sys.modules, gc.isenabled()
    if skipped:
        sys.modules[preloaded] = None  # type: ignore[assignment]
    gc.disable()
    try:
        yield
    finally:
        if skipped:
            del sys.modules[preloaded]
        gc.freeze()
        if collecting:
            gc.enable()


@contextmanager
def _only_fatal_errors() -> Iterator[None]:
    """TensorFlow prints its first notices before it reads its own log level.

    Another process filters them, since a fatal error, such as an unknown flag, ends this one.
    """
    sys.stderr.flush()
    saved, command = os.dup(2), [sys.executable, "-IS", "-c", _PASS_ON_FATAL_ERRORS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as sieve:
        assert sieve.stdin
        os.dup2(sieve.stdin.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)


def start_tensorflow() -> None:
    """Unless the caller has imported it, and so has settled its threads."""
    if "tensorflow" not in sys.modules:
        runtime.configure(threads=1)
