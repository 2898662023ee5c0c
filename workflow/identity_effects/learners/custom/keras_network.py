"""A user's own Keras model, run as a pure function of its weights."""

import re
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import lru_cache, partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from identity_effects.core.learner import Shape
from identity_effects.core.objectives import Objective
from identity_effects.errors import InputError
from identity_effects.learners.custom.keras_outputs import Reading
from identity_effects.learners.custom.keras_randomness import escaped_randomness, reseeding
from identity_effects.learners.custom.users_code import UsersCode, code_of
from identity_effects.learners.settings import Learner
from identity_effects.training.network import Batch, Dropout, Network, Pass, Weights, no_dropout
from identity_effects.training.settings import NO_GRADIENT

_STRAYED = "strayed"
"""Carried with the weights: 1 once any step's outputs were not probabilities."""
_PROBED_EXAMPLES = 5
_SAME = 1e-5  # outputs that differ by less do so by rounding
_EXAMPLES_OF_FIRST_STEP = 1024


class KerasModel(Network):
    foreign = True

    def __init__(
        self,
        code: UsersCode,
        shape: Shape,
        objective: Objective,
        lengths_differ: bool,
        arguments: tuple,
        **named: int,
    ) -> None:
        self._code, self._shape = code, shape
        self._make = partial(code.function, *arguments, **named)
        self._fixed_seeds: set[int] = set()
        self._reading = Reading(objective, shape.outputs)
        rng = np.random.default_rng(0)
        self._probe = tf.constant(rng.standard_normal((_PROBED_EXAMPLES, *shape[:2])))
        with reseeding(0) as first_seeds:
            self._model = model = self._build(seed=0)
        # Keras numbers the unnamed from copy to copy, and stored weights must find their place.
        self._variables = {
            f"{index}/{re.sub(r'^variable_[0-9]+$', 'variable', variable.name)}": variable
            for index, variable in enumerate(model.variables)
        }
        trained = set(map(id, model.trainable_variables))
        self._state = [
            name for name, weight in self._variables.items() if id(weight) not in trained
        ]
        self.untrained = frozenset([*self._state, _STRAYED])
        with reseeding(1) as second_seeds:
            other_seed = self._copy(seed=1)
        self._chosen_names = {layer.name for layer in other_seed.layers}
        self._refuse_escaped_randomness(self._copy(seed=0), other_seed)
        self._refuse_unbounded_outputs(rng)
        if objective.at_every_step:
            self._refuse_looking_ahead(rng)
        if lengths_differ:
            self._refuse_reading_padding(rng)
        self._fixed_seeds = first_seeds & second_seeds
        if not self._fixed_seeds and _start_alike(model, other_seed):
            print(f"{self}: every trial starts from the same weights.", file=sys.stderr)
        if model.compiled or _overrides(model, "train_step") or _overrides(model, "compute_loss"):
            print(
                f"{self}: the study sets the loss and the optimizer, so compile(), train_step and "
                "compute_loss have no effect. add_loss() adds a term to the loss.",
                file=sys.stderr,
            )

    def __str__(self) -> str:
        return str(self._code)

    def initial_weights(self, learner: Learner, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """The model's own initializers draw the weights, in a copy that is built for the trial."""
        with reseeding(seed := int(rng.integers(2**31)), self._fixed_seeds):
            variables = self._copy(seed).variables
        weights = {}
        for name, variable in zip(self._variables, variables, strict=True):
            value = np.asarray(variable.numpy())
            if variable.name == "seed_generator_state":  # also where a layer names a fixed seed
                value = np.array([rng.integers(2**31), 0], value.dtype)
            weights[name] = value.astype(np.float64) if value.dtype.kind == "f" else value
        return weights | {_STRAYED: np.zeros(())}

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        model, dtype = self._model, batch.codebook.dtype
        values = [
            (variable, tf.cast(weights[name], variable.dtype))
            for name, variable in self._variables.items()
        ]
        with (
            self._code.running(),
            keras.StatelessScope(values, collect_losses=True) as scope,
        ):
            outputs = call(model, batch.vectors(), training)
            extra_loss = sum(tf.cast(tf.reduce_sum(loss), dtype) for loss in model.losses)
        state = {
            name: tf.cast(scope.get_current_value(self._variables[name]), weights[name].dtype)
            for name in self._state
        }
        strays = tf.cast(self._reading.strays(outputs), dtype)
        state[_STRAYED] = tf.maximum(weights[_STRAYED], strays)
        if tf.executing_eagerly():  # as when held-out examples are rated
            self.verify(state)
        return Pass(tf.cast(self._reading.for_objective(outputs), dtype), extra_loss, state)

    def for_training(
        self, settings: Any, weights: Weights, train: Batch
    ) -> tuple[Network, Weights]:
        """Refuse a start from which training would diverge at any learning rate."""
        count = len(train.items)
        batch = train.take(tf.range(0, count, 1 + count // _EXAMPLES_OF_FIRST_STEP))
        trained = self.trained(weights)
        with tf.GradientTape() as tape:
            tape.watch(trained)
            result = self.forward(weights, batch, no_dropout, training=True)
            total = tf.reduce_sum(result.outputs) + result.extra_loss
        gradients = tape.gradient(total, trained, unconnected_gradients="zero")
        if not all(np.isfinite(tf.convert_to_tensor(part)).all() for part in gradients.values()):
            raise InputError(f"{self}: {NO_GRADIENT}")
        return self, weights

    def constrained(self, weights: Weights) -> Weights:
        with self._code.running():
            return weights | {
                name: tf.cast(variable.constraint(tf.cast(value, variable.dtype)), value.dtype)
                for name, value in weights.items()
                if (variable := self._variables[name]).constraint is not None
            }

    def verify(self, weights: Weights) -> None:
        if weights[_STRAYED] > 0:
            raise InputError(
                f"{self}: the model's outputs are not probabilities once it trains; "
                f"{self._reading.mend}"
            )

    def activations(self, weights: Weights, batch: Batch) -> dict[str, tf.Tensor]:
        """Each layer's output, under its name or else as layer_N. Later calls get #2, #3."""
        found: dict[str, tf.Tensor] = {}

        def recording(method: Callable, name: str, *arguments: Any, **named: Any) -> Any:
            result = method(*arguments, **named)
            calls = sum(label.partition("#")[0] == name for label in found)
            found[f"{name}#{calls + 1}" if calls else name] = tf.nest.flatten(result)[0]
            return result

        layers = [
            part for part in self._model.layers if not isinstance(part, keras.layers.InputLayer)
        ]
        with ExitStack() as restored:
            for number, layer in enumerate(layers, 1):
                # Keras's own names count up from copy to copy.
                name = layer.name if layer.name in self._chosen_names else f"layer_{number}"
                restored.callback(setattr, layer, "call", layer.call)
                layer.call = partial(recording, layer.call, name)
            self.forward(weights, batch, no_dropout, training=False)
        return found

    def with_weights(self, weights: Mapping[str, np.ndarray]) -> keras.Model:
        model = self._copy(seed=0)
        for name, variable in zip(self._variables, model.variables, strict=True):
            variable.assign(weights[name])
        return model

    def _copy(self, seed: int) -> keras.Model:
        model = self._build(seed)
        if [v.shape for v in model.variables] != [v.shape for v in self._model.variables]:
            raise InputError(f"{self}: returns models of varying shapes; build the same each time")
        return model

    def _build(self, seed: int) -> keras.Model:
        with self._code.running(seed):
            keras.utils.set_random_seed(seed)
            model = self._make()
            if not isinstance(model, keras.Model):
                raise InputError(f"{self}: returned {type(model).__name__}; return a keras.Model")
            self._check_input(getattr(model, "input_shape", None))
            # Besides checking the output, this call creates the weights of an unbuilt model.
            self._check_output(call(model, self._probe, training=False))
        return model

    def _refuse_escaped_randomness(self, same_seed: keras.Model, other_seed: keras.Model) -> None:
        if other_seed is self._model:
            raise InputError(
                f"{self}: returns one model every time, so all trials would start alike; "
                "build it inside the function"
            )
        with self._code.running(seed=0):
            problem = escaped_randomness(
                self._model,
                same_seed,
                other_seed,
                lambda model, training: call(model, self._probe, training),
            )
        if problem:
            raise InputError(f"{self}: {problem}")

    def _refuse_unbounded_outputs(self, rng: np.random.Generator) -> None:
        """Outputs that merely happen to lie in [0, 1] leave it when the weights are shaken."""
        for size in np.repeat([1, 10, 100], 4):
            [outputs] = self._with_shaken_weights(rng, size, self._probe)
            if self._reading.strays(outputs):
                raise InputError(
                    f"{self}: nothing keeps the model's outputs to probabilities; "
                    f"{self._reading.mend}"
                )
            if self._reading.logits(outputs) is not None:
                return

    def _refuse_looking_ahead(self, rng: np.random.Generator) -> None:
        changed = tf.concat([self._probe[:, :-1], -self._probe[:, -1:]], axis=1)
        before, after = self._with_shaken_weights(rng, 0.1, self._probe, changed)
        if not np.allclose(before[:, :-1], after[:, :-1], atol=_SAME):
            raise InputError(
                f"{self}: a prediction depends on later inputs, which hold the answer; read in "
                "one direction only, or give the task `predict: last`"
            )

    def _refuse_reading_padding(self, rng: np.random.Generator) -> None:
        if getattr(self._model, "input_shape", None) in (None, (None, None, self._shape[1])):
            longer = tf.pad(self._probe, [(0, 0), (0, 2), (0, 0)])
            plain, padded = self._with_shaken_weights(rng, 0.1, self._probe, longer)
            if np.allclose(plain, padded[tuple(map(slice, plain.shape))], atol=_SAME):
                return
        raise InputError(
            f"{self}: the sequences differ in length, and zero vectors after one must change no "
            "output; start the model with keras.Input((None, shape[1]))"
            + " and keras.layers.Masking()"
            * (not self._reading.objective.at_every_step)
        )

    def _with_shaken_weights(
        self, rng: np.random.Generator, size: float, *inputs: tf.Tensor
    ) -> list[tf.Tensor]:
        with self._code.running(seed=0):
            shaken = []
            for variable in self._model.trainable_variables:
                value = variable.value + rng.normal(0, size, variable.shape)
                shaken.append((variable, (variable.constraint or tf.identity)(value)))
            with keras.StatelessScope(shaken):
                return [call(self._model, vectors, training=False) for vectors in inputs]

    def _check_input(self, declared: object) -> None:
        positions, dimension = self._shape[:2]
        allowed = [
            (None, positions, dimension),
            (None, None, dimension),
            (None, positions * dimension),
            [(None, dimension)] * positions,
            [(None, 1, dimension)] * positions,
        ]
        if declared is not None and declared not in allowed:
            raise InputError(
                f"{self}: the model takes {declared}, but the task gives {allowed[0]}; "
                "start it with keras.Input(shape), or with a list of one keras.Input(shape[1:]) "
                "per position"
            )

    def _check_output(self, outputs: Any) -> None:
        problem = self._reading.fault_in(outputs, self._shape.positions)
        if not problem and outputs.shape[0] != _PROBED_EXAMPLES:
            problem = "the model gives no output per example"
        if not problem and (self._reading.strays(outputs) or np.isnan(outputs).any()):
            problem = "the model's outputs are not probabilities"
        if problem:
            raise InputError(f"{self}: {problem}; {self._reading.mend}")


def call(model: keras.Model, vectors: tf.Tensor, training: bool) -> tf.Tensor:
    """On (examples, positions, dimension): whole, flattened, or one input per position."""
    inputs, declared = tf.cast(vectors, model.compute_dtype), getattr(model, "input_shape", None)
    if isinstance(declared, list):
        parts = zip(tf.unstack(inputs, axis=1), declared, strict=True)
        inputs = [tf.reshape(part, (-1, *shape[1:])) for part, shape in parts]
    elif isinstance(declared, tuple) and len(declared) == 2:
        inputs = tf.reshape(inputs, (inputs.shape[0], -1))
    return model(inputs, training=training)


def _start_alike(first: keras.Model, second: keras.Model) -> bool:
    pairs = zip(first.trainable_variables, second.trainable_variables, strict=True)
    return all(np.array_equal(one.numpy(), other.numpy()) for one, other in pairs)


def _overrides(model: keras.Model, method: str) -> bool:
    return getattr(type(model), method) is not getattr(keras.Model, method)


_cached = lru_cache(maxsize=16)(KerasModel)


def build_network(
    learner: Learner, shape: Shape, objective: Objective, lengths_differ: bool
) -> Network:
    """A function that takes the learner may read any setting, so each one compiles afresh."""
    code = code_of(learner)
    arguments, named = code.arguments(shape, learner)
    return _cached(code, shape, objective, lengths_differ, arguments, **named)
