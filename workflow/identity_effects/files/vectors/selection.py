"""Which rows of a file to keep, whatever its format."""

import difflib
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.vectors.options import MAX_NUMBERS
from identity_effects.tasks.common.dataset import Codes

_NAMED_IN_A_MESSAGE = 5
_SEARCHED_FOR_NEAR_MATCHES = 100_000


class Selection:
    """Is offered each row's symbol in turn. Composed and decomposed accents count as the same."""

    def __init__(self, path: Path, wanted: Sequence[str] | None) -> None:
        self._path = path
        self._wanted = None if wanted is None else {_composed(name): name for name in wanted}
        self._kept: list[str] = []
        self._offered: dict[str, str] = {}

    def keeps(self, symbol: str, dimension: int) -> bool:
        name = _composed(symbol)
        if len(self._offered) < _SEARCHED_FOR_NEAR_MATCHES:
            self._offered.setdefault(name.casefold(), name)
        if self._wanted is not None and name not in self._wanted:
            return False
        self._kept.append(name if self._wanted is None else self._wanted[name])
        if len(self._kept) * dimension > MAX_NUMBERS:
            raise InputError(
                f"{self._path}: the rows to keep hold more than {MAX_NUMBERS:,} numbers, which is "
                "the limit. List the symbols to use, or fewer of them."
            )
        return True

    def codes(self, vectors: np.ndarray) -> Codes:
        """Name the kept rows, spelled as they were asked for, unless a wanted symbol never came."""
        kept = set(self._kept)
        missing = [name for name in (self._wanted or {}).values() if name not in kept]
        if missing:
            listed = ", ".join(map(self._with_near_matches, missing[:_NAMED_IN_A_MESSAGE]))
            if len(missing) > _NAMED_IN_A_MESSAGE:
                listed += f" and {len(missing) - _NAMED_IN_A_MESSAGE} more"
            first = ", ".join(map(repr, list(self._offered.values())[:3]))
            raise InputError(
                f"{self._path} has no row for {listed}. Its symbols begin {first}. "
                "Correct the symbols, or add their rows."
            )
        if not kept:
            raise InputError(f"{self._path} gives no vectors. Name a file with a row per symbol.")
        return Codes(np.asarray(vectors, dtype=np.float64), np.array(self._kept, dtype=str))

    def _with_near_matches(self, name: str) -> str:
        matches = difflib.get_close_matches(_composed(name).casefold(), self._offered, n=3)
        near = ", ".join(repr(self._offered[match]) for match in matches)
        return f"{name!r} (near: {near})" if near else repr(name)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
