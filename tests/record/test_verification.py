"""Trials of learners that TensorFlow does not train are packed, read back and verified."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from identity_effects.cli.verify import _prepare
from identity_effects.config.loading import load_config
from identity_effects.core import extras
from identity_effects.errors import InputError
from identity_effects.learners import language_model
from identity_effects.locations import PROJECT
from identity_effects.measures.common.scoring import score
from identity_effects.planning.from_record import file_settings
from identity_effects.planning.plan import make_plan
from identity_effects.record import packing
from identity_effects.record.verification import DIFFERS, EXACT, ROUNDING, Sampled, sample, verify
from identity_effects.store import record, storage
from identity_effects.store.trials import CellScores
from identity_effects.tasks.common.datasets import make_datasets

PAID = {"commit": "c", "processor": "Abacus", "code": "", "seconds": 1.5, "cpu_seconds": 1.25}
ABSTRACTOR = {"kind": f"{PROJECT}/config/examples/abstractor.py:build", "epochs": 3}
NOISY = {"kind": "noisy-one-hot", "noise": 0.5}
DIGITS = {"kind": "digits", "images_per_class": 3}


class FakeReader:
    """Its logits are off by `error`, as on another processor."""

    error, is_fetched = 0.0, False

    def use_threads(self, threads):
        assert self.is_fetched

    def draw(self, count, rng):
        return rng.permutation(100)[:count]

    def answers(self, symbols):
        lines = symbols.reshape(len(symbols), -1, 3)[:, 1:]
        return np.dstack([lines[..., 0] / 50 + self.error, lines[..., 1] / 50, lines[..., 2] % 2])


def recorded(folder, **experiment):
    values = {"papers": False, "from_record": True, "experiments": {"e": experiment}}
    config = load_config(values=values)
    [training] = make_plan(config, folder).trainings["e"]
    cell = training.cell
    [(_, dataset)] = make_datasets(cell.task, cell.encoding, 0, [0])
    trial = cell.learner.fit(dataset, 0, 0).trial(dataset)
    scores = CellScores({0: score(trial, dataset)}, {}, {})
    packed = packing._cell(training, scores, [trial.curves], 50, [PAID])
    record.save_cells(folder / "e.h5", [packed], [])
    [sampled] = sample(make_plan(config, folder).trainings["e"], 1, 60, Random(0))
    return sampled


@pytest.mark.parametrize(
    "learner", ["cosine", pytest.param(ABSTRACTOR, marks=pytest.mark.integration)]
)
def test_a_trial_repeats_and_another_does_not(tmp_path, learner):
    if learner == ABSTRACTOR:
        pytest.importorskip("torch").set_num_threads(1)  # as a job does; more round otherwise
    trial = recorded(tmp_path, task=DIGITS, encoding=NOISY, learner=learner)
    assert verify(trial, tmp_path) == (EXACT, 0)
    other = replace(trial.training, settings={"seed": 1})
    assert verify(replace(trial, training=other), tmp_path)[0] == DIFFERS


def test_a_language_model_is_fetched_and_allowed_its_rounding(tmp_path, monkeypatch):
    reader = FakeReader()
    monkeypatch.setattr(language_model, "_reader", lambda _: reader)
    monkeypatch.setattr(
        language_model.Settings, "fetch", lambda _: setattr(reader, "is_fetched", True)
    )
    learner = {"kind": "language-model", "model": "a/b", "revision": "0" * 40}
    trial = recorded(tmp_path, task="in-context", learner=learner)
    for reader.error, outcome in ((0, EXACT), (2e-4, ROUNDING), (0.01, DIFFERS)):
        assert verify(trial, tmp_path)[0] == outcome
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[pretrained\]"):
        trial.require_packages()


def test_the_cnns_encodings_come_from_the_record_without_a_run(tmp_path):
    experiment = {"task": "digits", "encoding": "cnn-1"}
    values = {"papers": False, "from_record": True, "experiments": {"e": experiment}}
    config = load_config(values=values)
    [training] = make_plan(config, tmp_path).trainings["e"]
    settings = file_settings(*training.source.supply.files["softmax"])
    copied = {"settings": settings, "code": "", "kind": "encodings", "header": {}}
    record.save_copy(tmp_path / "c.h5", {"vectors": np.eye(3)}, copied, [PAID | {"versions": {}}])
    [training] = make_plan(config, tmp_path).trainings["e"]
    _prepare([Sampled(training, 0)], "none", str(tmp_path / "results"))
    _, file = training.source.supply.files["softmax"]
    stored = storage.load(tmp_path / "results" / file, "encodings")
    assert (stored.arrays["vectors"] == np.eye(3)).all()


def test_a_shared_cell_is_named_for_an_experiment_that_has_all_its_trials():
    cell = {"task": "alphabet", "encoding": "one-hot", "learner": "feedforward"}
    counts = {"few": 6, "many": 60, "some": 10}
    experiments = {name: cell | {"trials": trials} for name, trials in counts.items()}
    plan = make_plan(load_config(values={"papers": False, "experiments": experiments}))
    [training] = plan.trainings["few"]
    assert (training.label.partition(",")[0], training.trials) == ("many", 60)
