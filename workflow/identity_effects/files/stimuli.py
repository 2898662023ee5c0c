"""Reads a user's list of training, validation and test sequences."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from identity_effects.errors import InputError
from identity_effects.files.small_tables import Row, read_rows

MAX_ROWS = 100_000
MAX_LENGTH = 32
_COLUMNS = {
    "split": "set phase partition subset stage",
    "sequence": "sequences stimulus stimuli string item word words text input",
    "label": "labels class target category grammatical grammaticality consistent",
    "condition": "conditions probe",
}
"""Each with the other names that it may have."""
_SPLITS = {
    "train": "training familiarisation familiarization habituation exposure",
    "validation": "val valid validate dev development",
    "test": "testing heldout transfer generalisation generalization",
}
_SPLIT_OF = {word: split for split, others in _SPLITS.items() for word in (split, *others.split())}
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")


class Stimulus(NamedTuple):
    line: int
    split: str
    sequence: tuple[str, ...]
    label: str
    condition: str


def read_stimuli(path: Path, sheet: str | None, separator: str | None) -> tuple[Stimulus, ...]:
    """`separator` is text, or "none" if each character is a symbol. Spaces separate by default."""
    rows = read_rows(path, sheet)
    header, places = _header(path, rows)
    for line, cells in rows[: rows.index(header)]:
        if len(cells) > 1 and _split(cells, places):  # as after sorting the whole sheet
            raise InputError(
                f"{path}, row {line}: this stimulus stands above the header, which is row "
                f"{header.line}. Move the header up, or begin a note with #."
            )
    rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path} has {len(rows):,} rows, and the limit is {MAX_ROWS:,}. Cut some.")
    stimuli: list[Stimulus] = []
    for line, cells in rows:
        own = {name: "".join(cells[place : place + 1]) for name, place in places.items()}
        split = _split(cells, places)
        if _is_note(path, Row(line, cells), places, separator):
            continue
        if len(cells) > len(header.cells):
            raise InputError(
                f"{path}, row {line}: {cells[-1]!r} stands under no heading. Put a sequence in "
                "one cell, with spaces between its symbols, and name every column."
            )
        if split is None:
            raise InputError(
                f"{path}, row {line}: the split is {own['split']!r}. Write train, validation or "
                "test in every row, and begin a note with #."
            )
        sequence = symbols_in(own["sequence"], separator)
        stimuli.append(Stimulus(line, split, sequence, own["label"], own.get("condition", "")))
        if problem := _problem_with_length(stimuli[-1], stimuli[0]):
            raise InputError(f"{path}, row {line}: {own['sequence'][:80]!r} {problem}")
    for split in ("train", "test"):
        if all(own.split != split for own in stimuli):
            raise InputError(f"{path}: no row has the split {split}. Add some.")
    return tuple(stimuli)


def symbols_in(text: str, separator: str | None = None) -> tuple[str, ...]:
    text = unicodedata.normalize("NFC", text)
    if separator != "none":
        return tuple(filter(None, map(str.strip, text.split(separator))))
    symbols: list[str] = []
    for character in "".join(text.split()):
        is_accent = symbols and unicodedata.combining(character)
        symbols.append(symbols.pop() + character if is_accent else character)
    return tuple(symbols)


def plain(text: str) -> str:
    """Without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def _split(cells: list[str], places: dict[str, int]) -> str | None:
    cell = "".join(cells[places["split"] :][:1])
    return None if cell.startswith("#") else _SPLIT_OF.get(plain(cell).removesuffix("set"))


def _is_note(path: Path, row: Row, places: dict[str, int], separator: str | None) -> bool:
    """`#` also marks a word's boundary, and begins a spreadsheet's errors."""
    first = row.cells[0]
    if not first.startswith("#") or _SPREADSHEET_ERROR.fullmatch(first):
        return False
    has_split = bool(_split(row.cells, places))
    if places["sequence"] == 0 and symbols_in(first, separator)[:1] == ("#",):
        return not has_split and len(row.cells) <= max(places["split"], places["label"])
    if has_split:
        raise InputError(
            f"{path}, row {row.line}: it begins with #, and could be a note or a stimulus. "
            "Remove the row, or make the split the first column."
        )
    return True


def _header(path: Path, rows: list[Row]) -> tuple[Row, dict[str, int]]:
    """The first row that names the columns. Those above it are titles."""
    missing = ["split", "sequence", "label"]
    for row in rows:
        words = list(map(plain, row.cells))
        found = {
            name: [place for place, word in enumerate(words) if word == name]
            or [place for place, word in enumerate(words) if word in others.split()]
            for name, others in _COLUMNS.items()
        }
        if lacking := [name for name in _COLUMNS if not found[name] and name != "condition"]:
            missing = min(missing, lacking, key=len)
            continue
        for name, places in found.items():
            if len(places) > 1:
                raise InputError(
                    f"{path}, row {row.line}: {row.cells[places[0]]!r} and {row.cells[places[1]]!r}"
                    f" could both be the {name}. Call just one column `{name}`."
                )
        return row, {name: places[0] for name, places in found.items() if places}
    raise InputError(
        f"{path}: no column is called `{missing[0]}`. Begin with the row: split, sequence, label."
    )


def _problem_with_length(stimulus: Stimulus, first: Stimulus) -> str | None:
    length, expected = len(stimulus.sequence), len(first.sequence)
    if length != expected:
        return (
            f"has length {length}, and row {first.line} has length {expected}. Give all one "
            "length, if need be with a symbol for padding."
        )
    if length < 2:
        return (
            "has fewer than 2 symbols. Put spaces between them, or set the task's `separator`, "
            "to `none` if each character is a symbol."
        )
    if length > MAX_LENGTH:
        return f"has {length} symbols, and the limit is {MAX_LENGTH}. Shorten the sequences."
    return None
