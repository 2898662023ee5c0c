"""Stock layers and `fit`, fed by tf.data, which costs far less per epoch than NumPy arrays do."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
import work
from keras import layers

from identity_effects.core.dataset import Dataset


@keras.saving.register_keras_serializable("benchmarks")  # so that a model can be cloned
def _gate(summed: tf.Tensor) -> tf.Tensor:
    return keras.ops.clip(0.2 * summed + 0.5, 0, 1)


def prepare(learner: Any, dataset: Dataset, weights: work.Arrays) -> work.Prepared:
    (x, y, test_x, test_y, checked), weights = work.for_peers(learner, dataset, weights)
    model = keras.Sequential([keras.Input(x.shape[1:])])
    if learner.kind == "feedforward":
        model.add(layers.Flatten())
    for remaining in reversed(range(learner.depth)):
        if learner.kind == "feedforward":
            model.add(layers.Dense(learner.units, "relu"))
        else:
            options = {"return_sequences": remaining > 0, "unroll": True}
            model.add(layers.LSTM(learner.units, recurrent_activation=_gate, **options))
            model.add(layers.Dropout(learner.dropout))
    model.add(layers.Dense(1, "sigmoid"))

    rule = keras.optimizers.Adam if learner.optimizer == "adam" else keras.optimizers.SGD
    optimizer = rule(learner.learning_rate)
    optimizer.build(model.trainable_variables)
    model.compile(optimizer, "binary_crossentropy")
    start = [weight for layer in work.by_layer(weights, learner.depth) for weight in layer]
    fresh = [variable.numpy() for variable in optimizer.variables]
    batches = tf.data.Dataset.from_tensors((x, y)).repeat()
    monitored = tf.data.Dataset.from_tensors((test_x, test_y))

    def train(epochs: int) -> np.ndarray:
        model.set_weights(start)
        optimizer.set_weights(fresh)
        options = {"steps_per_epoch": 1, "shuffle": False, "verbose": 0}
        log = model.fit(batches, epochs=epochs, validation_data=monitored, **options)
        return np.array(log.history["val_loss"])

    untrained = keras.models.clone_model(model)
    untrained.set_weights(start)
    # Enough epochs to hide what starting `fit` costs.
    return work.Prepared(train, lambda: untrained.predict_on_batch(checked)[:, 0] - 0.5, 20)
