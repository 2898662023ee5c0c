"""A user's Keras model goes through the same trainer."""

import runpy
import textwrap

import keras
import numpy as np
import pytest

from identity_effects import api
from identity_effects.core.objectives import Choice, NextItem, logistic
from identity_effects.errors import InputError
from identity_effects.learners.custom import users_code
from identity_effects.learners.settings import Learner
from identity_effects.training import programs
from identity_effects.training.fitting import fit, initial_weights
from identity_effects.training.loop import Loop
from identity_effects.training.outputs import outputs_of
from trained import trained

HEAD = "import keras, numpy as np, tensorflow as tf\nfrom keras import layers\n"
STACK = "def build(shape): return keras.Sequential([keras.Input(shape), layers.Flatten(), {}])"
TOP = "layers.Dense(1, 'sigmoid')"
UNSEEDED = "lambda shape, dtype: np.random.default_rng().normal(size=shape)"
DISTANCE = """
def build(shape):
    left, right = keras.Input(shape[1:]), keras.Input(shape[1:])
    tower = layers.Dense(4, "tanh")
    squares = keras.ops.sum((tower(left) - tower(right)) ** 2, axis=1, keepdims=True)
    return keras.Model([left, right], {}(keras.ops.sqrt(squares + {})))
"""


def layer(formula):
    """Behind it lies a kernel of zeros, which hides it from the first outputs."""
    return (
        "class Own(layers.Layer):\n"
        "    def build(self, shape): self.drawn = np.random.rand()\n"
        "    def compute_output_shape(self, shape): return shape\n"
        f"    def call(self, x, training=False): return {formula}\n"
    ) + STACK.format("Own(), layers.Dense(1, 'sigmoid', kernel_initializer='zeros')")


@pytest.fixture
def written(tmp_path):
    def write(source, **settings):
        path = tmp_path / "model.py"
        path.write_text(HEAD + textwrap.dedent(source))
        settings = {"epochs": 3, "learning_rate": 0.3, **settings}
        return Learner(kind=f"{path}:build", loading=next(users_code.LOADINGS), **settings)

    return write


def test_state_losses_and_constraints_follow_keras_fit(written, make_dataset, tmp_path, capsys):
    (tmp_path / "module_beside.py").write_text("PENALTY = 0.05")
    source = """
        from keras.regularizers import L2
        from module_beside import PENALTY
        def build(shape, learner):
            return keras.Sequential([
                keras.Input((shape[0] * shape[1],)),
                layers.Dense(learner.units, "tanh", kernel_regularizer=L2(PENALTY)),
                layers.Dense(3, kernel_constraint=keras.constraints.MaxNorm(0.1),
                             bias_constraint="non_neg"),
                layers.BatchNormalization(momentum=0.5),
                layers.ActivityRegularization(l1=0.01),
                layers.Dense(2, "softmax"),
            ])
    """
    learner, dataset = written(source, units=4), make_dataset()
    start = initial_weights(learner, dataset, 0, 0)
    fitted = fit(learner, dataset, start, seed=0, trial=0)

    model = users_code.code_of(learner).function((2, 3), learner)
    model.set_weights(list(start.values())[:-1])
    model.compile(keras.optimizers.SGD(0.3), "sparse_categorical_crossentropy", run_eagerly=True)
    inputs = dataset.codebook[dataset.train.items].reshape(-1, 6)
    history = model.fit(inputs, dataset.train.labels, epochs=3, verbose=0).history
    np.testing.assert_allclose(fitted.train_loss, history["loss"], rtol=1e-4)
    for ours, theirs in zip([*fitted.weights.values()][:-1], model.get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
    ratings = logistic(outputs_of(learner, fitted.weights, dataset, dataset.train.items))
    np.testing.assert_allclose(ratings, model(inputs)[:, 1], atol=1e-5)
    assert "XLA cannot" not in capsys.readouterr().err


def test_trials_have_their_own_seeds_and_share_one_program(written, make_dataset, capsys):
    source = """
        def build():
            return keras.Sequential(
                [layers.GRU(4), layers.Dropout(0.5, seed=1), layers.Dense(1, "sigmoid")]
            )
    """
    learner, dataset = written(source, learning_rate=1e-12), make_dataset()
    before = len(programs._programs)
    first, second, again = (trained(learner, dataset, 0, t) for t in (0, 1, 1))
    assert len(programs._programs) == before + 1
    assert again.ratings == second.ratings != first.ratings
    np.testing.assert_array_equal(again.train_loss, second.train_loss)
    # The weights stand still, so only fresh masks can move the training loss.
    assert len(set(first.train_loss)) == 3
    assert len(set(first.test_loss)) == 1
    starts = [initial_weights(learner, dataset, 0, trial) for trial in (0, 1)]
    seeds = [name for name in starts[0] if "seed" in name]
    assert seeds and all(starts[0][name][0] != starts[1][name][0] for name in seeds)
    assert "XLA cannot" not in capsys.readouterr().err


@pytest.mark.integration
@pytest.mark.parametrize(
    "detour",
    ["tf.ensure_shape(tf.numpy_function(np.tanh, [x], x.dtype), x.shape)", "np.tanh(x.numpy())"],
    ids=["graph only", "eager only"],
)
def test_what_xla_cannot_compile_still_trains(detour, written, make_dataset, capsys):
    dataset = make_dataset()
    layer = f"layers.Lambda(lambda x: tf.convert_to_tensor({detour}), output_shape=(6,)), {TOP}"
    learner = written(STACK.format(layer))
    slow = [trained(learner, dataset, 0, trial) for trial in (0, 1)]
    assert capsys.readouterr().err.count("XLA cannot compile") == 1
    plain = written(STACK.format(f"layers.Activation('tanh'), {TOP}"))
    fast = trained(plain, dataset, 0, 1)
    assert slow[1].ratings == pytest.approx(fast.ratings, abs=1e-5)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def build(shape): pass", "returned NoneType"),
        ("def other(shape): pass", "has no function 'build'"),
        ("def build(shape): 1 / 0", "line 3: ZeroDivisionError"),
        ("def build(shape:", "SyntaxError"),
        ("import no_such_module", "line 3: ModuleNotFoundError"),
        (STACK.format("layers.Dense(3, 'softmax')"), r"gives shape \(None, 3\)"),
        (STACK.format("layers.Dense(1)"), "not probabilities"),
        (STACK.format("layers.Dense(1, kernel_initializer='zeros')"), "nothing keeps the model's"),
        (STACK.format("layers.Dense(1, 'relu', kernel_initializer='zeros')"), "nothing keeps"),
        (DISTANCE.format(TOP, 0), "gradient is not finite at the first step"),
        (STACK.format("layers.Dense(2, 'sigmoid')"), "not probabilities"),
        (STACK.format(TOP).replace("Input(shape)", "Input((7,))"), r"takes \(None, 7\)"),
        (layer("x + tf.random.normal(x.shape)"), "no seed governs"),
        (layer("x + keras.random.normal(x.shape) if training else x"), "no seed governs"),
        (layer("x * np.random.rand() if training else x"), "no seed governs"),
        (layer("x * self.drawn"), "draws a random constant"),
        (layer("x[:, 9] if training else x"), "line 6: InvalidArgumentError"),
        (
            STACK.format(f"layers.Dense(1, 'sigmoid', kernel_initializer={UNSEEDED})"),
            "differ under one seed",
        ),
        (
            STACK.format(TOP).replace("build(shape)", "make(shape)")
            + "\nONE = make((2, 3))\ndef build(): return ONE",
            "one model every time",
        ),
    ],
)
def test_a_faulty_module_gets_one_line(source, message, written, make_dataset):
    with pytest.raises(InputError, match=message) as caught:
        written(source).rehearse(make_dataset())
    assert "model.py" in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.integration
def test_stock_layers_with_noise_are_not_taken_for_escaped_randomness(
    written, make_dataset, capsys
):
    source = """
        def build(shape):
            word = keras.Input(shape)
            noisy = layers.GaussianNoise(0.3)(word)
            attended = layers.MultiHeadAttention(1, 2, dropout=0.5)(noisy, noisy)
            last = layers.LSTM(2, dropout=0.5, recurrent_dropout=0.5)(attended)
            model = keras.Model(word, layers.Dense(1, "sigmoid")(last))
            model.compile("adam", "mse", metrics=["accuracy"])
            return model
    """
    written(source).rehearse(make_dataset())
    assert capsys.readouterr().err.count("compile(), train_step and compute_loss have no") == 1


@pytest.mark.integration
def test_the_mends_for_randomness_give_each_trial_its_own(written, make_dataset):
    source = """
        class Reservoir(layers.Layer):
            def __init__(self):
                super().__init__()
                self.seeds = keras.random.SeedGenerator()
            def build(self, shape):
                self.matrix = self.add_weight(shape=(6, 4), initializer="normal", trainable=False)
            def call(self, x, training=False):
                return x @ self.matrix + training * keras.random.normal((4,), seed=self.seeds)
    """
    learner = written(textwrap.dedent(source) + STACK.format(f"Reservoir(), {TOP}"))
    first, again, other = (trained(learner, make_dataset(), 0, trial) for trial in (0, 0, 1))
    assert first.ratings == again.ratings
    assert (first.weights["0/variable"] != other.weights["0/variable"]).all()


def test_outputs_that_leave_the_unit_interval_between_checkpoints_are_refused(
    written, make_dataset
):
    source = """
        class Spike(layers.Layer):
            def build(self, shape):
                self.steps = self.add_weight(shape=(), initializer="zeros", trainable=False)
            def call(self, x, training=False):
                if training:
                    self.steps.assign_add(1)
                return x + keras.ops.cast(self.steps == 4, x.dtype)
    """
    learner = written(textwrap.dedent(source) + STACK.format(f"{TOP}, Spike()"), epochs=5)
    learner.rehearse(make_dataset())
    with pytest.raises(InputError, match="not probabilities once it trains"):
        trained(learner, make_dataset(), 0, 0)


@pytest.mark.parametrize(
    ("objective", "activation", "loss"),
    [(Choice(3), "softmax", "categorical_crossentropy"), (NextItem(), None, "mse")],
)
def test_other_objectives_follow_keras(
    objective, activation, loss, written, make_dataset, tmp_path
):
    top = f"layers.Dense(outputs, {activation!r})"
    learner = written(STACK.format(top).replace("build(shape)", "build(shape, outputs)"))
    dataset = make_dataset(positions=3, objective=objective)
    start = initial_weights(learner, dataset, 0, 0)
    fitted = fit(learner, dataset, start, seed=0, trial=0, run=Loop.run)

    model = runpy.run_path(tmp_path / "model.py")["build"](dataset.shape[:2], 3)
    model.set_weights(list(start.values())[:-1])
    model.compile(keras.optimizers.SGD(0.3), loss, run_eagerly=True)
    inputs = dataset.codebook[objective.inputs(dataset.train.items)]
    history = model.fit(inputs, objective.targets(dataset.train, dataset), epochs=3, verbose=0)
    np.testing.assert_allclose(fitted.train_loss, history.history["loss"], rtol=1e-4)
    with pytest.raises(InputError, match=r"gives shape \(None, 1\); end it with Dense\(3"):
        written(STACK.format(TOP)).rehearse(dataset)


def test_each_position_may_be_an_input(written, make_dataset, tmp_path):
    source = DISTANCE.format("(lambda apart: keras.ops.exp(-apart))", 1e-3).replace(
        "tower(right)", "tower(right) / 2"
    )  # so order counts
    learner, dataset = written(source), make_dataset()
    start = initial_weights(learner, dataset, 0, 0)
    fitted = fit(learner, dataset, start, seed=0, trial=0, run=Loop.run)

    model = runpy.run_path(tmp_path / "model.py")["build"]((2, 3))
    model.set_weights(list(start.values())[:-1])
    model.compile(keras.optimizers.SGD(0.3), "binary_crossentropy", run_eagerly=True)
    inputs = list(dataset.codebook[dataset.train.items.T])
    history = model.fit(inputs, dataset.train.labels, epochs=3, verbose=0).history
    np.testing.assert_allclose(fitted.train_loss, history["loss"], rtol=1e-4)


@pytest.mark.parametrize(
    ("before", "within", "initializer"),
    [
        ("", "", "keras.initializers.GlorotUniform(seed=7)"),
        ("SHARED = keras.initializers.HeNormal()", "", "SHARED"),
        ("", "keras.utils.set_random_seed(7)", "keras.initializers.HeNormal()"),
    ],
)
def test_a_fixed_seed_gives_trials_different_starts(
    before, within, initializer, written, make_dataset
):
    source = f"""
        {before}
        def build(shape):
            {within}
            twins = [layers.Dense(6, kernel_initializer=one) for one in [{initializer}] * 2]
            return keras.Sequential([keras.Input(shape), layers.Flatten(), *twins, {TOP}])
    """
    learner = written(source)
    first, again, other = (initial_weights(learner, make_dataset(), 0, t) for t in (0, 0, 1))
    assert (first["0/kernel"] == again["0/kernel"]).all()
    assert (first["0/kernel"] == first["2/kernel"]).all()
    assert (first["0/kernel"] != other["0/kernel"]).all()


@pytest.mark.integration
def test_a_trained_network_keeps_its_code_after_an_edit(written):
    task, source = api.make_task(trials=1), STACK.format(f"layers.Rescaling(1.0), {TOP}")
    kind = written(source).kind
    first = api.train(task, kind, epochs=1, keep="weights").network()
    before = first.rate(["Y Z"])
    written(source.replace("1.0", "9.0"))
    assert api.train(task, kind, epochs=1, keep="weights").network().rate(["Y Z"]) != before
    assert first.rate(["Y Z"]) == before


def test_options_that_a_function_cannot_read_are_refused(written, make_dataset):
    with pytest.raises(InputError, match="cannot read its options"):
        written(STACK.format(TOP), options={"margin": 1}).rehearse(make_dataset())
