"""Finds work that was stored for the same settings by other code."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from identity_effects.core.jobs import Job, Work
from identity_effects.core.progress import format_duration
from identity_effects.core.prose import counted
from identity_effects.learners.common.kinds import without_old_mark
from identity_effects.locations import SET_ASIDE
from identity_effects.planning.from_record import notice_of_run
from identity_effects.reporting.taken import OTHER_CODE, what_was_taken
from identity_effects.store.trials import weights_file

_CELL_PARTS = ("task", "images", "encoding", "encoder", "learner")


class EarlierWork:
    def __init__(self, jobs: Collection[Job], results: Path, adopt: bool = False) -> None:
        self._jobs, self._results, self._adopt = jobs, results, adopt

    def folders(self, work: Work) -> list[str]:
        """The newest first."""
        names = [*self._by_settings[_settings_part(work.folder)], *self._of_format_1(work.folder)]
        found = [name for name in dict.fromkeys(names) if name != work.folder]
        return sorted(found, key=lambda name: -(self._results / name).stat().st_mtime)

    def _is_stored(self, work: Work, folder: str | None = None) -> bool:
        return bool(work.files(self._results / (folder or work.folder)))

    def to_adopt(self, job: Job) -> dict[str, list[str]]:
        return {work.folder: self.folders(work) for work in job.work if self._adopt}

    def notice(self, jobs: Collection[Job]) -> str:
        """What these jobs would train again although its settings are the same, and what they
        take from the record."""
        lines = [self._after_code_change(jobs), self._for_keeping(jobs), *_from_record(jobs)]
        return "\n".join(filter(None, lines))

    def _for_keeping(self, jobs: Iterable[Job]) -> str:
        cells = {
            key
            for job in jobs
            if job.rule == "train_cells"
            for key, keep in job.settings.get("keep", {}).items()
            if "weights" in keep
            and any((self._results / "trials" / key).glob("*.h5"))
            and not (self._results / weights_file(key, 0)).is_file()
        }
        text = "Cells that are trained again, since `keep` asks for what they did not store"
        return f"{text}: {len(cells)}" if cells else ""

    def _after_code_change(self, jobs: Iterable[Job]) -> str:
        again = [
            work
            for job in jobs
            for work in job.work
            if not self._is_stored(work)
            and any(self._is_stored(work, folder) for folder in self.folders(work))
        ]
        if not again:
            return ""
        folders = {work.folder for work in again}
        cells = sum(folder.startswith("trials/") for folder in folders)
        parts = [counted(cells, "cell")] * (cells > 0)
        parts += sorted({work.subject for work in again if work.subject})
        # A cell's code includes that of its encodings, and the record's copies have another.
        took = (self._results / "datasets/record").is_dir()
        cause = "The code, or the source of the CNN's encodings," if took else "The code"
        what = f"{cause} has changed since the training of {' and '.join(parts)}."
        cost = f"about {format_duration(sum(work.seconds for work in again))} on one core"
        if self._adopt:
            return f"{what} A sample is trained again. The rest ({cost}) is kept if it repeats."
        return (
            f"{what} Training again takes {cost}, and deletes nothing. With --adopt (for "
            "snakemake, --config adopt=true) the stored work is kept if a sample of it repeats."
        )

    @cached_property
    def _stored(self) -> set[str]:
        tops = {work.folder.partition("/")[0] for job in self._jobs for work in job.work}
        paths = (path for top in tops for path in self._results.glob(f"{top}/*/"))
        return {path.relative_to(self._results).as_posix() for path in paths}

    @cached_property
    def _by_settings(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for folder in sorted(self._stored):
            found[_settings_part(folder)].append(folder)
        return found

    def _of_format_1(self, folder: str) -> list[str]:
        """Its keys were made otherwise, so its cells are found by the settings in the results."""
        planned = self._planned.get(folder, ()) if self._recorded else ()
        return [name for name, old in self._recorded if any(_agree(old, new) for new in planned)]

    @cached_property
    def _planned(self) -> dict[str, list[dict[str, Any]]]:
        """Experiments that share a cell may each spell it otherwise."""
        cells = defaultdict(list)
        for job in (job for job in self._jobs if job.rule == "collect_results"):
            for folder, settings in _cells(json.loads(json.dumps(job.settings))):
                cells[folder].append(settings)
        for job in (job for job in self._jobs if job.rule == "train_cells"):
            for key, settings in job.settings["cells"].items():
                # Format 1 kept no track of a model's data files, so its trials may mix models.
                if any(
                    not name.endswith(".py") for name, _ in settings["learner"].get("content", ())
                ):
                    cells.pop(f"trials/{key}", None)
        return cells

    @cached_property
    def _recorded(self) -> list[tuple[str, dict[str, Any]]]:
        cells: list[tuple[str, dict[str, Any]]] = []
        patterns = ("*/experiment.json", f"{SET_ASIDE}/*/*/experiment.json")
        for path in (path for pattern in patterns for path in self._results.glob(pattern)):
            with suppress(OSError, ValueError, KeyError, TypeError):
                if (experiment := json.loads(path.read_bytes()))["format_version"] == 1:
                    cells += _cells(experiment)
        return [(folder, cell) for folder, cell in cells if folder in self._stored]


def _from_record(jobs: Collection[Job]) -> list[str]:
    notice = notice_of_run(jobs)
    return [what_was_taken(notice), OTHER_CODE * notice.get("other_code", False)]


def _settings_part(folder: str) -> str:
    return folder.rpartition("-")[0]


def _cells(experiment: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for cell in experiment["cells"]:
        for tried in cell.get("candidates", [cell]):
            settings = {name: (cell | tried).get(name) for name in _CELL_PARTS}
            settings["learner"] = without_old_mark(settings["learner"])
            yield f"trials/{tried['key']}", {"seed": experiment["seed"], **settings}


def _agree(recorded: Mapping[str, Any], planned: Mapping[str, Any]) -> bool:
    """In the settings that both know."""
    return all(
        all(value == ours.get(name, value) for name, value in theirs.items())
        if isinstance(theirs, dict) and isinstance(ours := planned[part], dict)
        else theirs == planned[part]
        for part, theirs in recorded.items()
    )
