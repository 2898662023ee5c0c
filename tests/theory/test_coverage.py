import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from identity_effects.core.dataset import Codes
from identity_effects.encodings import distributed, haar, one_hot
from identity_effects.errors import InputError
from identity_effects.learners.settings import Learner
from identity_effects.tasks import alphabet, templates, vectors
from identity_effects.tasks.common.datasets import make_datasets
from identity_effects.theory.coverage import conclude, examine, predict
from identity_effects.theory.symbols import novel_symbols, share_in_span


def data(encoding, task=None):
    [(_, dataset)] = make_datasets(task or alphabet.Settings(), encoding, 0, [0])
    return dataset


ONE_HOT, HAAR = data(one_hot.Settings()), data(haar.Settings())


@pytest.mark.parametrize(
    ("dataset", "settings", "conclusion", "reason"),
    [
        (ONE_HOT, {}, "no gap", "Theorems 1 and 4"),
        (ONE_HOT, {"optimizer": "adam", "penalty": "l1", "init": "uniform"}, "no gap", "1 and 6"),
        (HAAR, {"penalty": "l2", "batch_size": 8, "dropout": 0.5}, "no gap", "Theorems 1 and 4"),
        (HAAR, {"penalty": "l1", "penalty_strength": 0}, "no gap", "Theorems 1 and 4"),
        (HAAR, {"init": "uniform", "input_init_std": 0.1}, "no gap", "Theorems 1 and 4"),
        (HAAR, {"optimizer": "adam"}, "none", "Adam needs a signed permutation"),
        (HAAR, {"penalty": "l1"}, "none", "ℓ1 penalty needs"),
        (HAAR, {"init": "uniform"}, "none", "uniform initialisation needs"),
        (ONE_HOT, {"kind": "lstm", "optimizer": "adam"}, "symmetry only", "Theorem 5"),
        (HAAR, {"kind": "lstm"}, "symmetry only", "Theorem 5"),
        (HAAR, {"kind": "lstm", "optimizer": "adam"}, "none", "Adam"),
        (HAAR, {"kind": "lstm", "input_init_std": 0}, "no gap", "start at 0"),
        (ONE_HOT, {"kind": "lstm", "init": "uniform", "init_std": 0}, "symmetry only", "Theorem 5"),
        (ONE_HOT, {"fusion": "early"}, "none", "DR units"),
        (ONE_HOT, {"kind": "mine.py:build"}, "none", "this model"),
        (data(distributed.Settings(dimension=40)), {}, "none", "not orthogonal"),
        (data(distributed.Settings(dimension=10)), {}, "none", "no linear map"),
        (data(haar.Settings(), templates.Settings(held_out=5)), {}, "no gap", "Theorems 1 and 4"),
        (data(None, vectors.Settings(dimension=4)), {}, "none", "takes no encoding"),
        (None, {}, "none", "exemplars"),
    ],
)
def test_the_theorem_or_the_failed_assumption_is_named(dataset, settings, conclusion, reason):
    prediction = predict(Learner(**settings), dataset)
    assert prediction.conclusion == conclusion
    assert reason in prediction.summary
    assert len(prediction.summary) < 120


def test_swapping_a_training_symbol_changes_the_data():
    prediction = predict(Learner(), ONE_HOT, ("A", "Z"))
    assert (prediction.swap, prediction.keeps_data) == ("signed permutation", False)
    assert prediction.conclusion == "none"
    with pytest.raises(InputError, match="no symbol 'é'"):
        predict(Learner(), ONE_HOT, ("é", "Z"))


def test_every_probed_novel_symbol_must_be_swappable():
    dataset = data(one_hot.Settings(), templates.Settings(held_out=tuple("WXYZ")))
    assert novel_symbols(dataset) == list("WXYZ")
    tilted = dataset.codebook.copy()
    tilted[-1, 0] = 0.5
    assert predict(Learner(), replace(dataset, codebook=tilted)).swap == "invertible"


def test_exemplars_leave_nothing_to_swap():
    def encode(rng):
        return Codes(rng.standard_normal((12, 20)), np.repeat(list("abcdef"), 2))

    dataset = alphabet.Settings().make_dataset(encode, 0, 0)
    assert "exemplars" in predict(Learner(), dataset).reason


def test_the_share_in_span_is_a_squared_cosine():
    tilted = ONE_HOT.codebook.copy()
    tilted[24, 0] = 3**0.5
    assert share_in_span(replace(ONE_HOT, codebook=tilted)) == pytest.approx((3 / 4 + 0) / 2)
    assert share_in_span(HAAR) == pytest.approx(0, abs=1e-20)


def test_predicting_needs_no_tensorflow():
    code = "import sys, identity_effects.theory.coverage; sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


VALIDATED = data(one_hot.Settings(), alphabet.Settings(validation_symbols=("W", "X")))
RATES = [Learner(learning_rate=0.1), Learner(learning_rate=0.01)]


@pytest.mark.parametrize("candidates", [RATES, [Learner(early_stopping=True)]])
def test_a_choice_is_covered_only_if_the_swap_keeps_the_validation_symbols(candidates):
    assert conclude(candidates, examine(VALIDATED)).conclusion == "no gap"
    leaning = VALIDATED.codebook.copy()
    leaning[VALIDATED.symbols == "X"] += leaning[VALIDATED.symbols == "Y"]
    symmetry = examine(replace(VALIDATED, codebook=leaning))
    assert conclude(candidates, symmetry).conclusion == "none"
    assert conclude(RATES[:1], symmetry).conclusion == "no gap"


@pytest.mark.parametrize(
    ("other", "reason"), [({"units": 8}, "different networks"), ({"fusion": "mid"}, "DR units")]
)
def test_a_choice_among_networks_is_not_covered(other, reason):
    prediction = conclude([Learner(), Learner(**other)], examine(VALIDATED))
    assert prediction.conclusion == "none"
    assert reason in prediction.reason
