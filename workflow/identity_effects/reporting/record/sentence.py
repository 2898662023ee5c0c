"""A sentence of a paper's answer, as its file declares it."""

from collections.abc import Mapping
from string import Formatter
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from identity_effects.analysis.verdicts import NOT_REPRODUCED, NOT_RUN, VERDICTS
from identity_effects.core.prose import listed
from identity_effects.core.settings import SettingsGroup

OF_A_CLAIM = ("verdict", "smallest_mean", "largest_mean", "tests", "supported", "contradicted")
# A sentence says "contradicted" for "not reproduced" too.
_ALLOWED = [verdict for verdict in VERDICTS if verdict not in (NOT_REPRODUCED, NOT_RUN)]


class Sentence(SettingsGroup):
    says: str
    """`{CLAIM.COLUMN}` is from a claim's row, and `{TABLE.COLUMN}` counts a table's true rows."""
    when: dict[str, tuple[str, ...]] = Field(min_length=1)
    """What it rests on: by claim the verdicts, or by placeholder the numbers, that allow it."""

    @field_validator("when", mode="before")
    @classmethod
    def _one_needs_no_brackets(cls, when: Any) -> Any:
        if not isinstance(when, Mapping):
            return when
        return {name: v if isinstance(v, list | tuple) else [v] for name, v in when.items()}

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        for name, allowed in self.when.items():
            if "." not in name and not set(allowed) <= set(_ALLOWED):
                raise ValueError(f"the verdict on {name} must be {listed(_ALLOWED, 'or')}.")
        for _, field, form, _ in Formatter().parse(self.says):
            if field is None:
                continue
            source, _, column = field.partition(".")
            if source not in self.sources or not column:
                raise ValueError(f"write {{{field}}} as {{NAME.COLUMN}}, with a NAME from `when`.")
            if source in self.when and column not in OF_A_CLAIM:
                raise ValueError(f"a claim has no `{column}`. Use {listed(OF_A_CLAIM, 'or')}.")
            format("" if column == "verdict" else 0, form or "")
        return self

    @property
    def sources(self) -> set[str]:
        """The claims and tables that it rests on."""
        return {name.partition(".")[0] for name in self.when}
