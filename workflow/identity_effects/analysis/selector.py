"""The one way to select cells: by any of their settings, swept or not."""

from collections.abc import Iterable, Mapping
from typing import Any

Selector = Mapping[str, Any]
"""Each setting's value, or a list of values of which any will do."""
_PARTS = ("encoding", "task", "learner")


def settings_of(cell: Mapping[str, Any]) -> dict[str, Any]:
    """A cell of experiment.json, flat.

    Each setting goes by its full name, such as `task.dimension`, and by its short one. Where parts
    share a short name, the learner has it before the task, and the task before the encoding.
    """
    flat: dict[str, Any] = {}
    for part in _PARTS:
        own = dict(cell.get(part) or {})
        own |= own.pop("options", None) or {}
        flat |= own | {f"{part}.{name}": value for name, value in own.items()}
        flat[part] = own.get("kind", "")
    return flat | cell["levels"]


def matches(settings: Mapping[str, Any], selector: Selector) -> bool:
    """`encoding` is matched by its name, such as `cnn-12`, or by its kind, such as `cnn`."""
    for name, wanted in selector.items():
        held = {comparable(settings[own]) for own in (name, f"{name}.kind") if own in settings}
        if held.isdisjoint(map(comparable, wanted if isinstance(wanted, list) else [wanted])):
            return False
    return True


def select_cells(cells: Iterable[Mapping[str, Any]], **selector: Any) -> list[Mapping[str, Any]]:
    return [cell for cell in cells if matches(settings_of(cell), selector)]


def comparable(value: object) -> str | float:
    """YAML's text "1e-3" is the setting 0.001, and "true" is True."""
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    try:
        return float(text)
    except ValueError:
        return text
