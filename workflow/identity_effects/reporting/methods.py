"""A methods paragraph, made from the settings that an experiment really used."""

from collections.abc import Iterable, Mapping
from typing import Any

from identity_effects.files.results import Results
from identity_effects.foundation import registry
from identity_effects.foundation.prose import Swept, swept
from identity_effects.learners.common.kinds import learner_module, restore_learner
from identity_effects.reporting import markup

_OPTIMIZERS = {"sgd": "stochastic gradient descent", "adam": "Adam", "adamw": "AdamW"}


def methods(results: Results, criteria: Mapping[str, float], note: str) -> str:
    cells = results.cells
    learners = _by_kind([restore_learner(cell["learner"]).in_effect() for cell in cells])
    aim = registry.load("tasks", cells[0]["task"]["kind"]).describe(swept(map(_task, cells)))
    task = _settings([_task(cell) for cell in cells])
    diverged = int(results.measures["diverged"].sum())
    sentences = [
        note,
        f"{aim}{f' ({task})' if task else ''}",
        cells[0]["encoding"] and f"Inputs were encoded as {_either(map(_encoding, cells))}",
        *(
            f"The learner {kind} was {learner_module(kind).describe(own)}. It minimised the "
            f"loss {_optimisation(own)}"
            for kind, own in learners.items()
        ),
        f"Each of the {len(cells)} cells was trained in {results.trials} trials from seed "
        f"{results.seed}, with the same random draws in a given trial of every cell",
        diverged and f"{diverged} trials diverged, and were left out of the means and tests",
        "The gap is the mean rating of the well-formed held-out probes minus that of the "
        "ill-formed ones",
        "Comparisons used two-sided Wilcoxon signed-rank tests paired on the trial, at the "
        f"level {criteria['alpha']} with Holm's correction within each family, and equivalence was "
        f"tested with margins of {criteria['rating_margin']} for ratings and "
        f"{criteria['accuracy_margin']} for accuracy",
        f"Training used TensorFlow {results.versions['tensorflow']} in single precision",
    ]
    return markup.markdown(" ".join(f"{sentence}." for sentence in sentences if sentence)) + "\n"


def _task(cell: Mapping[str, Any]) -> dict[str, Any]:
    """Only an encoding by the CNN heeds the settings about images."""
    about_images = {"images": cell["images"]}
    if not cell["encoder"]:
        about_images = dict.fromkeys(("images", "scenario", "encoder_sees_held_out"))
    return cell["task"] | about_images


def _either(options: Iterable[object]) -> str:
    *others, last = dict.fromkeys(map(str, options))
    return f"{', '.join(others)} or {last}" if others else last


def _settings(groups: list[Mapping[str, Any]]) -> str:
    def text(value: Any) -> str:
        return " ".join(value) if isinstance(value, list) else str(value)

    return "; ".join(
        f"{name.replace('_', ' ')}: {_either(text(group[name]) for group in groups)}"
        for name in groups[0]
        if name not in ("kind", "file") and any(group[name] is not None for group in groups)
    )


def _by_kind(learners: list[dict[str, Any]]) -> dict[str, Swept]:
    kinds = dict.fromkeys(own["kind"] for own in learners)
    return {kind: swept(own for own in learners if own["kind"] == kind) for kind in kinds}


def _encoding(cell: Mapping[str, Any]) -> str:
    encoding = cell["encoding"]
    if encoding["kind"] == "cnn":
        return (
            f"a CNN's softmax outputs after epoch {encoding['epoch']} of Adadelta "
            f"({_settings([cell['encoder']])})"
        )
    file = encoding.get("file")
    name = f"the vectors of {file['name']}" if file else f"{encoding['kind']} codes"
    details = _settings(
        [{key: None if value is False else value for key, value in encoding.items()}]
    )
    return f"{name} ({details})" if details else name


def _optimisation(learner: Swept) -> str:
    optimizer = _either(_OPTIMIZERS[name] for name in _OPTIMIZERS if name in learner["optimizer"])
    details = [f"learning rate {learner['learning_rate']}", f"batch size {learner['batch_size']}"]
    if learner["optimizer"].without("sgd"):
        details += [f"β₁ {learner['beta_1']}", f"β₂ {learner['beta_2']}", f"ε {learner['epsilon']}"]
    if learner["penalty"].without("none"):
        details.append(f"penalty {learner['penalty']} of strength {learner['penalty_strength']}")
    return f"for {learner['epochs']} epochs with {optimizer} ({'; '.join(details)})"
