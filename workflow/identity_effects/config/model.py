"""The top-level settings. Tasks, encodings and learners declare theirs in their own modules."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from identity_effects.analysis.criteria import Criteria
from identity_effects.cnn.recipe import Recipe
from identity_effects.config.claim_entry import Names
from identity_effects.config.entry import Scale
from identity_effects.core.settings import SettingsGroup
from identity_effects.reporting.plots.look import PLAIN, Look


class Cnn(Recipe):
    epochs: int = Field(100, ge=1, le=10_000)
    """Length of the run whose history is plotted. An encoding `cnn-N` needs only N epochs."""


class Settings(SettingsGroup):
    include: Path | None = None
    """Another file of settings, which this file's settings are merged over."""
    seed: int = Field(0, ge=0)
    """Every random stream derives from it, but for those of an experiment with its own."""
    results: Path = Path("results")
    """The output folder, relative to the working directory."""
    papers: Annotated[bool | Names, Field(union_mode="left_to_right")] = True
    """The papers to run, by their files in `config/papers/`; `true` for the default ones, or
    `false` for only the experiments given."""
    default_papers: Names = ()
    """What `papers: true` stands for. Set beside `papers: false`, it brings their experiments."""
    quick: bool = False
    """Whether to amend each paper's experiments as its file says for a quick run."""
    mnist: Path | None = None
    """A folder that holds the four MNIST files, for machines that cannot download them."""
    adopt: bool = False
    """Check stored work against changed code, and keep it if a sample repeats bit for bit."""
    from_record: bool = False
    """Take every trial and CNN encoding that [the record](../docs/record.md) has with these
    settings, and train only the rest."""
    memory_gb: float | None = Field(None, gt=0)
    """The most that one job can get; this machine's if left out. A larger cell is refused."""
    cnn: Cnn = Cnn()
    """The image classifier behind the `cnn-N` encodings."""
    statistics: Criteria = Criteria()
    """The significance level, the equivalence margins and the smallest effects."""
    scale: Scale = Scale()
    """Caps for a trial run."""
    experiments: dict[str, Any] = Field(default_factory=dict)
    """Experiments by name. `null` removes one that an earlier file defined."""
    entrants: str | list[str | dict[str, Any]] | dict[str, Any] = Field(default_factory=list)
    """Learners to add to every experiment that has a `contest`, as those of
    [the leaderboard](../docs/leaderboard.md) do."""
    claims: list[Any] = Field(default_factory=list)
    """What the study expects to find, each with a [verdict](../docs/claims.md)."""
    figures: dict[str, Any] = Field(default_factory=dict)
    """[Curves, interval plots and heat maps](../docs/plots.md), by file name; or the `plot` of a
    paper's figure."""
    plot: Look = PLAIN
    """How every figure looks. An experiment's `plot` and a figure's win over it."""
