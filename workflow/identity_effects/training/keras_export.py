"""A trained network as a Keras model."""

from collections.abc import Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from identity_effects.core import registry
from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Learner, Shape
from identity_effects.core.objectives import PREDICTIONS
from identity_effects.training.network import Batch, no_dropout

_ACTIVATIONS = {"yes-no": "sigmoid", "choice": "softmax", **dict.fromkeys(PREDICTIONS, "linear")}


def as_keras_model(
    learner: Learner, dataset: Dataset, weights: Mapping[str, np.ndarray]
) -> keras.Model:
    """A built-in learner as a layer and the output's activation.

    A prediction of every symbol comes as one row of logits or vectors.
    """
    settings, at_every_step = learner.model_dump(mode="json"), dataset.objective.at_every_step
    layer = BuiltInNetwork(settings, list(dataset.shape), at_every_step)
    for name, variable in layer.by_name.items():
        variable.assign(weights[name])
    activation = keras.layers.Activation(_ACTIVATIONS[dataset.objective.name])
    positions = None if dataset.lengths_differ else dataset.shape[0]
    return keras.Sequential([keras.Input((positions, dataset.shape[1])), layer, activation])


@keras.saving.register_keras_serializable("identity_effects")
class BuiltInNetwork(keras.layers.Layer):
    """A built-in learner's formula, without dropout: vectors in, (batch, outputs) logits out."""

    def __init__(
        self, learner: dict[str, Any], shape: list[int], at_every_step: bool = False, **options: Any
    ) -> None:
        super().__init__(**options)
        if learner["kind"] not in registry.kinds("learners"):  # a file must not name code to run
            raise ValueError(f"{learner['kind']} is no built-in learner")
        self._settings = registry.load("learners", learner["kind"]).Settings.from_stored(learner)
        self._sizes = np.array(shape)
        self._network = self._settings.build(Shape(*shape))
        self._at_every_step = at_every_step
        if at_every_step:
            self._network = self._network.at_every_step()
        start = self._network.initial_weights(self._settings, np.random.default_rng(0))
        self.by_name = {
            name: self.add_weight(
                shape=np.shape(value),
                initializer="zeros",
                trainable=name not in self._network.untrained,
                name=name.replace("/", "_"),
            )
            for name, value in start.items()
        }
        self.built = True

    def call(self, vectors: tf.Tensor) -> tf.Tensor:
        if vectors.shape[0] is None:  # a network takes batches of a known size
            return tf.map_fn(lambda one: self.call(one[None])[0], vectors)
        examples, positions, dimension = vectors.shape
        rows = tf.reshape(tf.range(examples * positions), (examples, positions))
        batch = Batch(tf.reshape(vectors, (-1, dimension)), rows)
        weights = {name: tf.convert_to_tensor(weight) for name, weight in self.by_name.items()}
        outputs = self._network.forward(weights, batch, no_dropout, training=False).outputs
        return tf.reshape(outputs, (examples, -1))

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        steps = input_shape[1] if self._at_every_step else 1
        return input_shape[0], steps and steps * int(self._sizes[2])

    def get_config(self) -> dict[str, Any]:
        config = {"learner": self._settings.model_dump(mode="json"), "shape": self._sizes.tolist()}
        return super().get_config() | config | {"at_every_step": self._at_every_step}
