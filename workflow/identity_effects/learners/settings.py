"""`Learner`: every setting of a stack in one class, as a user's `build` function receives it."""

from typing import Any

from pydantic import model_validator

from identity_effects.learners import feedforward, lstm
from identity_effects.learners.common.training_settings import TrainingSettings


class Learner(feedforward.Settings, lstm.Settings):
    """The defaults are those of the feedforward network on the alphabet task."""

    kind: str = "feedforward"
    """`feedforward`, `lstm`, or `my_module:build` for a function that returns a Keras model."""

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, values: Any) -> Any:
        return feedforward.defaults("alphabet") | values if isinstance(values, dict) else values

    def applies(self, name: str) -> bool:
        """A user's function may read any setting that describes a network."""
        if name in TrainingSettings.model_fields:
            return super().applies(name)
        return name in type(self).model_fields
