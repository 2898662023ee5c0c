"""`temperature`, `hide_held_out` and noisy one-hot codes, against closed forms."""

import math

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import entropy

from identity_effects import api
from identity_effects.core.dataset import Roles
from identity_effects.encodings import cnn
from identity_effects.encodings.common import probabilities
from identity_effects.errors import InputError
from identity_effects.store import storage
from identity_effects.tasks import digits
from identity_effects.tasks.common.datasets import make_datasets

LABELS = np.tile(np.arange(10), 12)
LOGITS = 6 * np.eye(10)[LABELS] + np.random.default_rng(0).normal(size=(120, 10))


def stored(path, logits):
    arrays = {"vectors": softmax(logits, 1).astype(np.float32), "symbols": LABELS.astype(str)}
    storage.save(path, "encodings", arrays, {"classes": list(digits.DIGITS)}, "")
    return path


def of_cnn(settings, *files):
    codes = settings.encoder(None, dict(zip(("softmax", "matched"), files, strict=False)))(None)
    return codes.for_trial(Roles.of(codes, {"train": ["0"], "test": ["9"]}))


def of_file(folder, vectors, task="digits", **settings):
    rows = (f"{name}," + ",".join(map(str, row)) for name, row in zip(LABELS, vectors, strict=True))
    (folder / "p.csv").write_text("\n".join([f"symbol,{','.join('abcdefghij')}", *rows]))
    return api.make_task(task, {"file": str(folder / "p.csv"), **settings}, trials=3).datasets


@pytest.mark.parametrize("temperature", [0.01, 0.5, 3, 100])
def test_a_temperature_divides_the_logits(temperature):
    found = probabilities.at_temperature(softmax(LOGITS, 1), temperature, "")
    np.testing.assert_allclose(found, softmax(LOGITS / temperature, 1), atol=1e-12)


def test_the_entropy_of_a_snapshot_with_a_third_of_the_logits_takes_a_temperature_of_3(tmp_path):
    settings = cnn.Settings(epoch=12, temperature="cnn-1")
    files = stored(tmp_path / "12.h5", 3 * LOGITS), stored(tmp_path / "1.h5", LOGITS)
    vectors = of_cnn(settings, *files)
    np.testing.assert_allclose(vectors, softmax(LOGITS, 1), atol=1e-6)
    assert probabilities.mean_entropy(vectors) == pytest.approx(entropy(vectors, axis=1).mean())


def test_an_entropy_that_no_temperature_gives_is_refused():
    with pytest.raises(InputError, match="no temperature"):
        probabilities.temperature_for(np.eye(3), math.log(2), "")


def test_underflow_is_refused_only_where_it_would_show(tmp_path):
    path = stored(tmp_path / "p.h5", 15 * LOGITS)
    assert not storage.load(path, "encodings").arrays["vectors"].all()
    vectors = of_cnn(cnn.Settings(epoch=1, temperature=5), path)
    np.testing.assert_allclose(vectors, softmax(3 * LOGITS, 1), atol=1e-6)
    with pytest.raises(InputError, match="some probabilities are 0"):
        of_cnn(cnn.Settings(epoch=1, temperature=30), path)


def test_hiding_zeroes_8_and_9_in_the_rows_of_0_to_7_and_nothing_else(tmp_path):
    path = stored(tmp_path / "p.h5", LOGITS)
    plain, hidden = (
        dict(make_datasets(digits.Settings(), codes, 0, [0], softmax=path))[0]
        for codes in (cnn.Settings(epoch=1), cnn.Settings(epoch=1, hide_held_out=True))
    )
    assert plain.codebook.all()
    plain.codebook[plain.symbols < "8", 8:] = 0
    np.testing.assert_array_equal(hidden.codebook, plain.codebook)


def test_a_file_hides_each_trials_own_classes_whatever_the_order_of_its_columns(tmp_path):
    task, vectors = {"kind": "digits", "held_out": 3}, softmax(LOGITS, 1)[:, ::-1]
    datasets = of_file(tmp_path, vectors, task, hide_held_out=True, temperature=2)
    warm = of_file(tmp_path, softmax(LOGITS / 2, 1)[:, ::-1], task)
    for trial, dataset in datasets.items():
        held_out = np.unique(dataset.symbols[dataset.tests["test"].items])
        expected = warm[trial].codebook
        expected[np.ix_(~np.isin(dataset.symbols, held_out), 9 - held_out.astype(int))] = 0
        np.testing.assert_allclose(dataset.codebook, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("vectors", "settings", "message"),
    [
        (LOGITS, {"temperature": 2}, r"p\.csv: a vector of '0' holds -"),
        (100 * softmax(LOGITS, 1), {"hide_held_out": True}, "sums to 100"),
        (softmax(2 * LOGITS, 1).round(4), {"temperature": 3}, "save more digits"),
        (np.eye(10)[np.minimum(LABELS, 8)], {"hide_held_out": True}, "'8' and '9' both peak"),
        (softmax(LOGITS, 1), {"hide_held_out": True, "centre": True}, "`centre` leaves none"),
        (softmax(LOGITS, 1), {"temperature": 0}, "temperature"),
    ],
)
def test_what_is_not_probabilities_is_refused(tmp_path, vectors, settings, message):
    with pytest.raises(InputError, match=message):
        of_file(tmp_path, vectors, **settings)


def test_noise_is_independent_and_has_its_sd():
    def noise(sd):
        task = api.make_task("digits", {"kind": "noisy-one-hot", "noise": sd}, trials=10)
        return np.array(
            [
                (data.codebook - np.eye(10)[data.symbols.astype(int)])[:100]  # later rows repeat
                for data in task.datasets.values()
            ]
        )

    assert not noise(0).any()
    drawn = noise(0.2)
    assert len(np.unique(drawn)) == drawn.size
    np.testing.assert_allclose(np.cov(drawn.reshape(-1, 10).T), 0.04 * np.eye(10), atol=0.006)


def test_noisy_codes_serve_other_tasks_and_digits_asks_for_enough_of_them():
    [dataset] = api.make_task("alphabet", "noisy-one-hot", trials=1).datasets.values()
    assert dataset.codebook.shape[1] == 26
    with pytest.raises(InputError, match="needs 12 exemplars"):
        api.make_task("digits", {"kind": "noisy-one-hot", "exemplars": 11})
