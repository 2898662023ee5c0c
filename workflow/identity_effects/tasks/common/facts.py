"""What the methods and the plots say of a cell's data sets."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from identity_effects.tasks.common.dataset import Dataset

Facts = dict[str, Any]


def facts_of(datasets: Collection[Dataset]) -> Facts:
    """The sizes of the first trial, and each single probe's symbols if no trial has others."""
    return merge_facts(map(_of_one_trial, datasets))


def merge_facts(all_facts: Iterable[Mapping[str, Any]]) -> Facts:
    first, *others = all_facts
    words = {
        probe: word
        for probe, word in first["probe_words"].items()
        if all(own["probe_words"].get(probe) == word for own in others)
    }
    return {**first, "probe_words": words}


def _of_one_trial(dataset: Dataset) -> Facts:
    symbols, named = dataset.symbols, bool(len(dataset.symbols))
    used = {
        name: set(symbols[np.unique(own.items)]) for name, own in dataset.splits.items() if named
    }
    return {
        "dimension": dataset.codebook.shape[1],
        "examples": {name: len(own) for name, own in dataset.splits.items()},
        # Of a held-out set, those that training lacks.
        "symbols": {
            name: len(own if name == "train" else own - used["train"]) for name, own in used.items()
        },
        "probe_words": {
            name: symbols[own.items[0]].tolist()
            for name, own in dataset.probes.items()
            if named and len(own) == 1
        },
    }
