"""A user's PyTorch module, against the built-in network and closed forms."""

import runpy
from dataclasses import replace
from importlib.metadata import version

import numpy as np
import pytest

from identity_effects.api import InputError, load_results, make_task, train
from identity_effects.core.objectives import (
    PAD,
    Choice,
    Continuation,
    EverySymbol,
    EveryVector,
    NextItem,
    YesOrNo,
)
from identity_effects.learners.common.kinds import make_learner
from identity_effects.learners.custom.users_code import hand_over
from identity_effects.locations import PROJECT
from identity_effects.training.fitting import initial_weights

torch = pytest.importorskip("torch")
nn = torch.nn
ADAM = {"optimizer": "adam", "learning_rate": 0.02, "epochs": 6, "batch_size": 4}


def learner_of(build, **settings):
    kind = hand_over(build, "mine")
    return make_learner(kind, "alphabet", library="pytorch", **ADAM | settings)


def trial_of(build, dataset, trial=0, **settings):
    return learner_of(build, **settings).fit(dataset, 0, trial).trial(dataset)


def plain(shape, outputs=1, last=()):
    hidden = nn.Linear(shape[0] * shape[1], 5)
    return nn.Sequential(nn.Flatten(), hidden, nn.Tanh(), nn.Linear(5, outputs), *last)


def dropping(shape, outputs=1):
    return plain(shape, outputs).insert(3, nn.Dropout(0.5))


class Calling(nn.Module):
    def __init__(self, function, inner):
        super().__init__()
        self.function, self.inner = function, inner

    def forward(self, items):
        return self.function(self.inner, items)


def then(function, outputs=1):
    return lambda shape: Calling(lambda inner, x: function(inner(x)), plain(shape, outputs))


class Recurrent(nn.Module):
    def __init__(self, shape, outputs=1, both_ways=False):
        super().__init__()
        self.steps = nn.GRU(shape[1], 8, batch_first=True, bidirectional=both_ways)
        self.readout = nn.LazyLinear(outputs)

    def forward(self, items):
        return self.readout(self.steps(items)[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "sgd", "learning_rate": 0.3, "batch_size": "full"},
        {"optimizer": "sgd", "learning_rate": 0.3, "penalty": "l1", "class_weights": "balanced"},
        {"epsilon": 0.01, "beta_1": 0.8, "early_stopping": True},
        {"optimizer": "adamw", "weight_decay": 2, "penalty": "l2", "steps_per_epoch": 2},
        {"first_examples": 3, "added_examples": 2, "checkpoints": 2, "class_weights": 3},
    ],
    ids=str,
)
def test_from_equal_weights_it_takes_the_built_in_networks_steps(settings, make_dataset):
    dataset = make_dataset()
    dataset = replace(dataset, validation=dataset.tests["test"].at([0, 1, 2, 4]))
    built_in = make_learner(
        "feedforward", "alphabet", units=5, activation="tanh", init_std=0.5, **ADAM | settings
    )
    start = initial_weights(built_in, dataset, 0, 1)

    def build(shape):
        module = plain(shape)
        for weight, value in zip(module.parameters(), start.values(), strict=True):
            weight.data = torch.tensor(value.T.copy()).reshape(weight.shape)
        return module

    theirs, ours = (
        built_in.fit(dataset, 0, 1).trial(dataset),
        trial_of(build, dataset, 1, **settings),
    )
    assert np.ptp(theirs.curves.train_loss) > 0.01
    np.testing.assert_allclose(ours.curves.train_loss, theirs.curves.train_loss, rtol=1e-5)
    np.testing.assert_allclose(ours.curves.test_loss, theirs.curves.test_loss, rtol=1e-5)
    np.testing.assert_allclose(ours.outputs, theirs.outputs, atol=1e-5)
    np.testing.assert_equal(ours.curves.checkpoints, theirs.curves.checkpoints)
    np.testing.assert_equal(ours.curves.accuracy, theirs.curves.accuracy)
    assert ours.curves.measures == pytest.approx(theirs.curves.measures, rel=1e-5)


def test_a_trial_repeats_exactly_and_trials_differ_in_weights_and_masks(make_dataset):
    dataset, state = make_dataset(), torch.get_rng_state()
    first, other, again = (trial_of(dropping, dataset, number) for number in (0, 1, 0))
    assert torch.equal(torch.get_rng_state(), state)
    np.testing.assert_array_equal(first.outputs, again.outputs)
    np.testing.assert_array_equal(first.curves.train_loss, again.curves.train_loss)
    starts = (trial_of(plain, dataset, number, learning_rate=1e-9).outputs for number in (0, 1))
    assert not np.allclose(*starts, atol=0.01)

    def fixed(shape):
        module = dropping(shape)
        for weight in module.parameters():
            nn.init.constant_(weight, 0.5)
        return module

    first, other = (trial_of(fixed, dataset, number, batch_size="full") for number in (0, 1))
    assert first.curves.train_loss[0] != other.curves.train_loss[0]


def test_dropout_is_off_in_evaluation_and_on_in_every_epoch(make_dataset):
    dataset, still = make_dataset(), {"learning_rate": 1e-12, "batch_size": "full"}
    with_it, without = (trial_of(build, dataset, **still) for build in (dropping, plain))
    np.testing.assert_allclose(with_it.outputs, without.outputs, atol=1e-6)
    np.testing.assert_allclose(with_it.curves.test_loss, without.curves.test_loss, atol=1e-6)
    assert (abs(with_it.curves.train_loss - without.curves.train_loss) > 1e-5).all()


@pytest.mark.parametrize(
    "objective",
    [
        YesOrNo(),
        Choice(3),
        NextItem(),
        Continuation(),
        EveryVector(),
        EverySymbol(tuple("abcdefghi"), ends=True),
    ],
    ids=lambda objective: objective.name,
)
def test_every_objectives_loss_is_its_formula_and_falls(objective, make_dataset):
    dataset = make_dataset(positions=5, objective=objective)
    dataset = replace(dataset, symbols=np.array(list("abcdefghi")))
    if isinstance(objective, EveryVector | EverySymbol):
        dataset.train.items[::2, 3:] = PAD
    build = Recurrent if objective.at_every_step else plain
    fitted = learner_of(build, learning_rate=1e-12, epochs=1).fit(dataset, 0, 0)
    outputs = fitted.outputs(dataset, dataset.train.items)
    expected = objective.held_out_losses(outputs, dataset.train, dataset).mean()
    assert fitted.curves.train_loss[0] == pytest.approx(expected, rel=1e-5)
    trial = trial_of(build, dataset)
    assert trial.curves.train_loss[-1] < 0.95 * expected
    assert not trial.has_diverged


def test_the_squared_error_is_that_of_the_rating(make_dataset):
    dataset = make_dataset()
    trial = trial_of(plain, dataset, loss="squared-error", learning_rate=1e-12)
    errors = 1 / (1 + np.exp(-trial.outputs[:11])) - dataset.train.labels
    assert trial.curves.train_loss[0] == pytest.approx(np.square(errors).mean(), rel=1e-5)


@pytest.mark.parametrize(
    ("outputs", "objective", "squash"),
    [
        (1, YesOrNo(), torch.sigmoid),
        (1, YesOrNo(), lambda x: 1 / (1 + torch.exp(-x[:, 0]))),
        (2, YesOrNo(), lambda x: x.softmax(1)),
        (2, YesOrNo(), lambda x: x.softmax(1)[:, 1]),
        (3, Choice(3), lambda x: x.softmax(1)),
        (3, Choice(3), lambda x: x.log_softmax(1)),
    ],
)
def test_probabilities_are_not_squashed_again(outputs, objective, squash, make_dataset):
    dataset = make_dataset(objective=objective)
    logits, squashed = (trial_of(then(last, outputs), dataset) for last in (lambda x: x, squash))
    np.testing.assert_allclose(squashed.curves.train_loss, logits.curves.train_loss, rtol=1e-3)
    np.testing.assert_allclose(squashed.curves.test_loss, logits.curves.test_loss, rtol=1e-3)


def test_a_model_may_squash_only_in_evaluation(make_dataset):
    def build(shape):
        return Calling(lambda f, x: f(x) if f.training else f(x).sigmoid(), plain(shape))

    ours, expected = (trial_of(model, make_dataset()).outputs for model in (build, plain))
    np.testing.assert_allclose(ours, expected, atol=1e-5)


SHARED = nn.Linear(6, 1)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (then(torch.clone, 4), r"gives shape \(7, 4\) for \(7, 2, 3\); return .* \(batch, 1\)"),
        (then(lambda x: (x, x)), "gives tuple"),
        (lambda shape: Calling(lambda _, x: x.sum((1, 2)), None), "no parameters"),
        (lambda shape: nn.Linear(4, 1), "RuntimeError: mat1 and mat2"),
        (lambda shape: nn.Sequential(nn.Flatten(), SHARED), "shares its weights"),
        (then(lambda x: x + np.random.default_rng().normal()), "seed does not reach"),
        (then(nn.functional.logsigmoid), "could never be yes"),
        (then(lambda x: x + (x - x).sqrt()), "gradient is not finite"),
    ],
)
def test_a_mistake_gets_one_line(build, message, make_dataset):
    with pytest.raises(InputError, match=f"^mine: .*{message}.*$"):
        learner_of(build).rehearse(make_dataset())


def test_a_model_that_looks_ahead_is_refused(make_dataset):
    with pytest.raises(InputError, match="depends on later inputs"):
        trial_of(
            lambda shape, outputs: Recurrent(shape, outputs, both_ways=True),
            make_dataset(positions=3, objective=EveryVector()),
        )


def test_sequences_of_several_lengths_need_a_model_that_ignores_padding(make_dataset):
    dataset = make_dataset(positions=4)
    dataset.train.items[::2, 2:] = PAD

    def last(inner, items):
        return inner(items)[torch.arange(len(items)), items.any(-1).sum(1) - 1]

    fitted = learner_of(lambda shape: Calling(last, Recurrent(shape))).fit(dataset, 0, 0)
    short = dataset.train.items[::2]
    alone = fitted.outputs(dataset, short[:, :2])
    np.testing.assert_allclose(fitted.outputs(dataset, short), alone, atol=1e-6)
    for build in (plain, lambda shape: Calling(lambda f, x: f(x)[:, -1], Recurrent(shape))):
        with pytest.raises(InputError, match="differ in length"):
            trial_of(build, dataset)


def test_a_diverged_trial_has_no_outputs(make_dataset):
    dataset = replace(make_dataset(objective=NextItem()), symbols=np.array(list("abcdefghi")))
    trial = trial_of(plain, dataset, optimizer="sgd", learning_rate=1e9)
    assert np.isnan(trial.outputs).all()


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is one")
def test_a_gpu_that_is_absent_is_not_replaced_by_the_cpu(make_dataset):
    learner = learner_of(plain, device="gpu")
    learner.rehearse(make_dataset())
    with pytest.raises(InputError, match="PyTorch finds none"):
        learner.fit(make_dataset(), 0, 0)


def test_the_abstractor_has_its_authors_number_of_parameters():
    build = runpy.run_path(PROJECT / "config/examples/abstractor.py")["build"]
    assert sum(weight.numel() for weight in build((2, 32)).parameters()) == 27_201


def test_in_python_it_is_selected_kept_loaded_and_looked_into(tmp_path):
    def build(shape):
        return dropping(shape).insert(2, nn.BatchNorm1d(5))

    pairs = {"kind": "templates", "positive": ["AA"], "negative": ["AB"], "validation_symbols": 4}
    task = make_task(pairs, "gaussian", trials=1)
    settings = ADAM | {"learning_rate": [1e-9, 0.05], "batch_size": "full"}
    trained = train(task, build, select="learning_rate", keep="weights", **settings)
    assert trained.versions["torch"] == version("torch")
    trained.save(tmp_path / "saved")
    kept, loaded = trained.network(), load_results(tmp_path / "saved").network(build=build)
    vectors = kept.codebook[[[0, 0], [0, 1]]]
    np.testing.assert_array_equal(loaded.rate(vectors), kept.rate(vectors))
    assert loaded.weights["2.num_batches_tracked"] == ADAM["epochs"]
    logits = loaded.to_torch()(torch.tensor(vectors).float()).detach()
    np.testing.assert_allclose(logits.sigmoid()[:, 0], kept.rate(vectors), rtol=1e-5)
    activations = loaded.activations(vectors)
    assert list(activations) == list("012345")
    np.testing.assert_allclose(activations["5"], logits, atol=1e-6)
    with pytest.raises(InputError, match="Pass a function"):
        train(task, plain((2, 26)))
