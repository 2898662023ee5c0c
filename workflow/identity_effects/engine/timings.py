"""What each trial, epoch and other job cost, on which commit and processor.

Cells are regrouped into jobs, gain trials and outlive interruptions. So their costs are kept by
trial and by epoch, whichever attempt at whichever job ran them.
"""

import json
import platform
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from identity_effects.core import ledger
from identity_effects.engine.checkout import checkout
from identity_effects.store import storage

TIMINGS = ".timings"
_TIMES = ("seconds", "cpu_seconds")
_CPU_INFO = Path("/proc/cpuinfo")
_WIDEST_FIRST = {"avx512f": "AVX-512", "avx2": "AVX2"}


@contextmanager
def timed(results: Path, rule: str, key: str, threads: int = 1) -> Iterator[None]:
    heading = {
        "rule": rule,
        "key": key,
        "threads": threads,
        "commit": str(checkout()),
        "processor": _processor(),
        "versions": storage.library_versions(),
    }
    with ledger.kept_in(results / TIMINGS / f"{key}_{uuid.uuid4().hex[:8]}.jsonl", heading):
        yield
        ledger.charge(key)


def payments(results: Path) -> dict[tuple[str, int], dict[str, Any]]:
    """By work and part, the times and the heading of the attempt that last made it.

    A job that trains nothing is part 0 of its key.
    """
    charges = (charge for file in (results / TIMINGS).glob("*.jsonl") for charge in _charges(file))
    return {
        (charge["work"], part): charge | {name: charge[name] / len(parts) for name in _TIMES}
        for charge in sorted(charges, key=lambda charge: charge["at"])
        for parts in [charge["parts"] or [0]]
        for part in parts
    }


def _charges(file: Path) -> list[dict[str, Any]]:
    lines = []
    with suppress(ValueError):  # a crash may have cut the last line short
        for line in file.read_bytes().splitlines():
            lines.append(json.loads(line))
    charges = [lines[0] | charge for charge in lines[1:]]
    if len(charges) > 1 and not charges[-1]["parts"]:  # finishing belongs to what was trained last
        rest = charges.pop()
        charges[-1] |= {name: charges[-1][name] + rest[name] for name in _TIMES}
    return charges


def _processor() -> str:
    """With its vector instructions, since their width decides how sums are rounded."""
    with suppress(OSError):
        if name := re.search(r"model name\s*: (.+)", about := _CPU_INFO.read_text()):
            widths = [width for flag, width in _WIDEST_FIRST.items() if flag in about.split()]
            return " with ".join([name[1], *widths[:1]])
    return platform.processor() or platform.machine()
