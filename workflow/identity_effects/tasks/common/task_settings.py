"""What every task's settings can be asked."""

from typing import Any, Self

from identity_effects.foundation.settings_group import SettingsGroup


class TaskSettings(SettingsGroup):
    def how_to_add_validation(self) -> str | None:
        """A sentence for the user, or None if the task has a validation split."""
        return "This task has none. Choose another task."

    def without_written_defaults(self, encoding: Any) -> tuple[Self, Any]:
        """The same task and encoding, spelt as briefly as possible, for a key."""
        return self, encoding
