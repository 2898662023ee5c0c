"""Turns the lists among some settings into every combination of their values."""

import itertools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo

from identity_effects.config.reading import Document, Key

MAX_CELLS = 2000
Level = str | int | float
Levels = dict[str, Level]
"""The value of each swept setting in one cell."""


def sweep(
    fields: Mapping[str, FieldInfo], written: Mapping[str, Any], document: Document, key: Key
) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Every combination of the listed values, with paths resolved, and the swept names.

    Names come in the order of `fields`, so that reordering keys changes nothing.
    """
    swept = [name for name, field in fields.items() if _is_sweep(field, written.get(name))]
    for name in swept:
        if not written[name]:
            raise document.error((*key, name), "is an empty list. Give at least one value.")
    refuse_too_many(math.prod(len(written[name]) for name in swept), document, key)
    for combination in itertools.product(*(written[name] for name in swept)):
        values = {**written, **dict(zip(swept, combination, strict=True))}
        for name, field in fields.items():
            if values.get(name) is not None and Path in _types(field):
                values[name] = document.resolve((*key, name), values[name])
        yield values, swept


def level_of(value: object) -> Level:
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    if isinstance(value, Path):
        return value.stem
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return value if isinstance(value, int | float) else str(value)


def refuse_too_many(cells: int, document: Document, key: Key) -> None:
    if cells > MAX_CELLS:
        raise document.error(
            key, f"makes {cells:,} cells, and a study may have {MAX_CELLS:,}. Shorten the sweeps."
        )


def _is_sweep(field: FieldInfo, value: object) -> bool:
    if not isinstance(value, list):
        return False
    takes_list = tuple in _types(field)
    return not takes_list or (bool(value) and all(isinstance(item, list) for item in value))


def _types(field: FieldInfo) -> list[Any]:
    options = (field.annotation, *get_args(field.annotation))
    return [get_origin(option) or option for option in options]
