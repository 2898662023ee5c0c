"""Loss figures in the paper's words."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from identity_effects.papers.identity.look import LOOK
from identity_effects.reporting.plots import losses


def draw(inputs: Mapping[str, Path], title: str) -> Figure:
    return losses.draw(inputs, title, LOOK)
