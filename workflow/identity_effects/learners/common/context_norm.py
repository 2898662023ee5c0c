"""Temporal context normalisation (Webb, Sinha and Cohen, 2021): each feature over one example.

A feature z of T items becomes γ·(z − mean)/√(variance + 10⁻⁸) + β. The variance divides by T − 1,
and γ and β are learned, from 1 and 0. Two items give β ± γ·sign(z₁ − z₂)/√2, or β if equal.
"""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import OnlyWith, Shape
from identity_effects.core.prose import Swept
from identity_effects.errors import InputError
from identity_effects.training.network import Weights
from identity_effects.training.settings import TrainingSettings

OUTSIDE_THEORY = "context normalisation compares the inputs before any weight meets them"
_EPSILON = 1e-8


class ContextSettings(TrainingSettings):
    context_norm: bool = False
    """Standardise each feature over the items of an example, with a learned gain and bias."""
    context_window: Annotated[
        Annotated[int, Field(ge=2)] | None, OnlyWith("context_norm", (True,))
    ] = None
    """Normalise each run of so many items on its own; all items together if left out."""

    def in_effect(self) -> dict[str, Any]:
        values = super().in_effect()
        if not self.context_norm:
            values.pop("context_norm", None)
        return values


def describe_context(settings: Swept) -> str:
    if not settings["context_norm"]:
        return ""
    over = f" over runs of {settings['context_window']} items" if settings["context_window"] else ""
    return f"context normalisation{over}{settings['context_norm'].proviso}"


def need_two_items(what: str, shape: Shape, mend: str) -> None:
    if shape.positions < 2:
        raise InputError(
            f"learner: {what} compares the items of an example, and this task shows only one. "
            f"Use longer strings, or {mend}."
        )


def context_window(settings: ContextSettings, shape: Shape) -> int | None:
    """The number of items that are normalised together, or None if none are."""
    if not settings.context_norm:
        return None
    need_two_items("`context_norm`", shape, "remove that setting")
    window = settings.context_window or shape.positions
    if shape.positions % window:
        raise InputError(
            f"learner.context_window: the task's {shape.positions} items do not split into runs "
            f"of {window}. Give a divisor of {shape.positions}, or remove the setting."
        )
    return window


def context_weights(settings: ContextSettings, features: int) -> dict[str, np.ndarray]:
    if not settings.context_norm:
        return {}
    return {"context_gain": np.ones(features), "context_bias": np.zeros(features)}


def normalised(weights: Weights, items: tf.Tensor, window: int | None) -> tf.Tensor:
    """Of (examples, positions, features)."""
    if window is None:
        return items
    runs = tf.reshape(items, (-1, window, items.shape[2]))
    centred = runs - tf.reduce_mean(runs, axis=1, keepdims=True)
    variance = tf.reduce_sum(tf.square(centred), axis=1, keepdims=True) / (window - 1)
    standard = tf.reshape(centred * tf.math.rsqrt(variance + _EPSILON), items.shape)
    return weights["context_gain"] * standard + weights.get("context_bias", 0)
