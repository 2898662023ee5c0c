"""Figures and tables, each declared with what it reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from identity_effects.config.loading import Config
from identity_effects.engine.jobs import Job, derived
from identity_effects.planning.images import ImageJobs


@dataclass
class Catalogue:
    """Collects a plan's named targets."""

    config: Config
    images: ImageJobs
    collected: Mapping[str, Job]
    """The job that writes each experiment's tidy tables."""
    targets: dict[str, list[Job]] = field(default_factory=dict)

    def add(self, job: Job, *targets: str) -> Job:
        for target in targets:
            self.targets.setdefault(target, []).append(job)
        return job

    def product(
        self,
        rule: str,
        name: str,
        function: str,
        *,
        targets: tuple[str, ...],
        category: str,
        caption: str,
        experiments: tuple[str, ...] = (),
        reads: Mapping[str, tuple[Job, str]] | None = None,
        **options: Any,
    ) -> Job | None:
        """Add a job of the rule "draw_figure" or "write_table", unless an experiment is gone.

        `function`, as "module:name" within this package, gets the path of each experiment's
        folder and of each of `reads` in one mapping by name, and then the options.
        """
        if not set(experiments) <= set(self.collected):
            return None
        job = derived(
            rule,
            name,
            {"function": function, "options": options, "note": self.config.settings.scale.label},
            {own: (self.collected[own], own) for own in experiments} | dict(reads or {}),
            modules=(function.partition(":")[0],),
            category=category,
            caption=caption,
        )
        return self.add(job, *targets)
