"""What a measure's name says of it: its margins, its range, and whether it is of training."""

from fnmatch import fnmatchcase
from typing import NamedTuple


class Scale(NamedTuple):
    sizes: str
    """Which margin and smallest effect of the `Criteria` it takes."""
    least: float | None
    """The most is 1. None for a measure without bounds."""


_GAP = Scale("rating", -1)
_SCALES = {
    _GAP: ("gap", "*_gap"),
    Scale("loss", None): ("*_loss",),
    Scale("accuracy", 0): ("*_accuracy", "*_auc"),
    Scale("rating", 0): (
        *("rating", "*_rating", "*_share"),
        *("dead_units", "train_majority", "test_majority"),
    ),
}
_OF_TRAINING = ("train_*", "dead_units")


def scale_of(measure: str) -> Scale:
    """A measure of unknown kind is taken for a gap, which allows for more."""
    return known_scale(measure) or _GAP


def known_scale(measure: str) -> Scale | None:
    return next((scale for scale, names in _SCALES.items() if _is_among(measure, names)), None)


def is_of_training(measure: str) -> bool:
    return _is_among(measure, _OF_TRAINING)


def _is_among(measure: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(measure, pattern) for pattern in patterns)
