"""A cell's key holds only what can change its numbers."""

import itertools
import json
import shutil
import string
from contextlib import suppress
from dataclasses import asdict, replace

import numpy as np
import pytest

from identity_effects.config import papers
from identity_effects.config.loading import load_config
from identity_effects.config.samples import sample_dataset
from identity_effects.config.serialised import serialise
from identity_effects.encodings import cnn
from identity_effects.errors import InputError
from identity_effects.learners import lstm
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.planning.plan import make_plan
from project import ROOT


def keys(**experiment):
    values = {"papers": False, "experiments": {"e": {"task": "alphabet", **experiment}}}
    job = make_plan(load_config(values=values)).jobs["collect_results", "e"]
    return [cell["key"] for cell in job.settings["cells"]]


def test_gates_rekey_the_lstm_and_not_the_feedforward_network():
    plain = keys(learner=["feedforward", "lstm"])
    changed = keys(learner={"kind": ["feedforward", "lstm"], "gates": "sigmoid"})
    assert changed[0] == plain[0] and changed[1] != plain[1]


def test_beta_1_rekeys_adam_and_not_sgd():
    sgd, sgd_again, adam, other = keys(learner={"optimizer": ["sgd", "adam"], "beta_1": [0.9, 0.5]})
    assert [sgd] == [sgd_again] == keys() and adam != other


def test_the_unpenalised_cell_is_trained_once():
    found = keys(learner={"penalty": ["none", "l2"], "penalty_strength": [0.1, 0.2, 0.3]})
    assert found[:3] == keys() * 3 and len(set(found)) == 4


@pytest.mark.parametrize(
    ("short", "written_out"),
    [
        ({}, {"learner": {"units": 256, "learning_rate": "2.5e-2", "bias": True}}),
        ({}, {"learner": {"init_std": 0.05, "input_init_std": 0.05}}),
        ({}, {"learner": [{"kind": "feedforward", "name": "plain"}]}),
        ({}, {"encoding": {"kind": "one-hot", "dimension": 26}}),
        ({}, {"task": {"kind": "alphabet", "held_out": ["Y", "Z"]}}),
        ({}, {"task": {"kind": "alphabet", "symbols": list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")}}),
        ({"task": "digits"}, {"task": {"kind": "digits", "held_out": ["8", "9"]}}),
        ({"task": "vectors"}, {"task": {"kind": "vectors", "pairs": 2048, "train_share": 0.75}}),
    ],
)
def test_writing_out_a_default_changes_nothing(short, written_out):
    assert keys(**short) == keys(**written_out)


@pytest.mark.parametrize(
    "other",
    [
        {"learner": {"input_init_std": 0.06}},
        {"learner": {"bias": False}},
        {"encoding": {"kind": "one-hot", "dimension": 27}},
        {"task": {"kind": "alphabet", "held_out": ["Z", "Y"]}},
        {"task": {"kind": "alphabet", "held_out": 2}},
    ],
)
def test_what_only_resembles_a_default_is_another_cell(other):
    assert keys() != keys(**other)


def test_renaming_a_file_changes_nothing_and_editing_it_does(tmp_path):
    def of(name):
        return keys(
            encoding={"file": str(tmp_path / f"{name}.csv")},
            learner=f"{tmp_path / name}.py:build",
        )

    for name in ("old", "new"):
        shutil.copy(ROOT / "config/examples/consonants.csv", tmp_path / f"{name}.csv")
        shutil.copy(ROOT / "config/examples/siamese.py", tmp_path / f"{name}.py")
    shutil.copy(tmp_path / "old.csv", tmp_path / "edited.csv")
    (tmp_path / "edited.py").write_text((tmp_path / "old.py").read_text().replace("tanh", "relu"))
    assert of("old") == of("new") != of("edited")


@pytest.mark.parametrize(
    ("settings", "name", "default", "experiment"),
    [
        (cnn.Settings, "temperature", 2.0, {"task": "digits"}),
        (cnn.Settings, "hide_held_out", True, {"task": "digits"}),
        (lstm.Settings, "recurrent_init", "uniform", {"learner": "lstm"}),
        (lstm.Settings, "context_norm", True, {"learner": "lstm"}),
    ],
)
def test_changing_a_default_changes_the_key(settings, name, default, experiment, monkeypatch):
    before = keys(**experiment)
    with monkeypatch.context() as patch:
        patch.setattr(settings.model_fields[name], "default", default)
        settings.model_rebuild(force=True)
        after = keys(**experiment)
    settings.model_rebuild(force=True)
    assert before == keys(**experiment) != after


def restored(cell):
    """As a job gets it."""
    parts = serialise(cell)
    task, encoding, learner = (
        part and json.loads(json.dumps(part.values | part.places))
        for part in (parts.task, parts.encoding, parts.learner)
    )
    return replace(
        cell,
        task=type(cell.task)(**task),
        encoding=encoding and type(cell.encoding)(**encoding),
        learner=restore_learner(learner),
    )


def test_a_job_restores_from_the_keyed_values_what_the_papers_cells_ask_for():
    experiments = load_config(values={"papers": list(papers.names())}).experiments
    for cell in (cell for each in experiments.values() for cell in each.trained_cells):
        again = restored(cell)
        assert again.learner.in_effect() == cell.learner.without_written_defaults().in_effect()
        assert again.task.image_set() == cell.task.image_set()
        assert again.task.size() == cell.task.size()


def spellings(kind, **choices):
    """Every combination, with each setting also left out."""
    for values in itertools.product(*([None, *some] for some in choices.values())):
        yield {"kind": kind} | {k: v for k, v in zip(choices, values, strict=True) if v is not None}


def of_symbols(kind, symbols, **more):
    return spellings(
        kind,
        symbols=[list(symbols), list(symbols[::-1])],
        held_out=[2, list(symbols[-2:]), list(symbols[:2])],
        validation_symbols=[list(symbols[3:5])],
        train_symbols=[4],
        **more,
    )


@pytest.mark.parametrize(
    ("tasks", "encoding"),
    [
        (of_symbols("digits", string.digits, encoder_sees_held_out=[False]), "cnn-1"),
        (of_symbols("alphabet", string.ascii_uppercase), {"kind": "haar", "dimension": 26}),
        (spellings("vectors", dimension=[5], pairs=[40, 64], train_share=[0.5, 0.75]), None),
    ],
)
def test_the_briefest_spelling_gives_the_same_data(tasks, encoding):
    configs = []
    for task in tasks:
        experiment = {"task": task} | ({"encoding": encoding} if encoding else {})
        with suppress(InputError):
            configs.append(load_config(values={"papers": False, "experiments": {"e": experiment}}))
    assert len(configs) > 10
    for config in configs:
        [cell] = config.experiments["e"].cells
        ours, theirs = (sample_dataset(one, config.settings) for one in (cell, restored(cell)))
        np.testing.assert_equal(asdict(ours), asdict(theirs))
