"""Rating figures with the published means marked."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from identity_effects.files.results import Results, select
from identity_effects.papers.identity.look import LOOK
from identity_effects.papers.identity.published import published
from identity_effects.reporting.plots import ratings


def draw(inputs: Mapping[str, Path], title: str) -> Figure:
    [results] = map(Results, inputs.values())
    comparable = set(results.swept) == {"encoding", "depth"}
    marks = select(published(), {"experiment": results.name}) if comparable else None
    return ratings.plot(results, title, marks, LOOK)
