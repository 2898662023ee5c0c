"""One claim as it is written."""

from string import Formatter
from typing import Annotated, Any, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from identity_effects.analysis.scales import known_scale
from identity_effects.analysis.statements import MEASURES, Expectation
from identity_effects.config.validation import suggest
from identity_effects.core.settings import SettingsGroup

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
]
Reference = float | dict[str, Any] | None
_EXPECTATIONS: tuple[Expectation, ...] = get_args(Expectation)


class ClaimEntry(SettingsGroup):
    """One claim as written, with one of `above`, `below`, `near` and `equals`."""

    name: str = Field(pattern=r"^[\w-]+$")
    """Letters, digits, _ and -."""
    says: str = ""
    """The claim in words."""
    place: str = ""
    """Where a paper makes it."""
    experiment: Names = ()
    """The experiment that it is about, or a list of them. By default, all of its study's."""
    cells: dict[str, Any] = Field(default_factory=dict)
    """The cells that it is about, by any settings. Each is tested."""
    measure: str = "held_out_gap"
    """A column of `measures.csv`, or `rating`, with which `probe` counts as a setting."""
    above: Reference = None
    """A number, or the settings in which the cells to compare with differ."""
    below: Reference = None
    """The same, for a measure that should be lower."""
    near: Reference = None
    """The same, for a difference that should lie within the margin."""
    equals: Reference = None
    """The same, for no difference at all."""
    margin: float | None = Field(None, gt=0)
    """In place of the measure's margin in `statistics`."""
    smallest_effect: float | None = Field(None, ge=0)
    """In place of the measure's smallest effect in `statistics`."""
    alpha: float | None = Field(None, gt=0, le=0.5)
    """In place of `statistics.alpha`."""
    each: Names = ()
    """Settings for each of whose values this is a claim of its own."""
    pool: Names = ()
    """Settings to average over within each trial, rather than test at each value."""
    unit: str = ""
    """A swept setting, such as the CNN's `run`, whose values are the independent observations.
    Trials are averaged within each."""
    if_higher: str = ""
    """The likely reason, shown if a test fails because the measure is too high."""
    if_lower: str = ""
    """The likely reason, shown if a test fails because the measure is too low."""
    ours: bool = False
    """In a paper's file: the claim is ours, and does not count as the paper's."""
    table: str = Field("", pattern=r"^[\w-]*$")
    """In a paper's file: the verdict goes to `tables/<table>_claims`, not to the paper's."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if sum(getattr(self, name) is not None for name in _EXPECTATIONS) != 1:
            raise ValueError("give exactly one of `above`, `below`, `near` and `equals`.")
        if self.unit in (*self.each, *self.pool, *self.changes):
            raise ValueError(f"`{self.unit}` is the unit. Do not split, pool or compare by it too.")
        numbers = dict.fromkeys(("difference", *MEASURES), 0.0)
        for reason in (self.if_higher, self.if_lower):
            try:
                names = {name for _, name, _, _ in Formatter().parse(reason) if name is not None}
                if not (unknown := sorted(names - {"cell", *numbers})):
                    reason.format(cell="", **numbers)
            except (ValueError, KeyError, IndexError):
                raise ValueError("a reason's braces hold a number, as in {gap:.2f}.") from None
            if unknown:
                raise ValueError(
                    f"a reason has no {{{unknown[0]}}}. {suggest(unknown[0], numbers)}"
                )
        return self

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        """A number that was meant in percent would get a sure verdict."""
        if not (scale := known_scale(self.measure)) or scale.least is None:
            return self
        for name in (self.expects, "margin", "smallest_effect"):
            if isinstance(value := getattr(self, name), float) and not scale.least <= value <= 1:
                raise ValueError(
                    f"`{name}` is {value:g}, but `{self.measure}` lies between {scale.least:g} and "
                    "1. Write 90% as 0.9."
                )
        return self

    @property
    def expects(self) -> Expectation:
        return next(name for name in _EXPECTATIONS if getattr(self, name) is not None)

    @property
    def reference(self) -> float | dict[str, Any]:
        return getattr(self, self.expects)

    @property
    def changes(self) -> dict[str, Any]:
        """How the cells to compare with differ; nothing if the reference is a number."""
        return self.reference if isinstance(self.reference, dict) else {}

    @property
    def selector(self) -> dict[str, Any]:
        return ({"experiment": list(self.experiment)} if self.experiment else {}) | self.cells
