"""The settings of a user's network. They do what the user's function makes of them."""

from identity_effects.core.learner import Cost, InputLayer, Shape
from identity_effects.learners import feedforward
from identity_effects.learners.custom.options import CustomSettings
from identity_effects.learners.settings import Learner
from identity_effects.training.network import Network

ONE_STEP = {"epochs": 1, "batch_size": "full", "steps_per_epoch": None, "first_examples": None}
"""The schedule of a rehearsal."""


class UsersNetwork(Learner):
    def build(self, shape: Shape) -> Network:
        raise TypeError("a user's model is built for a data set, and not for a shape")

    def cost(self, shape: Shape) -> Cost:
        """Taken to be that of a feedforward network."""
        return feedforward.Architecture.cost(self, shape)

    def input_layer(self) -> InputLayer | str:
        return CustomSettings.input_layer(self)

    def refuse_shape(self, shape: Shape) -> None:
        """Only a rehearsal can tell."""
