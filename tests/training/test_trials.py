from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import log_loss

from identity_effects.core.objectives import logistic
from identity_effects.errors import InputError
from identity_effects.learners.settings import Learner
from identity_effects.measures.common.answered import area_under_curve
from identity_effects.training import programs
from identity_effects.training.fitting import fit, initial_weights
from identity_effects.training.outputs import outputs_of
from identity_effects.training.schedule import checkpoints
from trained import trained

NOISY = Learner(units=6, dropout=0.5, batch_size=4, epochs=130, learning_rate=0.1)


def changed(learner, **settings):
    return learner.model_copy(update=settings)


def outcomes(learner, datasets, seed=0):
    return {t: trained(learner, data, seed, t) for t, data in datasets.items()}


def test_a_trial_depends_on_its_number_and_seed_only(make_dataset):
    dataset = make_dataset()
    together = outcomes(NOISY, {0: make_dataset(seed=1), 1: dataset, 2: dataset})
    alone = outcomes(NOISY, {2: dataset})[2]
    assert alone.ratings == together[2].ratings != together[1].ratings
    assert alone.ratings != outcomes(NOISY, {2: dataset}, seed=1)[2].ratings
    np.testing.assert_array_equal(alone.train_loss, together[2].train_loss)


def test_a_longer_run_begins_like_a_shorter_one(make_dataset):
    short, long = (outcomes(changed(NOISY, epochs=n), {0: make_dataset()})[0] for n in (130, 250))
    assert long.train_loss.shape == long.test_loss.shape == (250,)
    assert long.train_loss.dtype == long.test_loss.dtype == np.float32
    np.testing.assert_array_equal(long.train_loss[:130], short.train_loss)


def test_rates_and_epochs_compile_nothing_new(make_dataset):
    first = outcomes(NOISY, {0: make_dataset()})[0]
    before = len(programs._programs)
    other = changed(NOISY, learning_rate=0.2, dropout=0.1, epochs=7, init_std=0.3)
    assert outcomes(other, {0: make_dataset(seed=4)})[0].ratings != first.ratings
    assert len(programs._programs) == before


def test_scores_are_those_of_the_trained_network(make_dataset):
    dataset = make_dataset()
    outcome = outcomes(NOISY, {3: dataset})[3]
    weights = fit(NOISY, dataset, initial_weights(NOISY, dataset, 0, 3), seed=0, trial=3).weights
    for name, probe in dataset.probes.items():
        expected = logistic(outputs_of(NOISY, weights, dataset, probe.items)).mean()
        assert outcome.ratings[name] == pytest.approx(expected, abs=1e-6)
    for name, split in {"train": dataset.train, **dataset.tests}.items():
        ratings = logistic(outputs_of(NOISY, weights, dataset, split.items))
        assert outcome.measures[f"{name}_accuracy"] == np.mean((ratings > 0.5) == split.labels)
        assert outcome.measures[f"{name}_auc"] == pytest.approx(
            area_under_curve(ratings, split.labels)
        )


def test_a_diverged_trial_is_kept_as_nan(make_dataset):
    outcome = outcomes(changed(NOISY, learning_rate=1e30), {0: make_dataset()})[0]
    scores = [*outcome.ratings.values()]
    scores += [v for k, v in outcome.measures.items() if k.endswith(("_accuracy", "_auc"))]
    assert len(scores) == 7
    assert np.isnan(scores).all()


def test_the_test_loss_clips_ratings(make_dataset):
    learner, dataset = changed(NOISY, epochs=1, learning_rate=1e-9), make_dataset()
    weights = initial_weights(learner, dataset, 0, 0) | {"output_bias": np.array([100.0])}
    fitted = fit(learner, dataset, weights, seed=0, trial=0)
    assert fitted.test_loss[0] == pytest.approx(-np.log(1e-7) / 3)  # one of three is ill formed


def test_float64_keeps_a_rotation_of_the_codes_exact(make_dataset):
    learner = Learner(kind="lstm", units=4, dropout=0.5, epochs=20, init_std=0.5)
    dataset, turned = make_dataset(), make_dataset()
    rotation, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((3, 3)))
    turned.codebook[:] = dataset.codebook @ rotation
    start = initial_weights(learner, dataset, 0, 0)
    coupled = start | {"input_kernel": rotation.T @ start["input_kernel"]}
    ratings = []
    for data, weights in ((dataset, start), (turned, coupled)):
        fitted = fit(learner, data, weights, seed=0, trial=0, dtype="float64")
        ratings.append(
            logistic(outputs_of(learner, fitted.weights, data, data.train.items, "float64"))
        )
    np.testing.assert_allclose(*ratings, rtol=0, atol=1e-13)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 1)), min_size=1, max_size=12))
def test_auc_counts_pairs(rows):
    wins = [(a > b) + (a == b) / 2 for a, good in rows if good for b, fine in rows if not fine]
    expected = np.mean(wins) if wins else np.nan
    assert area_under_curve(*np.array(rows).T) == pytest.approx(expected, nan_ok=True)


def test_an_unknown_learner_is_refused(make_dataset):
    with pytest.raises(InputError, match="no learner is called 'oracle'"):
        outcomes(Learner(kind="oracle"), {0: make_dataset()})


def test_held_out_measures_cover_the_whole_test_set(make_dataset):
    dataset = make_dataset()
    test, measures = dataset.tests["test"], outcomes(NOISY, {3: dataset})[3].measures
    weights = fit(NOISY, dataset, initial_weights(NOISY, dataset, 0, 3), seed=0, trial=3).weights
    ratings = logistic(outputs_of(NOISY, weights, dataset, test.items))
    gap = ratings[test.labels == 1].mean() - ratings[test.labels == 0].mean()
    assert measures["held_out_gap"] == pytest.approx(gap, abs=1e-6)
    assert measures["held_out_loss"] == pytest.approx(log_loss(test.labels, ratings), rel=1e-5)
    assert measures["train_majority"] == np.bincount(dataset.train.labels).max() / 11


def test_accuracy_at_a_checkpoint_is_that_of_a_run_which_ends_there(make_dataset):
    long, short = (outcomes(changed(NOISY, epochs=n), {0: make_dataset()})[0] for n in (130, 20))
    assert list(long.checkpoints) == [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 130]
    for split, curve in long.accuracy.items():
        assert (curve[7], curve[-1]) == tuple(
            run.measures[f"{split}_accuracy"] for run in (short, long)
        )
    assert len(set(long.accuracy["train"])) > 1


def test_early_stopping_keeps_the_checkpoint_with_the_lowest_validation_loss(make_dataset):
    dataset = replace(make_dataset(), validation=make_dataset(seed=5).tests["test"])
    stopped = outcomes(changed(NOISY, early_stopping=True), {0: dataset})[0]
    runs = {n: outcomes(changed(NOISY, epochs=n), {0: dataset})[0] for n in checkpoints(130)}
    best = min(runs, key=lambda epochs: runs[epochs].measures["validation_loss"])
    assert stopped.measures["stopping_epoch"] == best < 130
    assert stopped.ratings == runs[best].ratings


def test_a_learner_stays_on_the_cpu_in_a_process_that_prefers_a_gpu(make_dataset):
    """With placement strict, any operation that asked for the absent GPU would fail."""
    dataset, was_soft = make_dataset(), tf.config.get_soft_device_placement()
    expected = NOISY.fit(dataset, 0, 0).outputs(dataset, dataset.train.items)
    tf.config.set_soft_device_placement(False)
    try:
        with tf.device("/GPU:7"):
            fitted = NOISY.fit(dataset, 0, 0)
            np.testing.assert_array_equal(fitted.outputs(dataset, dataset.train.items), expected)
            assert fitted.activations(dataset, dataset.train.items)
    finally:
        tf.config.set_soft_device_placement(was_soft)
