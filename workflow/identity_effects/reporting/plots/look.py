"""What a user may say about how an experiment's plots look."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from identity_effects.foundation.cell_names import describe
from identity_effects.foundation.settings_group import SettingsGroup

Inches = Annotated[float, Field(ge=2, le=30)]


class Look(SettingsGroup):
    title: str | None = Field(None, max_length=300)
    """Above each plot; the experiment's name if left out, and none if `""`."""
    labels: dict[str, str] = Field(default_factory=dict)
    """Words in place of a setting's name, one of its values, a probe or a measure."""
    size: tuple[Inches, Inches] | None = None
    """Width and height in inches. Several rows of panels get at least the height that they need."""

    def label(self, name: object, otherwise: str | None = None) -> str:
        return self.labels.get(str(name), str(name) if otherwise is None else otherwise)

    def setting(self, name: str) -> str:
        return self.label(name, name.replace("_", " "))

    def cell(self, levels: Mapping[str, Any]) -> str:
        """A value with a label of its own needs no setting's name before it."""
        parts = (
            self.label(level, describe({self.labels.get(name, name): level}))
            for name, level in levels.items()
        )
        return ", ".join(filter(None, parts))


PLAIN = Look.model_validate({})
