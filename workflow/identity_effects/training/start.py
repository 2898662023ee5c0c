"""Starts TensorFlow outside a job."""

import sys

from identity_effects.training import runtime


def start_tensorflow() -> None:
    """Unless the caller has imported it, and so has settled its threads."""
    if "tensorflow" not in sys.modules:
        runtime.configure(threads=1)
