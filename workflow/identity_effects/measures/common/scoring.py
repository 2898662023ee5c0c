"""From a trial's outputs to its scores."""

import math

from identity_effects.core import registry
from identity_effects.core.dataset import Dataset
from identity_effects.core.objectives import Completion
from identity_effects.core.trial import Scores, Trial, by_set, sets_of
from identity_effects.measures.common.answered import Answered, mean


def measure_names() -> list[str]:
    """Those that have a module, beside each split's accuracy and AUC."""
    return [kind.replace("-", "_") for kind in registry.kinds("measures")]


def as_recorded(trial: Trial) -> Scores:
    """A trial that exists as scores alone has NaN for any measure that was added since."""
    assert trial.scores
    lacking = [name for name in measure_names() if name not in trial.scores.measures]
    return Scores(trial.scores.ratings, trial.scores.measures | dict.fromkeys(lacking, math.nan))


def score(trial: Trial, dataset: Dataset) -> Scores:
    if trial.outputs is None:
        return as_recorded(trial)
    parts = zip(by_set(trial.outputs, sets_of(dataset)), sets_of(dataset), strict=True)
    answered = [Answered(outputs, examples, dataset) for outputs, examples in parts]
    splits = dict(zip(dataset.splits, answered, strict=False))
    probes = zip(dataset.probes, answered[len(splits) :], strict=True)
    choice, test = {}, splits["test"]
    if isinstance(objective := dataset.objective, Completion):
        choice["choice_accuracy"] = objective.choice_accuracy(test.outputs, test.examples, dataset)
    return Scores(
        {name: mean(probe.ratings) for name, probe in probes},
        {f"{name}_accuracy": split.accuracy for name, split in splits.items()}
        | choice
        | {f"{name}_auc": split.auc for name, split in splits.items()}
        | {f"{name}_gap": splits[name].gap for name in dataset.tests if name != "test"}
        | {name: registry.load("measures", name).measure(splits) for name in measure_names()},
    )
