"""A cell's name, made from the levels of the swept settings."""

from collections.abc import Mapping
from typing import Any

DOES_NOT_APPLY = ""
"""The level of a setting that a cell's learner lacks."""


def describe(levels: Mapping[str, Any]) -> str:
    """Such as "haar, depth 2"; empty if nothing is swept."""
    parts = (
        str(level) if setting in ("encoding", "kind") else f"{setting.replace('_', ' ')} {level}"
        for setting, level in levels.items()
        if level != DOES_NOT_APPLY
    )
    return ", ".join(parts)
