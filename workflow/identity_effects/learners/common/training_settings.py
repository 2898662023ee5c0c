"""The settings that every learner has."""

from identity_effects.learners.settings import Learner

TrainingSettings = Learner
