"""A model that embeds both symbols with the same weights, and rates how they compare."""

import keras


def build(shape, learner):
    """`shape` is (positions, dimension), and `learner` holds the study's settings."""
    word = keras.Input(shape)
    embedded = keras.layers.Dense(learner.units, activation="tanh", name="embedding")(word)
    left, right = embedded[:, 0], embedded[:, 1]
    by_distance = learner.options.get("compare") == "distance"
    compared = keras.ops.abs(left - right) if by_distance else left * right
    return keras.Model(word, keras.layers.Dense(1, activation="sigmoid")(compared))
