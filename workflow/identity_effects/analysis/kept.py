"""Finds one trial of one cell among those whose weights were kept."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from identity_effects.errors import InputError

Kept = TypeVar("Kept")


def kept_network(
    cells: Sequence[tuple[Mapping[str, Any], Mapping[int, Kept]]],
    trial: int,
    levels: Mapping[str, Any],
) -> Kept:
    """`cells` has each cell's levels, and what was kept of it by trial."""
    if not any(kept for _, kept in cells):
        raise not_kept("weights")
    found = [kept for own, kept in cells if levels.items() <= own.items()]
    if len(found) != 1:
        values = {name: list(dict.fromkeys(own[name] for own, _ in cells)) for name in cells[0][0]}
        mend = "; ".join(f"{name}= one of {own}" for name, own in values.items())
        raise InputError(
            f"{len(found) or 'no'} cells have the levels {dict(levels)}. "
            f"Give {mend or 'none, since nothing is swept'}."
        )
    if trial not in found[0]:
        raise InputError(f"there is no trial {trial!r}. Give one from 0 to {len(found[0]) - 1}.")
    return found[0][trial]


def not_kept(what: str) -> InputError:
    return InputError(f"the {what} were not kept. Add `{what}` to `keep`, and train again.")
