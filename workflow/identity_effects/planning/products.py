"""Figures and tables, each declared with what it reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from identity_effects.config.figures import DECLARED
from identity_effects.config.loading import Config
from identity_effects.core.encoding import Supply, Use
from identity_effects.core.jobs import Job, derived
from identity_effects.planning.from_record import Record
from identity_effects.reporting.plots.look import PLAIN, Look

_BESPOKE = "reporting.plots.style:bespoke"


@dataclass
class Catalogue:
    """Collects a plan's named targets."""

    config: Config
    supplies: Mapping[Use, Supply]
    """The jobs behind each use of an encoding."""
    collected: Mapping[str, Job]
    """The job that writes each experiment's tidy tables."""
    record: Record
    targets: dict[str, list[Job]] = field(default_factory=dict)
    products: dict[str, list[Job]] = field(default_factory=dict)
    """By paper: its figures, tables and verdicts."""

    def add(self, job: Job, *targets: str) -> Job:
        for target in targets:
            self.targets.setdefault(target, []).append(job)
        return job

    def writer_of(self, file: str) -> Job | None:
        jobs = (job for target in self.targets.values() for job in target)
        return next((job for job in jobs if file in job.outputs), None)

    def product(
        self,
        rule: str,
        name: str,
        function: str,
        *,
        targets: tuple[str, ...],
        category: str,
        caption: str,
        reads: Mapping[str, tuple[Job, str]],
        options: Mapping[str, Any],
        modules: tuple[str, ...] = (),
        look: Look = PLAIN,
    ) -> Job:
        """Add a job of the rule "draw_figure" or "write_table".

        `function`, as "module:name" within this package, gets the path of each of `reads` in one
        mapping by name, and then the options. `modules` are others that it loads by name.
        """
        reads = {label: self.record.file(*file) for label, file in reads.items()}
        if rule == "draw_figure":
            if function != DECLARED:
                modules = (function.partition(":")[0], *modules)
                function, options = _BESPOKE, {"function": function, "options": options}
            look = self._amended(look, name, reads)
            options = {**options, "look": look.model_dump(mode="json")}
        job = derived(
            rule,
            name,
            {"function": function, "options": options, "note": self.config.settings.scale.label},
            reads,
            modules=(function.partition(":")[0], *modules),
            seconds=1,
            category=category,
            caption=caption,
            side_outputs=(f"figures/{name}.svg",) * look.svg,
        )
        return self.add(job, *targets)

    def _amended(self, look: Look, figure: str, reads: Iterable[str]) -> Look:
        """By the study's `plot`, then by that of each experiment shown, then by the figure's."""
        config = self.config
        shown = [config.experiments[name].look for name in reads if name in config.experiments]
        look |= config.settings.plot
        for theirs in shown:  # one experiment's title and size would not suit a figure of several
            unsuited = {"title", "size"} if len(shown) > 1 else None
            look |= Look.model_validate(theirs.model_dump(exclude_unset=True, exclude=unsuited))
        return look | config.looks[figure].look if figure in config.looks else look
