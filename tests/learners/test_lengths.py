"""Strings of different lengths, and the prediction of each of their symbols."""

from dataclasses import replace

import numpy as np
import pytest

from identity_effects.api import make_task, train
from identity_effects.core.dataset import Dataset, Examples, padded
from identity_effects.core.objectives import (
    PAD,
    Choice,
    EverySymbol,
    EveryVector,
    NextItem,
    YesOrNo,
)
from identity_effects.core.trial import all_examples
from identity_effects.errors import InputError
from identity_effects.learners.common.kinds import make_learner
from identity_effects.locations import PROJECT
from identity_effects.training.runtime import start_tensorflow

start_tensorflow()
from identity_effects.training.fitting import (  # noqa: E402
    FittedNetwork,
    fit,
    initial_weights,
)
from identity_effects.training.loop import Loop  # noqa: E402
from identity_effects.training.outputs import outputs_of  # noqa: E402
from identity_effects.training.trained_network import network_arrays, restore_network  # noqa: E402

SYMBOLS = ("a", "b", "c")
SMALL = {
    "lstm": {"units": 5, "depth": 2, "dropout": 0, "init_std": 0.5},
    "transformer": {"units": 5, "depth": 2, "heads": 2, "encoder_units": 6, "identity": "both"},
    "esbn": {"units": 5, "key_units": 3, "encoder_units": 6},
    "relation-net": {"units": 5, "relation_units": 4, "encoder_units": 6},
}
EVERY = [EverySymbol(SYMBOLS, ends=True), EverySymbol(SYMBOLS, ends=False), EveryVector()]
CASES = [
    *((kind, YesOrNo()) for kind in SMALL),
    ("lstm", Choice(3)),
    ("lstm", NextItem()),
    *((kind, objective) for kind in ("lstm", "transformer") for objective in EVERY),
]


def strings(objective):
    items = np.array([[0, 1, 2, 1], [2, 2, PAD, PAD], [1, 0, 0, PAD]])
    examples = Examples(items, np.array([1, 0, 1]))
    codebook = np.random.default_rng(0).normal(size=(3, 4))
    sets = {"test": examples}
    return Dataset(codebook, np.array(SYMBOLS), examples, sets, sets, ("test",), None, objective)


@pytest.mark.parametrize(("kind", "objective"), CASES, ids=str)
def test_padding_changes_no_rating_and_no_step(kind, objective):
    dataset = strings(objective)
    learner = make_learner(kind, "stimuli", **SMALL[kind], epochs=1, batch_size=2)
    weights = initial_weights(learner, dataset, 0, 0)

    def ratings(items, labels):
        outputs = outputs_of(learner, weights, dataset, items, "float64")
        return objective.ratings(outputs, Examples(items, labels), dataset)

    items, labels = dataset.train.items, dataset.train.labels
    alone = [ratings(rows[None, rows != PAD], labels[[i]])[0] for i, rows in enumerate(items)]
    assert len(set(alone)) == 3
    assert ratings(items, labels) == pytest.approx(alone, abs=1e-12)

    wider = replace(dataset, train=Examples(padded(items, 6), labels))
    tight, loose = (
        fit(learner, data, weights, seed=0, trial=0, dtype="float64", run=Loop.run)
        for data in (dataset, wider)
    )
    assert loose.train_loss == pytest.approx(tight.train_loss, abs=1e-9)
    assert loose.test_loss == pytest.approx(tight.test_loss, abs=1e-9)


@pytest.mark.parametrize("kind", ["lstm", "transformer"])
def test_no_prediction_sees_its_own_symbol_or_a_later_one(kind):
    dataset, learner = strings(EVERY[0]), make_learner(kind, "stimuli", **SMALL[kind])
    weights = initial_weights(learner, dataset, 0, 0)
    items = np.array([[0, 1, 2, 1], [0, 1, 0, 0]])
    first, second = outputs_of(learner, weights, dataset, items, "float64").reshape(2, 5, 4)
    assert np.isclose(first, second).all(axis=1).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize("objective", EVERY, ids=str)
def test_a_strings_loss_is_the_mean_over_its_own_symbols(objective):
    dataset = strings(objective)
    examples, (steps, _, size) = dataset.train, dataset.shape
    outputs, expected = np.random.default_rng(1).normal(size=(3, steps, size)), []
    for rows, predicted in zip(examples.items, outputs, strict=True):
        rows = [row for row in rows if row != PAD] + [3] * (steps == 5)
        if isinstance(objective, EveryVector):
            errors = [
                np.mean((predicted[t] - dataset.codebook[r]) ** 2) for t, r in enumerate(rows)
            ]
        else:
            shares = np.exp(predicted) / np.exp(predicted).sum(axis=1, keepdims=True)
            errors = [-np.log(shares[t, row]) for t, row in enumerate(rows)]
        expected.append(np.mean(errors))
    outputs = outputs.reshape(3, -1)
    trained = objective.losses(outputs, objective.targets(examples, dataset).astype(float))
    assert trained.numpy() == pytest.approx(expected)
    assert objective.ratings(outputs, examples, dataset) == pytest.approx(
        np.exp(-np.array(expected))
    )


def recurrent(shape, learner, outputs):
    import keras

    options, layers = learner.options, keras.layers
    reader = layers.SimpleRNN(4, return_sequences=outputs > 1)
    return keras.Sequential(
        [
            keras.Input((None, shape[1])),
            layers.Masking() if options.get("masks", outputs == 1) else layers.Identity(),
            layers.Bidirectional(reader) if options.get("both_ways") else reader,
            layers.Dense(outputs, options.get("last", "softmax" if outputs > 1 else "sigmoid")),
        ]
    )


@pytest.fixture
def task_of(tmp_path):
    def task(first_label, new=""):
        rows = f"train,a b a,{first_label}\ntrain,b b,1\ntest,a b b b,1\ntest,b a {new},0"
        (tmp_path / "list.csv").write_text("split,sequence,label\n" + rows)
        return make_task({"kind": "stimuli", "file": str(tmp_path / "list.csv")}, trials=1)

    return task


@pytest.mark.integration
@pytest.mark.parametrize(
    ("label", "new", "options"), [(0, "", {}), (1, "", {}), (1, "c", {"last": "linear"})]
)
def test_a_users_recurrent_model_rates_a_string_as_it_would_alone(task_of, label, new, options):
    trained = train(task_of(label, new), recurrent, epochs=1, options=options, keep="weights")
    network = trained.network()
    assert network.rate(["b a", "a b b b"])[0] == pytest.approx(network.rate("b a")[0], 1e-5)


@pytest.mark.parametrize(
    ("label", "options", "message"),
    [(0, {"masks": False}, "must change no output"), (1, {"both_ways": True}, "later inputs")],
)
def test_a_users_model_that_reads_padding_or_the_answer_is_refused(
    task_of, label, options, message
):
    with pytest.raises(InputError, match=message):
        train(task_of(label), recurrent, epochs=1, options=options)


@pytest.mark.integration
def test_an_lstm_tells_new_reber_strings_from_those_with_one_wrong_letter():
    folder = PROJECT / "config/examples/reber"
    files = {"train_file": str(folder / "exposure.txt"), "test_file": str(folder / "test.csv")}
    task = make_task({"kind": "stimuli", "separator": "none", **files}, trials=1)
    trained = train(task, "lstm", dropout=0, epochs=300, keep=["items", "weights"])
    assert trained.measures["test_auc"].item() > 0.9

    items = trained.items.query("split == 'test'")
    written = [line.split(",")[0] for line in (folder / "test.csv").read_text().splitlines()[1:]]
    assert items["item"].str.replace(" ", "").tolist() == written
    errors = [np.array(text.split(), float) for text in items["errors"]]
    assert [len(each) for each in errors] == [len(word) + 1 for word in written]
    assert [np.exp(-each.mean()) for each in errors] == pytest.approx(list(items["output"]), 1e-4)
    network = trained.network()
    assert network.rate(written) == pytest.approx(list(items["output"]), 1e-4)
    assert network.rate(written[0]) == pytest.approx(items["output"].iloc[0], 1e-4)


@pytest.mark.parametrize("objective", [YesOrNo(), NextItem(), *EVERY], ids=str)
def test_a_network_for_any_length_is_stored_and_rates_as_before(objective):
    dataset, learner = strings(objective), make_learner("lstm", "stimuli", **SMALL["lstm"])
    fitted = FittedNetwork(learner, initial_weights(learner, dataset, 0, 0))
    outputs = fitted.outputs(dataset, all_examples(dataset).items)
    network = restore_network(network_arrays(dataset, fitted, outputs), learner, 0, 0)
    expected = objective.ratings(outputs[:3], dataset.train, dataset)
    assert network.rate(["a b c b", "cc", ["b", "a", "a"]]) == pytest.approx(expected)
    if objective == YesOrNo():
        exported = network.to_keras()(dataset.codebook[None, [2, 2]])
        assert exported.numpy().item() == pytest.approx(expected[1])
