"""Claims and published values whose cells have been found, as the plan hands them to a stage."""

import math
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from identity_effects.measures.common.scoring import measure_names

_FURTHER_TESTS = ("near_miss", "familiar", "new_images")
MEASURES = (
    *("gap", "train_loss", "validation_loss", "test_loss", *measure_names()),
    *(
        f"{split}_{score}"
        for split in ("train", "validation", "test", *_FURTHER_TESTS)
        for score in ("accuracy", "auc")
    ),
    *(f"{split}_gap" for split in _FURTHER_TESTS),
    *("best_test_accuracy", "dead_units", "choice_accuracy"),
)
RATING = "rating"
"""A measure of each probe of a cell, which a claim selects like a setting."""
Expectation = Literal["above", "below", "near", "equals"]
Place = tuple[str, int]
"""An experiment, and a cell's position in it."""


class Contrast(BaseModel):
    """One test: each side's name, and its cells, which are averaged within each trial."""

    cell: str
    cells: list[Place]
    other: str = ""
    against: list[Place] = []
    probes: list[str] = []
    """For the measure `rating`: the probe of each of `cells`."""
    probes_against: list[str] = []
    units: list["Contrast"] = []
    """If the claim has a `unit`: the same, split by that setting's values."""

    @property
    def label(self) -> str:
        return f"({self.cell}) − ({self.other})" if self.against else self.cell


class Claim(BaseModel):
    name: str
    statement: str = ""
    place: str = ""
    measure: str = "held_out_gap"
    expects: Expectation
    value: float = 0
    """What the measure is compared with, unless the contrasts have cells for that."""
    compared_with: str = ""
    """How those cells differ, in words."""
    not_run: list[str] = []
    """The experiments and the values of settings that it names, and has no test for."""
    margin: float
    smallest_effect: float
    alpha: float
    contrasts: list[Contrast] = []
    unit: str = ""
    """The setting whose values are the observations, in place of the trials."""
    assumed: bool = False
    """Whether the paper leaves out settings that we had to assume."""
    ours: bool = False
    reasons: dict[str, str] = {}
    """By the direction in which it fails: "higher" or "lower"."""

    @property
    def region(self) -> tuple[float, float]:
        """Where it holds, for the measure minus what that is compared with."""
        least = self.smallest_effect
        sides = {"above": (least, math.inf), "below": (-math.inf, -least)}
        return sides.get(self.expects, (-self.margin, self.margin))

    @property
    def thresholds(self) -> list[float]:
        """The ends of that region, as measured."""
        return [self.value + end for end in self.region if math.isfinite(end)]

    @property
    def experiments(self) -> list[str]:
        places = (place for test in self.contrasts for place in (*test.cells, *test.against))
        return list(dict.fromkeys(name for name, _ in places))


class Published(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    experiment: str
    measure: str
    at_epoch: int | None = Field(None, ge=1)
    """A point of the learning curve, in place of the end of training."""
    value: float
    sem: float | None = Field(None, ge=0)
    sd: float | None = Field(None, ge=0)
    n: int | None = Field(None, ge=1)
    source: str

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.sd is not None and (self.sem is not None or self.n is None):
            raise ValueError("give `sd` with `n`, or else `sem`")
        if self.at_epoch and ":" in self.measure:
            raise ValueError("a function has no learning curve, so leave `at_epoch` empty")
        return self

    @property
    def standard_error(self) -> float:
        """0 for a value without one, such as a formula's."""
        return self.sem or (self.sd or 0) / (self.n or 1) ** 0.5


class Located(Published):
    settings: dict[str, str]
    """Those that picked the cell."""
    cell: int
    """Its position in the experiment."""
