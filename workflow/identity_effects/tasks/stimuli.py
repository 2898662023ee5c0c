"""The user's own lists of training, validation and test sequences.

The labels decide what is learned: yes or no, one of several classes or, where every training
sequence is well formed, its symbols. Each condition of the test sequences is a probe.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, dropwhile
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, WithJsonSchema

from identity_effects.core.dataset import Codes, Dataset, Encode, Examples
from identity_effects.core.encoding import Encoding
from identity_effects.core.objectives import (
    Choice,
    EverySymbol,
    EveryVector,
    NextItem,
    Objective,
    YesOrNo,
)
from identity_effects.core.progress import say_once
from identity_effects.core.prose import Swept, counted, listed
from identity_effects.core.randomness import stream
from identity_effects.core.task import Task
from identity_effects.errors import InputError
from identity_effects.readers.stimuli import (
    Columns,
    Stimulus,
    canonical,
    plain,
    read_stimuli,
    truth_of,
)
from identity_effects.tasks.common.lexicon import rows_for
from identity_effects.tasks.common.symbols import MAX_SYMBOLS

MAX_PROBES = 50
MAX_PREDICTIONS = 10**8
"""Rows × positions × symbols, since a trial's outputs are held and stored at once."""
_VERDICTS = ("ill formed", "well formed")
_SHOWN_SYMBOLS = 30


class Settings(Task):
    kind: Literal["stimuli"] = "stimuli"
    file: Path | None = None
    """CSV, TSV or xlsx, with the columns split, sequence, label and, if you like, condition."""
    train_file: Path | None = None
    """In place of `file`: the training sequences. It needs no header and no labels."""
    test_file: Path | None = None
    """With `train_file`: the test sequences and their labels."""
    sheet: str | None = None
    """Of a workbook in which several are filled."""
    columns: Annotated[Columns | None, WithJsonSchema(Columns.model_json_schema())] = None
    """Your headings for `split`, `sequence`, `label` and `condition`. A sequence may have many."""
    separator: str | None = Field(None, min_length=1)
    """Between two symbols, if not spaces or commas. With `none`, each character is a symbol."""
    positive: str | None = None
    """The label of the well-formed sequences, if it is no word for yes. Any other is ill formed."""
    predict: Literal["every", "last"] | None = None
    """From well-formed sequences alone: `every` symbol, the default, or just the `last`."""

    _list: "_StimulusList"

    def model_post_init(self, context: Any) -> None:
        """No validator, since the code of those is left out of a data set's key."""
        self._list = _StimulusList(self)

    def named_symbols(self) -> tuple[str, ...]:
        return self._list.symbols

    def symbol_splits(self, codes: Codes, seed: int, trial: int) -> dict[str, list[str]]:
        return {
            split: [symbol for row in rows for symbol in row.sequence]
            for split, rows in self._list.rows.items()
        }

    def source(self, encoding: Encoding | None) -> Path | None:
        return self.file or self.train_file

    def symbol_separator(self) -> str | None:
        return self.separator

    def option_names(self) -> tuple[str, ...]:
        return self._list.options

    def conditions(self) -> tuple[str, ...]:
        return tuple(self._list.probes)

    def lengths_differ(self) -> bool:
        return len(self._list.lengths) > 1

    def how_to_add_validation(self) -> str | None:
        if self._list.rows["validation"]:
            return None
        return f"Add rows with the split validation to {self._list.rows['train'][0].path.name}."

    def problem_with(self, encoding: Encoding) -> str | None:
        if encoding.reads_images or encoding.replaces_last:
            return f"`{encoding.kind}` cannot encode a list of stimuli. Choose another encoding."
        return encoding.problem_with_count(len(self._list.symbols))

    def problem_with_learner(self, learner: Any) -> str | None:
        plainly = "without `fusion` or `context_norm`"
        if self._list.objective.at_every_step and not learner.answers_each_step():
            last = "" if self.lengths_differ() else ", or give the task `predict: last`"
            return (
                f"the training sequences of {self._list.name} are all well formed, so each symbol "
                f"is predicted from those before it. Use `kind: lstm` or `transformer`, {plainly}"
                f"{last}."
            )
        if self.lengths_differ() and not learner.takes_any_length():
            short, *_, long = (row for _, row in sorted(self._list.lengths.items()))
            return (
                f"this learner takes sequences of one length, but {short.place} has "
                f"{len(short.sequence)} symbols and {long.place} has {len(long.sequence)}. Use "
                f"`kind: lstm`, `transformer`, `esbn` or `relation-net`, {plainly}."
            )
        return None

    def without_written_defaults(self, encoding: Any) -> tuple[Self, Any]:
        usual = {"predict": None} if self.predict == "every" else {}
        return self.model_copy(update=usual), encoding

    def objective(self) -> Objective:
        return self._list.objective

    @staticmethod
    def describe(settings: Swept) -> str:
        train, test = (
            listed((file["name"] for file in (*settings["file"], *settings[name]) if file), "or")
            for name in ("train_file", "test_file")
        )
        return (
            f"Networks were trained on the training sequences listed in {train}, and were tested "
            f"on the test sequences listed {'there' if test == train else f'in {test}'}"
        )

    def size(self) -> tuple[int, int]:
        return self.train_size or len(self._list.rows["train"]), max(self._list.lengths)

    def imbalance(self) -> float:
        _, counts = np.unique(self._list.labels["train"], return_counts=True)
        return 1 if self._list.options else float(counts.max() / counts.min())

    def explain_probes(self) -> str:
        return (
            "Each probe is a condition of the test list or, where it names none, a label. "
            "Familiar rows repeat a training sequence."
        )

    def novel_probes(self) -> tuple[list[str], list[str]]:
        stimuli = self._list
        is_good = {
            name: stimuli.options or stimuli.labels[split][places[0]]
            for name, (split, places) in stimuli.probes.items()
            if split == "test"
        }
        return list(filter(is_good.get, is_good)), [name for name in is_good if not is_good[name]]

    def make_dataset(self, encode: Encode, seed: int, trial: int) -> Dataset:
        codes, stimuli = encode(stream(seed, "encoding", trial)), self._list
        if trial == 0:
            say_once(stimuli.account())
        splits = {
            split: Examples(
                rows_for(
                    codes, [row.sequence for row in rows], stream(seed, f"{split} exemplars", trial)
                ),
                stimuli.labels[split],
            )
            for split, rows in stimuli.rows.items()
            if rows
        }
        train, validation = splits.pop("train"), splits.pop("validation", None)
        probes = {
            name: splits[split].at(places) for name, (split, places) in stimuli.probes.items()
        }
        good, bad = self.novel_probes()
        monitored = good if stimuli.objective.at_every_step else good + bad
        return Dataset(
            codes.vectors,
            codes.symbols,
            train,
            {"test": train.at(np.arange(0))} | splits,
            probes,
            tuple(name for name in probes if name in monitored),
            validation,
        )


class _StimulusList:
    """The rows of the files, and the numbers of their labels, by split.

    Test rows that repeat a training sequence make up a split of their own, "familiar".
    """

    def __init__(self, settings: Settings) -> None:
        stimuli, self._positive = _read(settings), settings.positive
        self.name = listed(row.path.name for row in stimuli)
        train = [row for row in stimuli if row.split == "train"]
        self._is_unlabelled = not any(canonical(row.label) for row in train)
        self.options = self._options(train)
        predicts = not self.options and all(map(self._number, train))
        self._padding = _hand_padding(stimuli) if predicts else ""
        if self._padding:
            stimuli = [row._replace(sequence=_strip(row, self._padding)) for row in stimuli]
        self.lengths = {len(row.sequence): row for row in reversed(stimuli)}
        """Each with its first row."""
        self._refuse_run_together(stimuli, settings)
        self._refuse_missing_classes(stimuli)
        self.rows = self._by_split(stimuli)
        self.labels = {
            split: np.array([self._number(row) for row in rows], dtype=np.int8)
            for split, rows in self.rows.items()
        }
        # Those of the test come last, so that editing it leaves the others their codes.
        self.symbols = _symbols(chain.from_iterable(self.rows.values()))
        if (count := len(self.symbols)) > MAX_SYMBOLS:
            raise InputError(
                f"{self.name}: there are {count:,} symbols, and the limit is {MAX_SYMBOLS:,}. "
                "Use fewer."
            )
        self.objective = self._objective(predicts, settings.predict)
        self.probes = self._probes()

    def account(self) -> str:
        def spelt(symbols: Iterable[str]) -> str:
            """Punctuation first, since it may not have been meant as a symbol."""
            ordered = sorted(symbols, key=str.isalnum)
            shown = (symbol if symbol.isalnum() else repr(symbol) for symbol in ordered)
            return " ".join([*shown][:_SHOWN_SYMBOLS]) + " …" * (len(ordered) > _SHOWN_SYMBOLS)

        known = _symbols(self.rows["train"])
        new, lengths = self.symbols[len(known) :], sorted({min(self.lengths), max(self.lengths)})
        sizes = (f"{len(rows):,} {split}" for split, rows in self.rows.items() if rows)
        conditions = (f"{name} ({len(places):,})" for name, (_, places) in self.probes.items())
        end = ", and the end," * (len(lengths) > 1)
        learned = {
            YesOrNo: "to tell well-formed from ill-formed sequences",
            Choice: f"to choose among the classes {', '.join(self.options)}",
            NextItem: "to predict the last symbol's vector",
            EveryVector: "to predict every symbol's vector, since held-out rows have new symbols",
            EverySymbol: f"to predict every symbol{end} from those before it",
        }[type(self.objective)]
        lines = [
            f"{self.name}: {listed(sizes)} rows, of length {' to '.join(map(str, lengths))}",
            f"{counted(len(known), 'training symbol')}: {spelt(known)}",
            new and f"{counted(len(new), 'new symbol')}: {spelt(new)}",
            self._padding and f"{self._padding!r} only fills sequences up, and is left out",
            f"Conditions: {'; '.join(conditions)}",
            self.rows["familiar"]
            and "Familiar rows repeat a training sequence, and do not count as held out",
            f"Networks learn {learned}",
        ]
        return ". ".join(str(line) for line in lines if line) + "."

    def _options(self, train: list[Stimulus]) -> tuple[str, ...]:
        """The classes, if training has more than two. A misspelt yes or no makes no third one."""
        names = sorted({canonical(row.label) for row in train} - {""})
        verdicts = [name for name in names if truth_of(name) is not None]
        has_word = any(name.isalpha() and len(name) > 1 for name in verdicts)
        all_verdicts = verdicts == names and not {"0", "-1"} <= set(names)
        is_choice = len(names) > 2 and not (self._positive or has_word or all_verdicts)
        return tuple(names) if is_choice else ()

    def _number(self, row: Stimulus) -> int:
        label = canonical(row.label)
        if not label and self._is_unlabelled and row.split != "test":
            return 1
        if not label:
            raise InputError(f"{row.place}: the label is missing. Add it.")
        if self.options and label not in self.options:
            raise InputError(
                f"{row.place}: no train row is labelled {row.label!r}. Correct it, or add some."
            )
        if self.options:
            return self.options.index(label)
        truth = label == canonical(self._positive) if self._positive else truth_of(label)
        if truth is None:
            raise InputError(
                f"{row.place}: the label {row.label!r} says neither yes nor no. Write 1 or 0, or "
                "name the well-formed label as the task's `positive`. Of three or more classes, "
                "none may be a word for yes or no."
            )
        return int(truth)

    def _refuse_run_together(self, stimuli: list[Stimulus], settings: Settings) -> None:
        """A lone symbol, or one that joins two others in the only row that is too short."""
        known = set(_symbols(row for row in stimuli if len(row.sequence) > 1))
        for row in (row for row in stimuli if len(row.sequence) == 1):
            is_known = row.sequence[0] in known or (known and settings.separator == "none")
            if settings.predict == "last" or not is_known:
                raise InputError(
                    f"{row.place}: {row.sequence[0][:80]!r} has fewer than 2 symbols. Put spaces "
                    "between them, or set the task's `separator`, to `none` if each character is "
                    "a symbol."
                )
        odd = self.lengths[min(self.lengths)]
        others = [row for row in stimuli if row is not odd]
        if {len(row.sequence) for row in others} == {len(odd.sequence) + 1}:
            known = set(_symbols(others))
            for word in set(odd.sequence) - known:
                if any(word[:cut] in known or word[cut:] in known for cut in range(1, len(word))):
                    raise InputError(f"{odd.place}: {word!r} looks like two symbols. Part them.")

    def _refuse_missing_classes(self, stimuli: list[Stimulus]) -> None:
        names = list(_VERDICTS)
        if self._positive:
            names = [f"other than {self._positive!r}", repr(self._positive)]
        for split in ("train", "validation", "test"):
            rows = [row for row in stimuli if row.split == split]
            labels = set(map(self._number, rows))
            for row in stimuli if self.options and split == "test" else ():
                if self._number(row) not in labels:
                    raise InputError(
                        f"{row.place}: the label {row.label!r} makes a class that no test row has. "
                        "Correct it, or add test rows of that class."
                    )
            needed = set() if self.options else {0, 1} if split == "test" else {1}
            if rows and (missing := needed - labels):
                raise InputError(
                    f"{rows[0].path}: no {split} row is labelled {names[min(missing)]}. Add some, "
                    "or correct the labels."
                )

    def _by_split(self, stimuli: list[Stimulus]) -> dict[str, list[Stimulus]]:
        rows: dict[str, list[Stimulus]] = {
            "train": [],
            "validation": [],
            "test": [],
            "familiar": [],
        }
        firsts: dict[tuple[str, ...], Stimulus] = {}
        for row in sorted(stimuli, key=lambda row: list(rows).index(row.split)):
            first = firsts.setdefault(row.sequence, row)
            where = f"row {first.line}" + f" of {first.path.name}" * (first.path != row.path)
            twice = f"{row.place}: {' '.join(row.sequence)!r} is also in {where}"
            if self._number(row) != self._number(first):
                raise InputError(f"{twice}, with another label. Correct one of them.")
            if row.split != first.split and "validation" in (row.split, first.split):
                raise InputError(
                    f"{twice}, as a {first.split} sequence. Validation chooses among networks, so "
                    "its sequences must be in no other split. Remove one of the two."
                )
            rows["familiar" if row.split != first.split else row.split].append(row)
        return rows

    def _objective(self, predicts: bool, predict: str | None) -> Objective:
        if predict and not predicts:
            raise InputError(
                f"{self.name}: `predict` is for training sequences that are all well formed, and "
                "these have other labels to learn. Remove the setting."
            )
        if not predicts:
            return Choice(len(self.options)) if self.options else YesOrNo()
        if predict == "last":
            return NextItem()
        size = sum(map(len, self.rows.values())) * max(self.lengths) * len(self.symbols)
        if size > MAX_PREDICTIONS:
            raise InputError(
                f"{self.name}: rows × longest length × symbols is {size:,}, and the limit is "
                f"{MAX_PREDICTIONS:,}. Use fewer rows, or `predict: last`."
            )
        if self.symbols != _symbols(self.rows["train"]):
            return EveryVector()
        return EverySymbol(self.symbols, ends=len(self.lengths) > 1)

    def _probes(self) -> dict[str, tuple[str, list[int]]]:
        """The split of each, and its places there. One holds no two labels of yes or no."""
        groups: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        spelling: dict[str, str] = {}
        for split in ("test", "familiar"):
            for place, row in enumerate(self.rows[split]):
                name = (self.options or _VERDICTS)[self.labels[split][place]]
                condition = row.condition if canonical(row.condition) else name
                if split == "familiar" and canonical(condition) != "familiar":
                    condition = f"familiar {condition}"
                condition = spelling.setdefault(condition.casefold(), condition)
                groups[split, condition]["" if self.options else name].append(place)
        names = Counter(condition for _, condition in groups)
        probes = {}
        for (split, condition), parts in groups.items():
            condition += ", not trained" * (split == "test" and names[condition] > 1)
            for name, places in parts.items():
                probes[f"{condition}, {name}" if len(parts) > 1 else condition] = split, places
        if max(len(probes), len(self.options)) > MAX_PROBES:
            raise InputError(
                f"{self.name} has more than {MAX_PROBES} test conditions or labels. Merge some."
            )
        return probes


def _read(settings: Settings) -> list[Stimulus]:
    files = {"": settings.file, "train": settings.train_file, "test": settings.test_file}
    given = {split: path for split, path in files.items() if path}
    if list(given) not in ([""], ["train", "test"]):
        raise ValueError("give either `file`, or both `train_file` and `test_file`.")
    options = settings.sheet, settings.separator, settings.columns or Columns()
    return [row for split, path in given.items() for row in read_stimuli(path, *options, split)]


def _symbols(rows: Iterable[Stimulus]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(row.sequence for row in rows)))


def _hand_padding(stimuli: list[Stimulus]) -> str:
    """A mark, such as _, that stands only at the ends, and brings all sequences to one length."""
    if len({len(row.sequence) for row in stimuli}) > 1:
        return ""
    for mark in (symbol for symbol in _symbols(stimuli) if plain(symbol) in ("", "pad")):
        cores = [_strip(row, mark) for row in stimuli]
        if len(set(map(len, cores))) > 1 and all(core and mark not in core for core in cores):
            return mark
    return ""


def _strip(row: Stimulus, mark: str) -> tuple[str, ...]:
    backwards = tuple(dropwhile(mark.__eq__, reversed(row.sequence)))
    return tuple(dropwhile(mark.__eq__, reversed(backwards)))
