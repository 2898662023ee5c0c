"""Working out from a table's names and first rows what each of its columns holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from identity_effects.errors import InputError
from identity_effects.files.vectors import cells, column_names
from identity_effects.files.vectors.numbered_symbols import rivals_of
from identity_effects.files.vectors.options import FileOptions

_FEWEST_ROWS_OF_A_COUNTER = 4
_SHORT_COUNTERS = (("0", "1", "2"), ("1", "2", "3"))


@dataclass(frozen=True)
class Roles:
    symbol: int | None
    """None where the symbols have a file of their own."""
    numbers: list[int]
    feature: int | None
    """In a long table, or in one that is long if its symbols repeat."""
    left_out: dict[int, str]
    """With the reason."""


class Columns:
    def __init__(
        self, where: str, names: list[str], rows: Sequence[Sequence[str]], options: FileOptions
    ) -> None:
        self.names, self.cells = names, list(zip(*rows, strict=True))
        self._where, self._options = where, options
        self._lower: Sequence[str | None] = (
            [name.lower() for name in names] if names else [None] * len(self.cells)
        )
        self._ignored = self._find_all(options.ignore_columns)
        self._used = [i for i, own in enumerate(self.cells) if i not in self._ignored and any(own)]
        self.words = self._word_values()
        """For each column of signs or of truth values, the numbers that they stand for."""
        self._texts = [
            i for i in self._used if i not in self.words and cells.is_mostly_text(self.cells[i])
        ]

    def describe(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        return f"{column + 1} ({name!r})" if name else str(column + 1)

    def roles(self) -> Roles:
        feature = self._find(self._options.feature_column)
        symbol = self.symbol(feature)
        others = [i for i in range(len(self.cells)) if i not in (symbol, feature)]
        if (value := self._find(self._options.value_column)) is not None:
            if feature is None:
                raise InputError(f"{self._where}: value_column needs a feature_column. Set that.")
            return Roles(symbol, [value], feature, {i: "unused" for i in others if i != value})
        kept = self._find_all(self._options.keep_columns)
        left_out = {i: why for i in others if i not in kept and (why := self._surplus(i, symbol))}
        numbers = [i for i in others if i not in left_out]
        if feature is None:
            feature = self._possible_feature(symbol, numbers)
        elif len(numbers) > 1:
            raise InputError(
                f"{self._where}: columns {self._list(numbers)} could each hold the values. "
                "Set value_column to one of them."
            )
        if not numbers:
            raise InputError(
                f"{self._where}: no column is left for the vectors. "
                f"{'Shorten ignore_columns' if self._ignored else 'Add their numbers'}."
            )
        for column in set(numbers) - kept:
            self._refuse_if_no_dimension(column, symbol, numbers)
        return Roles(symbol, numbers, feature, left_out)

    def symbol(self, feature: int | None = None) -> int | None:
        if self._options.symbols_file or self._options.symbol_column is not None:
            return None if self._options.symbols_file else self._find(self._options.symbol_column)
        used = [i for i in self._used if i != feature and not self._is_remark(i)] or self._used
        if not used:
            raise InputError(f"{self._where}: no column is left. Shorten ignore_columns.")
        texts = [i for i in used if i in self._texts]
        numbered = [i for i in used if self._lower[i] in column_names.NUMBERED_SYMBOL]
        worded = [i for i in self.words if any(map(cells.is_text, self.cells[i]))]
        if texts:  # dimensions may be named by words too
            numbered = [i for i in numbered if self._lower[i] == "label" or i < texts[0] == used[1]]
        elif not numbered and len(worded) == 1:  # perhaps the symbols + and -
            numbered = [used[0], *worded]
        rivals = sorted({*texts, *numbered})
        named = [i for i in rivals if self._lower[i] == "symbol"] or self._named(rivals)
        if len(rivals := named or rivals) > 1:
            raise self._several_symbols(rivals)
        first = self.cells[used[0]]
        other = next((cell for cell in first if not cells.whole_number(cell)), None)
        if not rivals and other and (used[0] in self.words or all(map(cells.is_number, first))):
            raise InputError(
                f"{self._where}: the first column holds numbers such as {other}, not symbols. "
                "Begin each row with its symbol, or set symbol_column or symbols_file."
            )
        symbol = (rivals or used)[0]
        kept = self._find_all(self._options.keep_columns)
        values = {i: self.cells[i] for i in used if i == symbol or i not in {*texts, *kept}}
        if numbered := rivals_of(symbol, values, self.names):
            raise self._several_symbols(sorted([symbol, *numbered[:2]]))
        return symbol

    def long_form(self, symbol: int | None, feature: int) -> InputError:
        owner = self.names[symbol] if self.names and symbol is not None else "symbol"
        key = self.names[feature] if self.names else feature + 1
        return InputError(
            f"{self._where}: the table is in long form, with several rows per {owner} that differ "
            f"in column {self.describe(feature)}, and vectors need one row per {owner}. Set "
            f"feature_column to {key!r} to gather them; or, if the rows are exemplars, name that "
            "column in ignore_columns."
        )

    def _several_symbols(self, columns: list[int]) -> InputError:
        return InputError(
            f"{self._where}: columns {self._list(columns)} could each hold the symbols. "
            "Set symbol_column to one of them."
        )

    def _named(self, rivals: list[int]) -> list[int]:
        """The columns of text that the header calls symbols, if the others are plainly remarks."""
        if any(i not in self._texts or not self._lower[i] for i in rivals):
            return []
        named = [i for i in rivals if self._lower[i] in column_names.SYMBOL]
        return [
            i
            for i in named
            if i == rivals[0] or self._lower[i] not in column_names.SYMBOL_OR_REMARK
        ]

    def _word_values(self) -> dict[int, dict[str, str]]:
        def holding(words: dict[str, str], *also: str) -> list[int]:
            columns = {i: [cell.lower() for cell in self.cells[i]] for i in self._used}
            return [
                i
                for i, own in columns.items()
                if not any(cells.is_number(cell) and cell not in also for cell in own)
                and 2 * sum(cell in words or cell in also for cell in own) > sum(map(bool, own))
            ]

        signs = holding(cells.SIGNS, "0")
        if not any("+" in self.cells[i] for i in signs):  # alone, a dash marks a missing number
            signs = []
        truths = holding(cells.TRUTH_VALUES)
        return dict.fromkeys(signs, cells.SIGNS) | dict.fromkeys(truths, cells.TRUTH_VALUES)

    def _is_remark(self, column: int) -> bool:
        own = self.cells[column]
        is_named = column_names.REMARK.fullmatch(self._lower[column] or "")
        return column in self._texts and (bool(is_named) or 2 * sum(map(bool, own)) < len(own))

    def _surplus(self, column: int, symbol: int | None) -> str | None:
        """Why the column is no part of the vectors, if it is plain that it is not."""
        name, own = self._lower[column], self.cells[column]
        if column not in self._used:
            return "ignored" if column in self._ignored else "empty"
        if column in self._texts:  # 50% and its like may be meant as numbers
            is_named = name in column_names.FEATURE or column_names.REMARK.fullmatch(name or "")
            if is_named or not any(map(cells.resembles_number, own)):
                return "text"
        if name == "pred" and symbol is not None and self._lower[symbol] == "label":
            return "a classifier's guess"
        is_first = column == self._used[0]
        if name is None:
            leads = is_first and self._used[1:2] == [symbol] and len(self._used) > 2
            return "index" if leads and cells.counts_up(own) else None
        if column_names.COUNTER.fullmatch(name) and self._is_distinct_and_whole(column):
            return "index"
        if name in ("", "#") and column not in self._texts:  # the header may be just a title
            is_first &= all(map(cells.whole_number, own)) and len(set(own)) > 2
        return "index" if is_first and column_names.INDEX.fullmatch(name) else None

    def _possible_feature(self, symbol: int | None, numbers: list[int]) -> int | None:
        for column in self._used:
            is_named = self._lower[column] in column_names.FEATURE
            own = self.cells[column]
            if column == symbol or not all(own) or self._is_remark(column):
                continue
            if (column in self._texts and (is_named or len(numbers) == 1)) or (
                is_named and cells.are_whole(own) and len(numbers) == 2
            ):
                if symbol is not None and len(set(self.cells[symbol])) < len(own):
                    raise self.long_form(symbol, column)
                return column
        return None

    def _refuse_if_no_dimension(self, column: int, symbol: int | None, numbers: list[int]) -> None:
        own, where = self.cells[column], f"{self._where}: column {self.describe(column)}"
        if column in self._texts:
            raise InputError(
                f"{where} holds text such as {next(filter(cells.is_text, own))!r}. "
                "Put numbers there, or name it in ignore_columns."
            )
        is_telling = len(own) >= _FEWEST_ROWS_OF_A_COUNTER or own in _SHORT_COUNTERS
        if not (is_telling and len(numbers) > 1 and self._is_distinct_and_whole(column)):
            return
        # The rows may have been sorted or filtered since they were numbered.
        steps = sum(b - a == 1 for a, b in pairwise(sorted(map(int, own))))
        is_like_one = self._used[:2] == [column, symbol] or steps >= 0.75 * (len(own) - 1)
        stands_out = len(own) > 10 or not all(cells.are_whole(self.cells[i]) for i in numbers)
        if cells.counts_up(own) or (is_like_one and stands_out):
            raise InputError(
                f"{where} counts {', '.join(own[:3])}…, and could be an index or a dimension. "
                "Name it in ignore_columns or in keep_columns."
            )

    def _is_distinct_and_whole(self, column: int) -> bool:
        own = self.cells[column]
        return cells.are_whole(own) and len(set(own)) == len(own)

    def _find_all(self, keys: str) -> set[int | None]:
        return {self._find(key) for key in re.split(r"\s*,\s*", keys.strip()) if key}

    def _find(self, key: str | None) -> int | None:
        if key is None or key in self.names:
            return None if key is None else self.names.index(key)
        if key.isdecimal() and 1 <= int(key) <= len(self.cells):
            return int(key) - 1
        named = f", or a name such as {self.names[-1]!r}" if self.names else ""
        raise InputError(
            f"{self._where}: there is no column {key!r}. "
            f"Give a number up to {len(self.cells)}{named}."
        )

    def _list(self, columns: list[int]) -> str:
        return " and ".join(map(self.describe, columns[:3]))
