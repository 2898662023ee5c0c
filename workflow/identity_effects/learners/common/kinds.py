"""Finds the module and the settings of a kind of learner."""

from collections.abc import Mapping
from typing import Any

from identity_effects.learners.common.training_settings import TrainingSettings


def restore_learner(values: Mapping[str, Any]) -> TrainingSettings:
    """The settings that `model_dump` gave these values for."""
    return TrainingSettings(**values)
