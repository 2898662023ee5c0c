"""From equal weights, each learner gives the outputs and gradients of a plain implementation."""

import numpy as np
import pytest
from scipy.special import log_softmax

import plain_learners as plain
from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.objectives import Choice, NextItem, YesOrNo
from identity_effects.learners.common.kinds import make_learner
from identity_effects.training.fitting import fit, initial_weights
from identity_effects.training.outputs import outputs_of

OBJECTIVES = {"yes or no": YesOrNo(), "choice": Choice(4), "next item": NextItem()}
SMALL = {
    "transformer": {"encoder_units": 6, "heads": 2, "units": 7, "readout_units": 9},
    "esbn": {"encoder_units": 6, "units": 5, "key_units": 4},
    "corelnet": {"encoder_units": 6, "units": 7},
    "relation-net": {"encoder_units": 6, "units": 13, "relation_units": 7, "readout_units": 9},
    "siamese": {"encoder_units": 6, "units": 5},
    "feedforward": {"units": 90, "init_std": 0.3},
    "lstm": {"units": 5, "init_std": 0.3, "gates": "sigmoid", "dropout": 0},
}
NORM = {"context_norm": True}
OPTIONS = {
    "transformer": {**NORM, "identity": "both", "identity_scale": 0.5},
    "esbn": {**NORM, "context_window": 2},
    "corelnet": {**NORM, "encoder": "mlp"},
    "relation-net": {"weight_prior": "l2", "encoder": "linear"},
    "siamese": {"depth": 2, "neighbours": True},
    "feedforward": {**NORM, "weight_prior": "l1"},
    "lstm": NORM,
}
CASES = [
    *((kind, {}) for kind in SMALL),
    *OPTIONS.items(),
    ("transformer", {"depth": 2, "heads": 3, "head_units": 4, "identity": "scores"}),
    ("transformer", {"encoder": "none", "identity": "values", "output": "sigmoid"}),
    ("corelnet", {"causal": False, "encoder": "none"}),
    ("relation-net", {**NORM, "encoder": "none"}),
    ("siamese", {"encoder": "random", "depth": 2}),
]


def random_task(objective, positions=4, rows=9):
    rng = np.random.default_rng(0)
    items = rng.integers(rows, size=(6, positions + (objective == NextItem())))
    examples = Examples(items, np.arange(6) % getattr(objective, "options", 2))
    held = {"test": examples}
    codebook = rng.standard_normal((rows, 3))
    return Dataset(codebook, np.array([]), examples, held, held, ("test",), objective=objective)


def shaken(learner, dataset):
    """Initial weights with noise, since a gain of 1 or a bias of 0 would hide a fault."""
    rng, start = np.random.default_rng(1), initial_weights(learner, dataset, 0, 0)
    return {name: initial + rng.normal(0, 0.2, initial.shape) for name, initial in start.items()}


def shown(dataset):
    return dataset.codebook[dataset.objective.inputs(dataset.train.items)]


def plain_loss(learner, weights, dataset):
    outputs, labels = plain.outputs(learner, weights, shown(dataset)), dataset.train.labels
    if dataset.objective == NextItem():
        losses = (outputs - dataset.codebook[dataset.train.items[:, -1]]) ** 2
    else:
        logits = outputs if outputs.ndim == 2 else np.c_[0 * outputs, outputs]
        losses = -log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
    return losses.mean() + plain.prior(learner, weights, *dataset.shape[:2])


@pytest.mark.parametrize(("kind", "options"), CASES, ids=str)
def test_outputs_match(kind, options):
    learner = make_learner(kind, "", **SMALL[kind] | options)
    # Few rows are encoded before they are looked up, and many after.
    shapes = zip(OBJECTIVES.values(), (2, 6, 4), (9, 9, 50), strict=True)
    for dataset in (random_task(*shape) for shape in shapes):
        weights = shaken(learner, dataset)
        ours = outputs_of(learner, weights, dataset, dataset.train.items, "float64")
        assert np.ptp(ours, axis=0).max() > 1e-6
        np.testing.assert_allclose(ours, plain.outputs(learner, weights, shown(dataset)), atol=1e-9)


def compiled_cases():
    quick = {"transformer": "choice", "esbn": "yes or no", "relation-net": "next item"}
    quick |= {"feedforward": "yes or no"}
    for kind in SMALL:
        for name in OBJECTIVES:
            longer = pytest.mark.integration if kind in ("transformer", "esbn") else ()
            marks = longer if quick.get(kind) == name else pytest.mark.slow
            yield pytest.param(kind, name, marks=marks)


@pytest.mark.parametrize(("kind", "objective"), list(compiled_cases()))
def test_a_compiled_step_follows_the_plain_loss_downhill(kind, objective):
    step = {"optimizer": "sgd", "learning_rate": 1, "epochs": 1, "batch_size": "full"}
    learner = make_learner(kind, "", **SMALL[kind] | OPTIONS[kind] | step)
    dataset = random_task(OBJECTIVES[objective], positions=2 if objective == "yes or no" else 4)
    rng = np.random.default_rng(2)
    start = shaken(learner, dataset)
    fitted = fit(learner, dataset, start, seed=0, trial=0, dtype="float64")
    assert fitted.train_loss[0] == pytest.approx(plain_loss(learner, start, dataset), rel=1e-9)
    for name, weight in start.items():
        gradient, nudge = weight - fitted.weights[name], rng.normal(0, 1e-7, weight.shape)
        up, down = (
            plain_loss(learner, start | {name: weight + sign * nudge}, dataset) for sign in (1, -1)
        )
        if name == "input_kernel" and getattr(learner, "encoder", None) == "random":
            assert not gradient.any()
        else:
            assert np.sum(gradient * nudge) == pytest.approx((up - down) / 2, rel=1e-4, abs=1e-13)


def test_the_transformer_is_made_of_stock_keras_layers():
    from keras import layers

    learner, dataset = (
        make_learner("transformer", "", **SMALL["transformer"]),
        random_task(Choice(4)),
    )
    w = shaken(learner, dataset)
    x = np.array(
        [plain.with_positions(plain.encode(learner, w, example)) for example in shown(dataset)]
    )

    def stock(layer, values, *inputs):
        layer(*inputs)
        shapes = (variable.shape for variable in layer.weights)
        layer.set_weights(
            [value.reshape(shape) for value, shape in zip(values, shapes, strict=True)]
        )
        return np.asarray(layer(*inputs))

    def dense(name, x, activation=None):
        values = w[f"{name}_kernel"], w[f"{name}_bias"]
        return stock(layers.Dense(len(values[1]), activation), values, x)

    def norm(name, x):
        values = w[f"{name}_gain"], w[f"{name}_bias"]
        return stock(layers.LayerNormalization(epsilon=1e-5), values, x)

    parts = [np.hsplit(w[f"query_key_value_0_{part}"], 3) for part in ("kernel", "bias")]
    values = [array for pair in zip(*parts, strict=True) for array in pair]
    values += [w["attended_0_kernel"], w["attended_0_bias"]]
    x = norm("attention_norm_0", x + stock(layers.MultiHeadAttention(2, 3), values, x, x))
    x = norm("block_norm_0", x + dense("narrow_0", dense("widen_0", x, "relu")))
    expected = dense("output", dense("readout", norm("last_norm", x).mean(1), "relu"))
    ours = outputs_of(learner, w, dataset, dataset.train.items)
    np.testing.assert_allclose(ours, expected, atol=1e-4)


@pytest.mark.parametrize("richness", [1e-5, pytest.param(3.0, marks=pytest.mark.slow)])
def test_a_centred_network_takes_the_steps_of_sgd_at_the_rate_times_richness_squared(richness):
    settings = {"richness": richness, "bias": False, "learning_rate": 0.1, "epochs": 30}
    learner = make_learner("feedforward", "", units=64, init_std=1 / 8, **settings)
    dataset = random_task(YesOrNo())
    start = initial_weights(learner, dataset, 0, 0)
    x, labels = shown(dataset).reshape(6, -1), dataset.train.labels
    w, v = start["input_kernel"], start["output_kernel"][:, 0]
    first = plain.relu(x @ w) @ v
    for _ in range(learner.epochs + 1):
        hidden = plain.relu(x @ w)
        logits = (hidden @ v - first) / richness
        step = 0.1 * richness**2 * (plain.expit(logits) - labels) / (6 * richness)
        w, v = w - x.T @ (np.outer(step, v) * (hidden > 0)), v - hidden.T @ step
    fitted = fit(learner, dataset, start, seed=0, trial=0)
    ours = outputs_of(learner, fitted.weights, dataset, dataset.train.items, "float64")
    assert np.abs(logits).max() > 1
    np.testing.assert_allclose(ours, logits, atol=0.01)


@pytest.mark.parametrize("kind", SMALL)
def test_a_sweep_over_training_settings_shares_one_network(kind):
    dataset = random_task(YesOrNo())
    learners = (
        make_learner(kind, "", **SMALL[kind] | OPTIONS[kind], learning_rate=rate) for rate in (1, 2)
    )
    assert len({learner.network_for(dataset) for learner in learners}) == 1
