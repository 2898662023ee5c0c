"""What `keep` gives in Python."""

import re

import keras
import numpy as np
import pandas as pd
import pytest

from identity_effects import api
from identity_effects.analysis.kept import item_table
from identity_effects.core import registry
from identity_effects.core.objectives import Choice, NextItem
from identity_effects.core.trial import all_examples
from identity_effects.errors import InputError
from identity_effects.learners.common.kinds import make_learner
from identity_effects.learners.settings import Learner
from identity_effects.training.fitting import FittedNetwork, initial_weights
from identity_effects.training.outputs import outputs_of
from identity_effects.training.settings import TrainingSettings
from project import ROOT

TASK = api.make_task("alphabet", "distributed", trials=2)
WORDS = ["Y Y", "YZ", ["A", "Z"]]


def siamese(shape, learner):
    word = keras.Input(shape)
    embed = keras.layers.Dense(learner.options["width"], "tanh", name="embedding")
    product = keras.layers.Multiply()([embed(word[:, 0]), embed(word[:, 1])])
    return keras.Model(word, keras.layers.Dense(1, "sigmoid")(product))


@pytest.fixture(scope="module")
def trained():
    learners = [{"units": 6}, {"kind": siamese, "options": {"width": 5}}]
    return api.train(TASK, learners, epochs=5, learning_rate=0.5, keep=["items", "weights"])


def vectors(network):
    codes = dict(zip(network.symbols, network.codebook, strict=True))
    return np.array([[codes[symbol] for symbol in word] for word in ("YY", "YZ", "AZ")])


@pytest.mark.parametrize("kind", ["feedforward", "siamese"])
def test_a_network_and_its_export_give_the_ratings(trained, kind):
    network = trained.network(trial=1, kind=kind)
    stored = trained.ratings.query("kind == @kind and trial == 1").set_index("probe")["rating"]
    ratings = network.rate(WORDS)
    np.testing.assert_allclose(ratings[:2], stored[["YY", "YZ"]], atol=1e-6)
    np.testing.assert_allclose(network.rate(vectors(network)), ratings, atol=1e-6)
    np.testing.assert_allclose(network.to_keras()(vectors(network))[:, 0], ratings, atol=1e-6)


def test_an_exported_built_in_network_is_saved_and_takes_any_batch(trained, tmp_path):
    network = trained.network(kind="feedforward")
    network.to_keras().save(tmp_path / "model.keras")
    model = keras.saving.load_model(tmp_path / "model.keras")
    predicted = model.predict(vectors(network), batch_size=2, verbose=0)
    np.testing.assert_allclose(predicted[:, 0], network.rate(WORDS), atol=1e-6)


NETWORKS = [
    kind
    for kind in registry.kinds("learners")
    if issubclass(registry.load("learners", kind).Settings, TrainingSettings)
]


@pytest.mark.parametrize("kind", NETWORKS)
def test_every_built_in_network_is_exported_and_shows_its_activations(kind):
    learner, dataset = make_learner(kind, "alphabet"), TASK.datasets[0]
    fitted = FittedNetwork(learner, initial_weights(learner, dataset, 0, 0))
    network = api.TrainedNetwork(learner, fitted, dataset)
    exported = network.to_keras()(vectors(network))
    np.testing.assert_allclose(exported[:, 0], network.rate(WORDS), atol=1e-5)
    assert {len(own) for own in network.activations(WORDS).values()} == {3}


def test_activations_follow_the_formula(trained):
    network = trained.network(kind="feedforward")
    summed = vectors(network).reshape(3, -1) @ network.weights["input_kernel"]
    expected = np.maximum(summed + network.weights["bias_0"], 0)
    np.testing.assert_allclose(network.activations(WORDS)["layer_1"], expected, atol=1e-6)

    network = trained.network(kind="siamese")
    hidden = network.activations(WORDS)
    assert list(hidden) == ["embedding", "embedding#2", "layer_2", "layer_3"]
    embedded = np.tanh(vectors(network) @ network.weights["0/kernel"] + network.weights["1/bias"])
    np.testing.assert_allclose(hidden["layer_2"], embedded.prod(axis=1), atol=1e-6)


def test_items_give_the_accuracy(trained):
    items = trained.items
    assert list(items) == ["kind", "trial", "split", "item", "label", "output"]
    right = ((items["output"] > 0.5) == items["label"]).groupby(
        [items[name] for name in ("kind", "trial", "split")]
    )
    stored = trained.accuracy.set_index(["kind", "trial", "split"])["accuracy"]
    assert list(right.mean()[stored.index]) == list(stored)
    assert set(items.query("split == 'probe YZ'")["item"]) == {"Y Z"}


@pytest.mark.parametrize("objective", [Choice(3), NextItem()])
def test_other_objectives_keep_their_answers(objective, make_dataset):
    dataset = make_dataset(positions=3, objective=objective)
    dataset = type(dataset)(**vars(dataset) | {"symbols": np.array(list("abcdefghi"))})
    learner = Learner(units=4, init_std=1)
    weights = initial_weights(learner, dataset, 0, 0)
    outputs = outputs_of(learner, weights, dataset, all_examples(dataset).items)
    items = item_table(dataset, outputs, {"output": "softmax"}, 0)[:11]
    ratings = api.TrainedNetwork(learner, FittedNetwork(learner, weights), dataset).rate(
        items["item"]
    )
    if objective == NextItem():
        right = (items["answer"] == items["item"].str[-1])[items["label"] == 1]
    else:
        right, ratings = items["answer"] == items["label"], ratings[range(11), items["label"]]
    assert right.mean() == objective.accuracy(outputs[:11], dataset.train, dataset)
    np.testing.assert_allclose(items["output"], ratings, atol=1e-6)
    assert set(items["output_setting"]) == {"softmax"}


def test_what_is_kept_is_the_chosen_candidate_at_its_chosen_epoch():
    task = api.make_task({"kind": "vectors", "dimension": 4, "validation_share": 0.3}, trials=2)
    settings = {"units": 6, "learning_rate": [1e-6, 0.3], "epochs": 100, "batch_size": "full"}
    trained = api.train(task, select=["learning_rate", "epochs"], keep="weights", **settings)
    assert trained.measures["stopping_epoch"].min() < 100
    for trial, row in trained.measures.iterrows():
        network, examples = trained.network(trial), task.datasets[trial].validation
        assert network.learner.learning_rate == row["selected_learning_rate"]
        ratings = network.rate(network.codebook[examples.items]).clip(1e-7, 1 - 1e-7)
        loss = -np.log(np.where(examples.labels, ratings, 1 - ratings)).mean()
        assert loss == pytest.approx(row["validation_loss"], rel=1e-4)


def test_keeping_changes_no_number(trained):
    plain = api.train(TASK, units=6, epochs=5, learning_rate=0.5)
    kept = trained.measures.query("kind == 'feedforward'").drop(columns="kind")
    pd.testing.assert_frame_equal(plain.measures, kept, check_exact=True)
    for ask in (lambda: plain.items, plain.network):
        with pytest.raises(InputError, match="were not kept"):
            ask()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda own: own.network(), r"2 cells .* kind= one of \['feedforward', 'siamese'\]"),
        (lambda own: own.network(2, kind="siamese"), "from 0 to 1"),
        (lambda own: own.network(kind="siamese").rate("Y ?"), "'\\?' has no vectors"),
        (lambda own: own.network(kind="siamese").rate("YYY"), "should have 2 symbols"),
        (lambda own: own.network(kind="siamese").rate(np.ones((1, 2, 3))), r"\(items, 2, 26\)"),
        (lambda own: api.train(TASK, own.network(kind="siamese").to_keras()), "Pass a function"),
    ],
)
def test_a_wrong_request_gets_its_mend(trained, ask, message):
    with pytest.raises(InputError, match=message):
        ask(trained)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/models.md").read_text("utf-8")
    _, pipeline, _, in_python = re.findall(r"```python\n(.*?)```", page, re.S)
    names = {}
    exec(pipeline + in_python, names)
    assert list(names["gaps"]["one-hot"].index) == ["SVC", "feedforward"]
    assert api.load_results("letters").swept == ["encoding", "kind"]
    products = api.train(names["task"], names["products"], options={"degree": 2})
    assert products.measures["gap"].mean() > 0
