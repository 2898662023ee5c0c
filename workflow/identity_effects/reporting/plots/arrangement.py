"""Assigns an experiment's swept settings to lines and panels."""

from collections.abc import Sequence
from typing import Any

from identity_effects.files.results import Results

MOST_PANELS = 30
_MOST_LINES = 9
_PREFERRED_FOR_LINES = ("fusion", "encoding", "kind")


def combinations(results: Results, settings: Sequence[str]) -> list[dict[str, Any]]:
    """Those that some cell has, since not every learner has every setting."""
    found = dict.fromkeys(
        tuple(cell["levels"][name] for name in settings) for cell in results.cells
    )
    return [dict(zip(settings, own, strict=True)) for own in found]


def split_lines(results: Results, settings: Sequence[str]) -> tuple[list[str], list[str]]:
    """At most one setting to tell lines apart, and the rest for panels."""
    preferred = [name for name in _PREFERRED_FOR_LINES if name in settings]
    varied = [
        name for name in (*preferred, *settings) if 1 < len(results.levels(name)) <= _MOST_LINES
    ]
    lines = varied[:1]
    # A setting that only one kind of learner has, with one value, goes with that kind's line.
    lines += [
        name
        for name in varied[1:]
        if len(combinations(results, [*lines, name])) == len(combinations(results, lines))
    ]
    return lines, [name for name in settings if name not in lines]


def columns_for(results: Results, settings: Sequence[str]) -> int:
    """The last setting runs along a row, if it fits."""
    counts = [count for name in settings if (count := len(results.levels(name))) > 1]
    return counts[-1] if counts and counts[-1] <= 5 else 3


def first_panels(all_panels: list[dict[str, Any]], title: str) -> tuple[list[dict[str, Any]], str]:
    """As many as a reader can take in, and a title that admits it."""
    if len(all_panels) > MOST_PANELS:
        title += f" (the first {MOST_PANELS} of {len(all_panels)} panels)"
    return all_panels[:MOST_PANELS], title
