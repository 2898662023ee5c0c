"""Where one trial's items and weights lie, beside its cell's trials."""

KINDS = {"items": "items", "weights": "trained network"}
"""By the word in `keep`."""


def kept_file(key: str, what: str, trial: int) -> str:
    """Relative to the results folder. `key` is the cell's."""
    return f"trials/{key}/{what}/{trial}.h5"
