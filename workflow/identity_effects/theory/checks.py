"""A numerical check of a theorem, the data sets that checks use, and the table of all checks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count, islice
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd

from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.randomness import stream
from identity_effects.encodings import distributed, haar, one_hot
from identity_effects.reporting.tables import Table
from identity_effects.store import storage
from identity_effects.tasks import alphabet
from identity_effects.tasks.common.datasets import make_datasets
from identity_effects.theory.adversarial import with_adversarial_examples
from identity_effects.theory.symbols import swap_of

Trials = dict[int, Dataset]
NOVEL = ("Y", "Z")
TRIALS = 5
AGREE_WITHIN = 1e-9
DIFFER_BEYOND = 1e-3


@dataclass(frozen=True)
class Check:
    group: str
    setting: str
    covered: bool
    """Whether the ratings should agree. If not, this is a negative control."""
    reason: str
    discrepancies: Sequence[float]
    """One per trial"""

    @property
    def largest(self) -> float:
        """NaN if a trial diverged, which passes neither kind of check."""
        return float(np.max(self.discrepancies))

    @property
    def passed(self) -> bool:
        return self.largest <= AGREE_WITHIN if self.covered else self.largest > DIFFER_BEYOND


def save_checks(path: Path, checks: Iterable[Check], code: str) -> None:
    listed = [asdict(c) | {"discrepancies": list(map(float, c.discrepancies))} for c in checks]
    storage.save(path, "checks", {}, {"checks": listed}, code)


def stored_table(inputs: Mapping[str, Path]) -> Table:
    stored = storage.load(inputs["checks"], "checks").settings["checks"]
    return check_table(Check(**check) for check in stored)


def check_table(checks: Iterable[Check]) -> Table:
    data = pd.DataFrame(
        {
            "check": check.group,
            "setting": check.setting,
            "prediction": "agree" if check.covered else "differ",
            "reason": check.reason,
            "largest_discrepancy": check.largest,
            "verdict": "passed" if check.passed else "failed",
        }
        for check in checks
    )
    caption = (
        f"Ratings that a theorem equates must agree to {AGREE_WITHIN:.0e}, and those of a negative "
        f"control must differ by more than {DIFFER_BEYOND:.0e}. Each discrepancy is the largest "
        f"over the probes of {TRIALS} trials, in float64."
    )
    shown = data.assign(largest_discrepancy=data["largest_discrepancy"].map("{:.1e}".format))
    return Table(data, caption, shown)


def alphabet_data(seed: int) -> dict[str, Trials]:
    def made(encoding: ModuleType, trials: Iterable[int]) -> Iterator[tuple[int, Dataset]]:
        return make_datasets(
            alphabet.Settings.model_validate({}), encoding.Settings(), seed, trials
        )

    plain, rotated, spread = (
        dict(made(encoding, range(TRIALS))) for encoding in (one_hot, haar, distributed)
    )
    # Distributed codes are often linearly dependent, and then there is no T to start from.
    swappable = (
        (trial, dataset)
        for trial, dataset in made(distributed, count())
        if swap_of(dataset, NOVEL).kind == "invertible"
    )
    return {
        "one-hot": plain,
        "one-hot with Z negated": {t: _last_negated(dataset) for t, dataset in plain.items()},
        "Haar": rotated,
        "distributed": dict(islice(swappable, TRIALS)),
        "distributed with α and β": {
            t: with_adversarial_examples(dataset, stream(seed, "adversarial", t))
            for t, dataset in spread.items()
        },
        "distributed, doubled letters only": {
            t: _doubled(dataset) for t, dataset in spread.items()
        },
    }


def _last_negated(dataset: Dataset) -> Dataset:
    return replace(dataset, codebook=np.vstack([dataset.codebook[:-1], -dataset.codebook[-1:]]))


def _doubled(dataset: Dataset) -> Dataset:
    """Every training word is its first letter twice, and every other letter is well formed."""
    letters = dataset.train.items[:, 0]
    return replace(dataset, train=Examples(np.c_[letters, letters], letters % 2))
