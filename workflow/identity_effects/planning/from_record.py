"""Finds the record's trials, and its copies of costly files, by their settings."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from identity_effects.config.cells import Cell
from identity_effects.core.jobs import Job
from identity_effects.core.settings import SettingsGroup
from identity_effects.fingerprints.digests import digest, planned_digest
from identity_effects.store import record
from identity_effects.store.record import RecordedCell

_PARTS = ("task", "encoding", "learner")


class Copied(NamedTuple):
    name: str
    kind: str
    arrays: str = ""
    """The start of the names of those that are kept."""


COPIED = {
    "encode_images": Copied("the CNN's encodings", "encodings"),
    "train_cnn": Copied("the CNN's history", "cnn snapshot", "history/"),
    "check_theorems": Copied("the theory's checks", "checks"),
}
"""The rules whose files the record has."""


@dataclass(frozen=True)
class Taken:
    """A cell in the record."""

    file: Path
    index: int

    @property
    def cell(self) -> RecordedCell:
        return record.read(self.file).cells[self.index]


class Record:
    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder it is empty."""
        self._by_kinds: dict[tuple[Any, ...], list[Taken]] = defaultdict(list)
        self._copies: dict[str, Path] = {}
        for file in map(record.read, sorted(folder.glob("*.h5")) if folder else ()):
            if file.copied:
                self._copies[digest(file.copied["settings"])] = file.path
            for index, cell in enumerate(file.cells):
                self._by_kinds[_kinds(cell.about["settings"])].append(Taken(file.path, index))
        self._index = cache(self._by_settings)

    def trials(self, cell: Cell, settings: Mapping[str, Any]) -> Taken | None:
        """`settings` are a `Training`'s `settings_alone`."""
        if (kinds := _kinds(settings)) not in self._by_kinds:
            return None
        classes = tuple(part and type(part) for part in (cell.task, cell.encoding, cell.learner))
        return self._index(kinds, classes).get(_without_defaults(settings, classes))

    def _by_settings(self, kinds: tuple[Any, ...], classes: Sequence[Any]) -> dict[str, Taken]:
        """Where experiments share a cell, that with the most trials."""
        found = sorted(self._by_kinds[kinds], key=lambda taken: len(taken.cell))
        return {_without_defaults(taken.cell.about["settings"], classes): taken for taken in found}

    def file(self, job: Job, output: str) -> tuple[Job, str]:
        """The same again, or a job that brings the record's copy, and the file that it writes."""
        path = self._copies.get(digest(file_settings(job, output))) if job.rule in COPIED else None
        if not path or not (copied := record.read(path).copied):
            return job, output
        origins = [{**paid, "code": copied["code"]} for paid in record.read(path).payments]
        said = _notice(origins, file_code(job)) | {"files": [COPIED[job.rule].name]}
        taking = Job(
            "take_from_record",
            f"{path.stem}_{planned_digest(path)}",
            {"content": planned_digest(path), "from_record": said},
            unkeyed={"file": str(path)},
            user_files=(path,),
            seconds=1,
        )
        return taking, taking.outputs[0]


def file_settings(job: Job, output: str) -> dict[str, Any]:
    """What decides a job's file, without any digest of code."""
    settings = {name: value for part in _chain(job) for name, value in part.settings.items()}
    settings.pop("from", None)
    return settings | {"rule": job.rule, "output": job.outputs.index(output)}


def file_code(job: Job) -> str:
    return digest([part.code for part in _chain(job)])


def _chain(job: Job) -> list[Job]:
    """The job, after any whose key is among its settings."""
    return [*(need for need in job.needs if need.key == job.settings.get("from")), job]


def notice(
    cells: Sequence[tuple[Taken, int, str]], used: Iterable[Job], behind: Iterable[Job]
) -> dict[str, Any]:
    """What results say of the record. A cell comes with its trials in use, and today's code.

    The jobs are the encodings': `used` by trials that are trained, and `behind` any trial.
    """
    of_trials = [_notice(taken.cell.origins[:count], code) for taken, count, code in cells]
    of_files, of_all_files = (
        [job.settings["from_record"] for job in jobs if job.rule == "take_from_record"]
        for jobs in (used, behind)
    )
    if not (both := of_trials + of_files):
        return {}
    return {
        "trials": sum(count for _, count, _ in cells),
        "files": _all_of(of_files, "files"),
        "commits": _all_of(both, "commits"),
        "processors": _all_of(both, "processors"),
        "other_code": any(part["other_code"] for part in of_trials + of_all_files),
    }


def notice_of_run(jobs: Collection[Job]) -> dict[str, Any]:
    """Of these jobs together. A trial counts once, however many experiments share it."""
    if not (notices := [said for job in jobs if (said := job.settings.get("from_record"))]):
        return {}
    wanted: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    for scoring in (job.needs[0].settings for job in jobs if job.rule == "collect_results"):
        wanted |= Counter(dict.fromkeys(scoring["cells"], scoring["trials"]))
        taken |= Counter({key: count for key, (_, count) in scoring["record"].items()})
    return {
        "trials": taken.total(),
        "of": wanted.total(),
        **{name: _all_of(notices, name) for name in ("files", "commits", "processors")},
        "other_code": any(said["other_code"] for said in notices),
    }


def _all_of(notices: Iterable[Mapping[str, Any]], name: str) -> list[str]:
    return sorted({value for said in notices for value in said[name]})


def _notice(origins: Sequence[Mapping[str, Any]], code: str) -> dict[str, Any]:
    return {
        "commits": sorted({origin["commit"] for origin in origins}),
        "processors": sorted({origin["processor"] for origin in origins}),
        "other_code": any(origin["code"] != code for origin in origins),
    }


def _kinds(settings: Mapping[str, Any]) -> tuple[Any, ...]:
    return tuple(settings[part] and settings[part]["kind"] for part in _PARTS)


def _without_defaults(settings: Mapping[str, Any], classes: Sequence[Any]) -> str:
    """So that a cell is still found after its kind has gained a setting."""
    brief = {
        part: {k: v for k, v in settings[part].items() if v != _defaults(group).get(k, ...)}
        for part, group in zip(_PARTS, classes, strict=True)
        if group
    }
    return digest({**settings, **brief})


@cache
def _defaults(group: type[SettingsGroup]) -> dict[str, Any]:
    return {
        name: to_jsonable_python(field.get_default(call_default_factory=True), fallback=dict)
        for name, field in group.model_fields.items()
        if not field.is_required()
    }
