"""What counts as a difference, and what as none."""

from pydantic import Field

from identity_effects.foundation.settings_group import SettingsGroup


class Criteria(SettingsGroup):
    alpha: float = Field(0.05, gt=0, le=0.5)
    """The significance level of each family of tests."""
    rating_margin: float = Field(0.1, gt=0, lt=1)
    """Ratings closer than this count as equivalent."""
    accuracy_margin: float = Field(0.05, gt=0, lt=1)
    """Accuracies (0 to 1) closer than this count as equivalent."""
    loss_margin: float = Field(0.1, gt=0)
    """Test losses closer than this count as equivalent."""
