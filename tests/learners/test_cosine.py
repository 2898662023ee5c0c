import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cosine
from sklearn.metrics import balanced_accuracy_score, log_loss

from identity_effects.api import InputError, make_task, train
from identity_effects.core.dataset import Dataset, Examples
from identity_effects.learners.cosine import Settings


def dataset_of(codebook, items, labels):
    train = Examples(np.array(items), np.array(labels, np.int8))
    return Dataset(np.array(codebook, float), np.array([]), train, {"test": train}, {}, ())


def outputs_of(dataset):
    return Settings().fit(dataset, 0, 0).outputs(dataset, dataset.train.items)


@pytest.mark.parametrize("seed", range(9))
def test_no_pair_direction_or_threshold_fits_better(seed):
    rng, positions = np.random.default_rng(seed), 2 + seed % 3
    codebook, items = rng.normal(size=(7, 3)), rng.integers(7, size=(40, positions))
    labels = rng.random(40) < 0.3
    scores = []
    for i, j in combinations(range(positions), 2):
        similar = np.array([1 - cosine(codebook[row[i]], codebook[row[j]]) for row in items])
        for answers in (similar > cut + 1e-9 for cut in similar):
            score = (answers[labels].mean() + (~answers[~labels]).mean()) / 2
            scores += [score, 1 - score]
    answers = outputs_of(dataset_of(codebook, items, labels)) > 0
    assert balanced_accuracy_score(labels, answers) == pytest.approx(max(scores))


def test_no_other_slope_has_a_lower_training_loss():
    rng = np.random.default_rng(0)
    codebook, items = rng.normal(size=(50, 3)), rng.integers(50, size=(300, 2))
    labels = np.array([cosine(*codebook[row]) for row in items]) + rng.normal(0, 0.3, 300) < 0.7
    logits = outputs_of(dataset_of(codebook, items, labels))
    weights = 1 / np.bincount(labels)[labels.astype(int)]

    def loss(factor):
        return log_loss(labels, 1 / (1 + np.exp(-factor * logits)), sample_weight=weights)

    assert minimize_scalar(loss, bounds=(0.2, 5)).x == pytest.approx(1, abs=0.07)


def test_held_out_vectors_and_labels_do_not_move_it():
    rng = np.random.default_rng(0)
    dataset = dataset_of(rng.normal(size=(9, 3)), rng.integers(6, size=(20, 2)), [0, 1] * 10)
    other = replace(
        dataset,
        codebook=np.vstack([dataset.codebook[:6], np.ones((3, 3))]),
        tests={"test": Examples(np.array([[6, 7], [8, 8]]), np.array([1, 0]))},
    )
    assert Settings().fit(other, 1, 1) == Settings().fit(dataset, 0, 0)


def test_cosines_that_differ_by_rounding_alone_tell_nothing():
    codebook = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6)))[0]
    assert not outputs_of(dataset_of(codebook, [[0, 1], [2, 3], [4, 5]], [1, 0, 1])).any()


def test_zeros_are_like_only_zeros():
    dataset = dataset_of([[0, 0], [0, 0], [1, 0]], [[0, 1], [2, 2], [0, 2]], [1, 1, 0])
    assert (outputs_of(dataset) > 0).tolist() == [True, True, False]


@pytest.mark.parametrize("task", ["alphabet", "templates"])
def test_it_tells_repeats_of_new_orthogonal_symbols(task):
    measures = train(make_task(task, encoding="haar", trials=2), "cosine").measures
    assert measures["test_accuracy"].tolist() == [1, 1]
    assert measures["held_out_gap"].min() > 0.99


def test_it_refuses_a_choice_and_a_single_item():
    with pytest.raises(InputError, match="the learner `cosine` needs a task of yes or no"):
        train(make_task("match-to-sample", trials=1), "cosine")
    with pytest.raises(InputError, match="compares two items"):
        outputs_of(dataset_of([[1], [2]], [[0], [1]], [0, 1]))


def test_it_needs_no_tensorflow():
    code = "import sys, identity_effects.learners.cosine; assert 'tensorflow' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert Settings.libraries == "reports"
