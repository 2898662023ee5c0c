"""The settings that learners share, and which of a learner's settings have an effect."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from identity_effects.foundation.settings_group import SettingsGroup


@dataclass(frozen=True)
class OnlyWith:
    """Marks a setting that has an effect only where another takes one of these values."""

    setting: str
    values: tuple[object, ...]
    implied: bool = False
    """Whether giving the marked setting makes the first value the other's default."""


class LearnerSettings(SettingsGroup):
    kind: str

    @classmethod
    def condition_of(cls, name: str) -> OnlyWith | None:
        marks = cls.model_fields[name].metadata
        return next((mark for mark in marks if isinstance(mark, OnlyWith)), None)

    def applies(self, name: str) -> bool:
        if name not in type(self).model_fields:
            return False
        condition = self.condition_of(name)
        return condition is None or getattr(self, condition.setting) in condition.values

    def in_effect(self) -> dict[str, Any]:
        """The values that can change a result. Learners that agree in these train alike."""
        return {
            name: value
            for name, value in self.model_dump(mode="json").items()
            if value is not None and self.applies(name)
        }


_WITH_ADAM = OnlyWith("optimizer", ("adam", "adamw"))


class TrainingSettings(LearnerSettings):
    """Of any network. What has no default here gets one from its kind's `defaults`."""

    optimizer: Literal["sgd", "adam", "adamw"]
    """All follow Keras's update rules."""
    learning_rate: float = Field(gt=0)
    """The step size."""
    beta_1: Annotated[float, _WITH_ADAM] = Field(0.9, ge=0, lt=1)
    """Adam's decay of the first moment."""
    beta_2: Annotated[float, _WITH_ADAM] = Field(0.999, ge=0, lt=1)
    """Adam's decay of the second moment. 1 would zero the bias correction, and so every step."""
    epsilon: Annotated[float, _WITH_ADAM] = Field(1e-7, gt=0)
    """Adam's guard against division by zero."""
    weight_decay: Annotated[float, OnlyWith("optimizer", ("adamw",))] = Field(0.004, ge=0)
    """Each step of AdamW shrinks every weight and bias by this share, times the learning rate."""
    penalty: Literal["none", "l1", "l2"] = "none"
    """On every weight matrix, not on biases: the sum of absolute values, or of squares."""
    penalty_strength: Annotated[float, OnlyWith("penalty", ("l1", "l2"))] = Field(0.001, ge=0)
    """The factor of the penalty in the loss."""
    class_weights: Literal["none", "balanced"] | Annotated[float, Field(gt=0)] = "none"
    """`balanced` gives every class the same total weight in the training loss. A number is the
    weight of a well-formed example, against 1 for an ill-formed one."""
    epochs: int = Field(ge=1, le=1_000_000)
    """Passes over the training set."""
    batch_size: Annotated[int, Field(ge=1)] | Literal["full"]
    """Examples per step, reshuffled every epoch, or `full`."""
    early_stopping: bool = False
    """Keep the weights of the checkpoint with the lowest validation loss, not the last ones."""

    @property
    def dropout_rate(self) -> float:
        """That of the masks which the trainer hands to a network with the setting `dropout`."""
        return getattr(self, "dropout", 0.0)
