"""A user's own Keras model, run as a pure function of its weights."""

import importlib
import importlib.util
import inspect
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from identity_effects.errors import InputError
from identity_effects.learners.common.network import Batch, Dropout, Network, Pass, Shape, Weights
from identity_effects.learners.settings import Learner

_CLIP = 1e-7  # Keras's own guard on the logarithm of a probability


class KerasModel(Network):
    foreign = True

    def __init__(self, kind: str, shape: Shape, function: Callable, arguments: tuple) -> None:
        self._kind, self._shape, self._make = kind, shape, partial(function, *arguments)
        self._model = model = self._build(seed=0)
        self._names = [f"{index}/{variable.name}" for index, variable in enumerate(model.variables)]
        trained = {id(variable) for variable in model.trainable_variables}
        self.untrained = frozenset(
            name
            for name, variable in zip(self._names, model.variables, strict=True)
            if id(variable) not in trained
        )

    def __str__(self) -> str:
        return self._kind

    def initial_weights(self, learner: Learner, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """The model's own initializers draw the weights, in a copy that is built for the trial."""
        variables = self._build(seed=int(rng.integers(2**31))).variables
        if [v.shape for v in variables] != [v.shape for v in self._model.variables]:
            raise InputError(f"{self}: returns models of varying shapes; build the same each time")
        weights = {}
        for name, variable in zip(self._names, variables, strict=True):
            value = np.asarray(variable.numpy())
            if variable.name == "seed_generator_state":  # also where a layer names a fixed seed
                value = np.array([rng.integers(2**31), 0], value.dtype)
            weights[name] = value.astype(np.float64) if value.dtype.kind == "f" else value
        return weights

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        model, dtype = self._model, batch.codebook.dtype
        variables = dict(zip(self._names, model.variables, strict=True))
        values = [
            (variable, tf.cast(weights[n], variable.dtype)) for n, variable in variables.items()
        ]
        with _blamed(self._kind), keras.StatelessScope(values, collect_losses=True) as scope:
            outputs = self._call(model, batch.vectors(), training)
            extra_loss = sum(tf.cast(tf.reduce_sum(loss), dtype) for loss in model.losses)
        state = {
            name: tf.cast(scope.get_current_value(variables[name]), weights[name].dtype)
            for name in sorted(self.untrained)
        }
        return Pass(tf.cast(_log_odds(outputs), dtype), extra_loss, state)

    def _call(self, model: keras.Model, vectors: tf.Tensor, training: bool) -> tf.Tensor:
        declared = getattr(model, "input_shape", None)
        if isinstance(declared, tuple) and len(declared) == 2:
            vectors = tf.reshape(vectors, (vectors.shape[0], -1))
        return model(tf.cast(vectors, model.compute_dtype), training=training)

    def _build(self, seed: int) -> keras.Model:
        with _blamed(self._kind), _seeded(seed):
            model = self._make()
            if not isinstance(model, keras.Model):
                raise InputError(f"{self}: returned {type(model).__name__}; return a keras.Model")
            self._check_input(getattr(model, "input_shape", None))
            # Besides checking the output, this call creates the weights of an unbuilt model.
            vectors = np.random.default_rng(0).standard_normal((5, *self._shape[:2]))
            self._check_output(self._call(model, tf.constant(vectors), training=False))
        return model

    def _check_input(self, declared: object) -> None:
        positions, dimension, _ = self._shape
        allowed = [
            (None, positions, dimension),
            (None, None, dimension),
            (None, positions * dimension),
        ]
        if declared is not None and declared not in allowed:
            raise InputError(
                f"{self}: the model takes {declared}, but the task gives {allowed[0]}; "
                "start it with keras.Input(shape)"
            )

    def _check_output(self, outputs: object) -> None:
        mend = "end it with Dense(1, activation='sigmoid') or Dense(2, activation='softmax')"
        if not isinstance(outputs, tf.Tensor):
            raise InputError(f"{self}: the model has several outputs; {mend}")
        values = np.asarray(outputs)
        if values.shape not in [(5,), (5, 1), (5, 2)]:
            raise InputError(f"{self}: the model gives shape {(None, *values.shape[1:])}; {mend}")
        bad_sum = values.shape == (5, 2) and not np.allclose(values.sum(axis=1), 1, atol=1e-2)
        if bad_sum or not ((values >= 0) & (values <= 1)).all():
            raise InputError(f"{self}: the model's outputs are not probabilities; {mend}")


def _log_odds(outputs: tf.Tensor) -> tf.Tensor:
    """(examples,), from the logits that Keras keeps beside a sigmoid or softmax, if any."""
    logits = getattr(outputs, "_keras_logits", None)
    if logits is None:
        positive = tf.reshape(outputs, (outputs.shape[0], -1))[:, -1]
        clipped = tf.clip_by_value(positive, _CLIP, 1 - _CLIP)
        return tf.math.log(clipped) - tf.math.log1p(-clipped)
    columns = tf.unstack(tf.reshape(logits, (outputs.shape[0], -1)), axis=1)
    return columns[0] if len(columns) == 1 else columns[1] - columns[0]


def _arguments(function: Callable, shape: Shape, learner: Learner) -> tuple:
    """As many of (shape, learner) as the function takes, leaving its own options alone."""
    wanted = [
        parameter
        for parameter in inspect.signature(function).parameters.values()
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    ]
    takes_learner = len(wanted) > 1 and (
        wanted[1].default is inspect.Parameter.empty or wanted[1].name == "learner"
    )
    return (shape[:2], learner)[: 2 if takes_learner else min(len(wanted), 1)]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generators that a user's code may draw from, then put the caller's back."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    keras.utils.set_random_seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


@contextmanager
def _blamed(kind: str) -> Iterator[None]:
    """Turn an exception in the user's code into one line, with the place in their file."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        source = kind.rpartition(":")[0]
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == source
        ]
        place = f"{kind}, line {lines[-1]}" if lines else kind
        text = " ".join(str(error).replace("\x1b[1m", "").replace("\x1b[0m", "").split())
        raise InputError(f"{place}: {type(error).__name__}: {text[:400]}") from error


@lru_cache(maxsize=16)
def _run_file(path: Path, source: bytes) -> object:
    """Keyed on the source too, so that a notebook sees an edit."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that a file there cannot hide a library
        importlib.invalidate_caches()
    spec = importlib.util.spec_from_file_location(f"users_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def _function(kind: str) -> Callable:
    source, _, name = kind.rpartition(":")
    with _blamed(kind):
        if source.endswith(".py"):
            module = _run_file(Path(source), Path(source).read_bytes())
        else:
            module = importlib.import_module(source)
    function = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{source}: has no function {name!r}; define it, or mend learner.kind")
    return function


_cached = lru_cache(maxsize=16)(KerasModel)


def build_network(learner: Learner, shape: Shape) -> Network:
    """A function that takes the learner may read any setting, so each one compiles afresh."""
    function = _function(learner.kind)
    return _cached(learner.kind, shape, function, _arguments(function, shape, learner))
