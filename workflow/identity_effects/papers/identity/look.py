"""The words that the paper's figures use."""

from identity_effects.reporting.plots.look import Look

LOOK = Look.model_validate(
    {"labels": {"cnn-1": "undertrained CNN", "cnn-12": "trained CNN", "cnn-97": "trained CNN"}}
)
