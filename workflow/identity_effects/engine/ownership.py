"""Which run owns a folder. It needs no file locks, which many cluster file systems lack.

A run writes a record of itself and only then looks for others. Of two runs that start together,
at least one therefore sees the other and steps back.
"""

import atexit
import json
import os
import socket
import sys
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from identity_effects.errors import InputError
from identity_effects.files import storage

LAUNCHER = Path(__file__).resolve().with_name("launch.py")
_RECORDS = ".owners"
_WATCH_SECONDS = 0.5
_CLOCK_TOLERANCE_SECONDS = 2


@dataclass(frozen=True)
class Owner:
    host: str
    namespace: str
    """Containers can share a host name and not see each other's processes."""
    pid: int
    started: float
    started_after_boot: float
    """Either time tells a reused process id. The OS decides which survives a clock change."""

    @classmethod
    def of(cls, pid: int) -> "Owner":
        namespace = Path("/proc/self/ns/pid")
        started = psutil.Process(pid).create_time()
        return cls(
            socket.gethostname(),
            str(namespace.readlink()) if namespace.is_symlink() else "",
            pid,
            started,
            started - psutil.boot_time(),
        )

    def is_provably_dead(self) -> bool:
        here = Owner.of(os.getpid())
        if (self.host, self.namespace) != (here.host, here.namespace):
            return False
        try:
            if psutil.Process(self.pid).status() == psutil.STATUS_ZOMBIE:
                return True
            now = Owner.of(self.pid)
        except psutil.NoSuchProcess:
            return True
        except psutil.AccessDenied:
            return False
        gaps = (now.started - self.started, now.started_after_boot - self.started_after_boot)
        return min(map(abs, gaps)) > _CLOCK_TOLERANCE_SECONDS


def acquire(folder: Path) -> None:
    """Own the folder until this process ends."""
    own, others = _register(folder)
    try:
        refuse_if_owned(folder)
    except InputError:
        own.unlink()
        raise
    for path, owner in others.items():
        if owner.is_provably_dead():
            path.unlink(missing_ok=True)


def refuse_if_owned(folder: Path) -> None:
    for path, owner in _others(folder).items():
        if not owner.is_provably_dead():
            raise InputError(
                f"{folder.resolve()} is in use by process {owner.pid} on {owner.host}. Wait for "
                f"that run. If it has ended, delete {path.resolve()} and run once with --unlock."
            )


def displace(folder: Path) -> list[Owner]:
    """Own the folder until this process ends, whoever did before. Returns those."""
    _, others = _register(folder)
    for path in others:
        path.unlink(missing_ok=True)
    return list(others.values())


def stop_with_owner(folder: Path) -> None:
    """End this process once the run that now owns the folder has died or been succeeded."""
    owners = _owners(folder)

    def watch() -> None:
        while any(path.exists() and not own.is_provably_dead() for path, own in owners.items()):
            time.sleep(_WATCH_SECONDS)
        with suppress(OSError):  # the terminal may have gone with the run
            print("Error: the run that started this job has ended.", file=sys.stderr, flush=True)
        os._exit(1)

    if owners:
        threading.Thread(target=watch, daemon=True).start()


def end_local_jobs() -> None:
    """End the jobs that this process has started, and any that it still starts."""

    def keep_ending() -> None:
        while True:
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if str(LAUNCHER) in child.cmdline():
                        child.kill()
            time.sleep(_WATCH_SECONDS)

    threading.Thread(target=keep_ending, daemon=True).start()


def _register(folder: Path) -> tuple[Path, dict[Path, Owner]]:
    """This process's new record, and the others that are there."""
    own = (folder / _RECORDS / f"{uuid.uuid4().hex}.json").absolute()
    storage.write_text(own, json.dumps(asdict(Owner.of(os.getpid()))))
    atexit.register(own.unlink, missing_ok=True)
    return own, _others(folder)


def _others(folder: Path) -> dict[Path, Owner]:
    """A host workflow may load ours more than once, so a process may hold several records."""
    this = Owner.of(os.getpid())
    return {path: owner for path, owner in _owners(folder).items() if owner != this}


def _owners(folder: Path) -> dict[Path, Owner]:
    owners = {}
    for path in (folder / _RECORDS).glob("[!.]*.json"):
        # Records are written whole, so an unreadable one belongs to no run.
        with suppress(FileNotFoundError, ValueError, TypeError):
            owners[path] = Owner(**json.loads(path.read_bytes()))
    return owners
