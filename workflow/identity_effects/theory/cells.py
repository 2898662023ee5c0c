"""Finds an experiment's cells by their settings, whether or not those are swept."""

from collections.abc import Mapping
from typing import Any

from identity_effects.files.results import Results


def cells_with(
    results: Results, encodings: tuple[str, ...] = (), **learner: Any
) -> list[Mapping[str, Any]]:
    """Those with one of these kinds of encoding, if any are given, and these learner settings."""
    return [
        cell
        for cell in results.cells
        if (not encodings or (cell["encoding"] or {}).get("kind") in encodings)
        and all(cell["learner"][name] == value for name, value in learner.items())
    ]


def input_scale(cell: Mapping[str, Any]) -> float:
    """The SD of the initial input weights."""
    learner = cell["learner"]
    return learner["init_std"] if learner["input_init_std"] is None else learner["input_init_std"]
