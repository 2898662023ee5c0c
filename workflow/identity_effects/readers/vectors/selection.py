"""Which rows of a file to keep, whatever its format, and the account of what was read."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from identity_effects.core.dataset import Codes
from identity_effects.errors import InputError

MAX_NUMBERS = 25_000_000
"""In the rows that are kept."""
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")
_NAMED_IN_A_MESSAGE = 5
_PLACES_IN_A_NOTE = 50
_SEARCHED_FOR_NEAR_MATCHES = 100_000
# From more symbols than a task takes, it draws a sample of a fixed size.
_SURVEYED_SYMBOLS, _SURVEYED_ROWS = 2500, 100_000


class Selection:
    """Is offered each row's symbol in turn. Composed and decomposed accents count as the same."""

    def __init__(self, path: Path, wanted: Sequence[str] | None) -> None:
        self.path = path
        self.kept: list[str] = []
        self.source = ""
        """Where in the file the symbols are, if that was a choice."""
        self._wanted = None if wanted is None else {_composed(name): name for name in wanted}
        self._offered: dict[str, str] = {}
        self._rows = 0
        self._left_out: dict[tuple[str, str], list[int | str]] = {}

    def wants(self, symbol: str) -> bool:
        return self._wanted is None or _composed(symbol) in self._wanted

    def keeps(self, symbol: str, dimension: int) -> bool:
        name = _composed(symbol)
        self._rows += 1
        if len(self._offered) < _SEARCHED_FOR_NEAR_MATCHES:
            self._offered.setdefault(name.casefold(), name)
        if self._wanted is not None and name not in self._wanted:
            return False
        self.kept.append(name if self._wanted is None else self._wanted[name])
        if len(self.kept) * dimension > MAX_NUMBERS:
            raise InputError(
                f"{self.path}: the rows to keep hold more than {MAX_NUMBERS:,} numbers, which is "
                "the limit. List the symbols to use, or fewer of them."
            )
        return True

    def leave_out(self, unit: str, place: int | str, reason: str) -> None:
        """Such as ("line", 1, "title")."""
        self._left_out.setdefault((unit, reason), []).append(place)

    def check_count(self, symbols_file: Path, symbols: int, rows: int) -> None:
        if symbols != rows:
            raise InputError(
                f"{symbols_file} lists {symbols:,} symbols, and {self.path} has {rows:,} rows. "
                "Give one symbol a line for each row. Only a file of several columns may have a "
                "header, and that must name the symbols `word`, or as symbol_column does."
            )

    def codes(self, vectors: np.ndarray) -> Codes:
        """Name the kept rows, spelled as they were asked for, unless a wanted symbol never came."""
        kept = set(self.kept)
        missing = [name for name in (self._wanted or {}).values() if name not in kept]
        if missing:
            listed = ", ".join(map(self._with_near_matches, missing[:_NAMED_IN_A_MESSAGE]))
            if len(missing) > _NAMED_IN_A_MESSAGE:
                listed += f" and {len(missing) - _NAMED_IN_A_MESSAGE} more"
            first = ", ".join(map(repr, list(self._offered.values())[:3]))
            raise InputError(
                f"{self.path} has no row for {listed}. Its symbols begin {first}."
                f"{self._what_was_left_out()} Correct the symbols, or add their rows."
            )
        if not kept:
            raise InputError(f"{self.path} gives no vectors. Name a file with a row per symbol.")
        if self._wanted is None and (total := _row_of_totals(self.kept, vectors)):
            raise InputError(
                f"{self.path}: a last row, {total!r}, sums up the others. "
                "Remove it, or list the task's symbols."
            )
        return Codes(np.asarray(vectors, dtype=np.float64), np.array(self.kept, dtype=str))

    def note(self, codes: Codes) -> str:
        rows = f"{len(self.kept):,} of " if len(self.kept) < self._rows else ""
        source = self.source and f", with the symbols in {self.source}"
        summary = f"{self.path}: read {summarise(codes)} from {rows}{self._rows:,} rows{source}."
        return summary + self._what_was_left_out()

    def _what_was_left_out(self) -> str:
        parts = [
            f"{unit}{'s' * (len(places) > 1)} {listing(places, _PLACES_IN_A_NOTE)} ({reason})"
            for (unit, reason), places in self._left_out.items()
        ]
        return f" Left out: {'; '.join(parts)}." if parts else ""

    def _with_near_matches(self, name: str) -> str:
        matches = difflib.get_close_matches(_composed(name).casefold(), self._offered, n=3)
        near = ", ".join(repr(self._offered[match]) for match in matches)
        return f"{name!r} (near: {near})" if near else repr(name)


class Vocabulary(Selection):
    """Keeps no row, and remembers every symbol."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, ())
        self.symbols: dict[str, None] = {}

    def keeps(self, symbol: str, dimension: int) -> bool:
        self.symbols[_composed(symbol)] = None
        return False


class SeenEnoughError(Exception):
    """Ends the reading for a `Survey`."""


class Survey(Selection):
    """Counts the first rows of each symbol, and keeps one row, which shows the dimension."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, ())
        self.rows: Counter[str] = Counter()
        self.dimension = 0

    def wants(self, symbol: str) -> bool:
        return not self.dimension

    def keeps(self, symbol: str, dimension: int) -> bool:
        self.rows[symbol] += 1
        self._rows += 1
        self.dimension = self.dimension or dimension
        if len(self.rows) >= _SURVEYED_SYMBOLS or self._rows >= _SURVEYED_ROWS:
            raise SeenEnoughError
        return not self.dimension


def summarise(codes: Codes) -> str:
    """Such as `2 symbols × 300 ('cat', 'dog')`."""
    symbols = dict.fromkeys(codes.symbols.tolist())
    return f"{len(symbols):,} symbols × {codes.vectors.shape[1]:,} ({listing(map(repr, symbols))})"


def listing(items: Iterable[object], most: int = _NAMED_IN_A_MESSAGE) -> str:
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def _row_of_totals(symbols: list[str], vectors: np.ndarray) -> str | None:
    """A few rows such as SD may follow it."""
    for row in range(max(2, len(symbols) - 5), len(symbols)):
        if symbols[row].lower() in _TOTALS:
            total = vectors[:row].sum(axis=0)
            if any(np.allclose(vectors[row], total / n, 0.01, 0.01) for n in (1, row)):
                return symbols[row]
    return None


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
