"""A learner's settings and the papers' values for them. Importing this needs no TensorFlow."""

from typing import Annotated, Any, Literal

from pydantic import Field

from identity_effects.foundation.settings_group import SettingsGroup

NonNegative = Annotated[float, Field(ge=0)]


class Learner(SettingsGroup):
    """The defaults are those of the feedforward network on the alphabet task."""

    kind: str = "feedforward"
    """`feedforward`, `lstm`, or `my_module:build` for a function that returns a Keras model."""
    depth: int = Field(1, ge=1, le=32)
    """Hidden layers."""
    units: int = Field(256, ge=1, le=4096)
    """Units per hidden layer."""
    activation: Literal["relu", "sigmoid", "tanh"] = "relu"
    """Of the feedforward network's hidden layers."""
    output: Literal["sigmoid", "softmax"] = "sigmoid"
    """One sigmoid unit, or a two-way softmax."""
    fusion: Literal["none", "early", "mid"] = "none"
    """DR units |x − y|, joined to the input (early) or to the first hidden layer (mid)."""
    dropout: float = Field(0.0, ge=0, lt=1)
    """Share of each hidden layer's outputs that is dropped, afresh at every time step."""
    gates: Literal["piecewise", "sigmoid"] = "piecewise"
    """The LSTM's gate function: clip(0.2 x + 0.5, 0, 1), or the logistic function."""
    forget_bias: Literal["one", "random"] = "one"
    """Whether the LSTM's forget-gate biases start at 1, or like the other biases."""
    init: Literal["gaussian", "uniform"] = "gaussian"
    """Initial weights and biases: Gaussian with `init_std`, or uniform in ±1/√fan-in."""
    init_std: NonNegative = 0.05
    """SD of the Gaussian initial weights and biases."""
    input_init_std: NonNegative | None = None
    """SD of the initial weights that multiply the input; `init_std` if left out."""
    optimizer: Literal["sgd", "adam"] = "sgd"
    """Both follow Keras's update rules."""
    learning_rate: float = Field(0.025, gt=0)
    """The step size."""
    beta_1: float = Field(0.9, ge=0, lt=1)
    """Adam's decay of the first moment."""
    beta_2: float = Field(0.999, ge=0, lt=1)
    """Adam's decay of the second moment. 1 would zero the bias correction, and so every step."""
    epsilon: float = Field(1e-7, gt=0)
    """Adam's guard against division by zero."""
    penalty: Literal["none", "l1", "l2"] = "none"
    """On every weight matrix, not on biases: the sum of absolute values, or of squares."""
    penalty_strength: NonNegative = 0.001
    """The factor of the penalty in the loss."""
    epochs: int = Field(5000, ge=1, le=1_000_000)
    """Passes over the training set."""
    batch_size: Annotated[int, Field(ge=1)] | Literal["full"] = "full"
    """Examples per step, reshuffled every epoch, or `full`."""


_LSTM = {"units": 32, "dropout": 0.75, "optimizer": "adam", "learning_rate": 0.01, "epochs": 1000}
_DIGITS = {"optimizer": "adam", "learning_rate": 0.001, "epochs": 1000}
_DR_PAPER = {
    "units": 10,
    "output": "softmax",
    "init": "uniform",
    "optimizer": "adam",
    "learning_rate": 0.01,
    "epochs": 20,
    "batch_size": 1,
}


def paper_values(task: str, kind: str) -> dict[str, Any]:
    """Where the papers' settings for a task and learner differ from the defaults of `Learner`."""
    if task == "vectors":
        return dict(_DR_PAPER)
    if kind == "lstm":
        return dict(_LSTM)
    return dict(_DIGITS) if task == "digits" else {}
