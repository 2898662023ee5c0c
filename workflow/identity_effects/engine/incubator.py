"""Imports libraries, then forks for each job: `python -P incubator.py LIBRARIES LISTENER`."""

import gc
import importlib
import marshal
import os
import runpy
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

_RUNTIME = Path(__file__).resolve().parents[1] / "training" / "runtime.py"
_FOR_ALL = ("numpy.random", "h5py", "filelock", "platformdirs", "psutil", "yaml")
_FOR_REPORTS = (
    *("pandas", "scipy.special", "matplotlib.figure", "matplotlib.style"),
    *("matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf", "fontTools.subset"),
)


def main(libraries: str, descriptor: str) -> None:
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    _import(libraries)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a job tells its status itself
    listener = socket.socket(fileno=int(descriptor))
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        connection, _ = listener.accept()
        if not os.fork():
            listener.close()
            signal.signal(signal.SIGINT, on_interrupt)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            _become_job(connection)
        connection.close()
    address = Path(listener.getsockname())
    address.unlink()
    with suppress(OSError):  # the other incubator is still there
        address.parent.rmdir()


def _import(libraries: str) -> None:
    # A fork inherits no threads, so NumPy must start none.
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    gc.disable()
    if libraries == "training":
        runpy.run_path(str(_RUNTIME))["import_tensorflow"]()
    if libraries == "torch":
        with suppress(ImportError):  # the job says what to install
            importlib.import_module("torch")
    for name in (*_FOR_ALL, *(_FOR_REPORTS if libraries == "reports" else ())):
        importlib.import_module(name)
    import pydantic

    pydantic.create_model("First", field=(int, 0))  # the first model loads most of the library
    gc.freeze()
    gc.enable()


def _become_job(connection: socket.socket) -> NoReturn:
    status = 1
    try:
        _, streams, _, _ = socket.recv_fds(connection, 1, 3)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        with connection.makefile("rb") as request:
            command, folder, environment = marshal.load(request)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        connection.sendall(b".")
        threading.Thread(target=_end_with, args=[connection], daemon=True).start()
        _python, _option, *sys.argv = command
        status = runpy.run_path(sys.argv[0])["main"](*sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        with suppress(OSError):
            connection.sendall(bytes([status]))
        os._exit(status)


def _end_with(connection: socket.socket) -> None:
    """End the job when the command that handed it over is killed."""
    with suppress(OSError):
        connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
