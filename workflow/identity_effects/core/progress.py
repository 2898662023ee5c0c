"""Progress of a long job as plain lines, which read as well in a log as on a terminal."""

import sys
import time
from functools import cache


def say(message: str) -> None:
    """To a job's log."""
    print(message, file=sys.stderr, flush=True)


say_once = cache(say)


def format_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


class Progress:
    """Counts finished steps, and now and then prints the time left."""

    def __init__(self, label: str, total: int, done: int = 0, every_seconds: float = 20) -> None:
        self._label, self._total, self._every = label, total, every_seconds
        self._done, self._printed = done, time.monotonic()
        self._first: tuple[float, int] | None = None

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        now = time.monotonic()
        # The pace is taken from the end of the first step, which also starts up and compiles.
        then, done_then = self._first = self._first or (now, self._done)
        if now - self._printed < self._every or self._done == done_then:
            return
        self._printed = now
        pace = (now - then) / (self._done - done_then)
        left = format_duration(pace * (self._total - self._done))
        say(f"{self._label}: {self._done}/{self._total}, about {left} left")
