"""The softmax outputs of the image classifier after some epochs."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from identity_effects.files import storage
from identity_effects.foundation.settings_group import SettingsGroup
from identity_effects.tasks.common.dataset import Codes


class Settings(SettingsGroup):
    kind: Literal["cnn"] = "cnn"
    epoch: int = Field(ge=1, le=10_000)
    """The snapshot; `cnn-12` is short for `{kind: cnn, epoch: 12}`."""


def label(settings: Settings) -> str:
    return f"cnn-{settings.epoch}"


def describe(settings: Mapping[str, Any]) -> str:
    return f"a convolutional network's softmax outputs after epoch {settings['epoch']}"


def encoder(softmax: Path, symbols: Sequence[str] | None) -> Callable[[np.random.Generator], Codes]:
    """Unlike the other encodings, this reads a file that the workflow has made."""
    arrays = storage.load(softmax, "encodings").arrays
    wanted = slice(None) if symbols is None else np.isin(arrays["symbols"], symbols)
    codes = Codes(arrays["vectors"][wanted].astype(np.float64), arrays["symbols"][wanted])
    return lambda _: codes
