"""A methods paragraph, made from the settings that an experiment really used."""

from collections.abc import Iterable, Mapping
from typing import Any

from identity_effects.files.results import Results
from identity_effects.reporting import markup

_TASKS = {
    "alphabet": "Networks learned to tell two-symbol words with equal symbols from those with "
    "unequal ones, and were tested on held-out symbols",
    "digits": "Networks learned to tell whether two exemplars belong to one class, and were "
    "tested on held-out classes",
    "vectors": "Networks learned a relation between two vectors, and were tested on held-out pairs",
    "templates": "Networks learned to classify strings by their pattern, and were tested on "
    "strings of held-out symbols",
}
_OPTIMIZERS = {"sgd": "stochastic gradient descent", "adam": "Adam"}


def methods(results: Results, criteria: Mapping[str, float], note: str) -> str:
    cells = results.cells
    learners = [cell["learner"] for cell in cells]
    kind = cells[0]["task"]["kind"]
    task = _settings([_task(cell) for cell in cells])
    diverged = int(results.measures["diverged"].sum())
    sentences = [
        note,
        f"{_TASKS.get(kind, f'The task was {kind}')}{f' ({task})' if task else ''}",
        cells[0]["encoding"] and f"Inputs were encoded as {_either(map(_encoding, cells))}",
        f"The learner was {_either(map(_architecture, _merged(learners)))}",
        f"Its weights started {_either(map(_initialisation, learners))}",
        f"It minimised the cross-entropy {_either(map(_optimisation, _merged(learners)))}",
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


def _merged(learners: list[dict[str, Any]]) -> list[dict[str, str]]:
    """One learner per kind, each setting holding all the values that it took."""
    kinds = dict.fromkeys(learner["kind"] for learner in learners)
    groups = [[learner for learner in learners if learner["kind"] == kind] for kind in kinds]
    return [{name: _either(own[name] for own in group) for name in group[0]} for group in groups]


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


def _architecture(learner: Mapping[str, str]) -> str:
    if ":" in learner["kind"]:
        return f"the Keras model {learner['kind']}"
    if learner["kind"] == "lstm":
        body = f"an LSTM with {learner['gates']} gates (forget-gate bias: {learner['forget_bias']})"
    else:
        body = f"a {learner['kind']} network with {learner['activation']} units"
    parts = [
        f"{body} of depth {learner['depth']} and width {learner['units']}",
        f"a {learner['output']} output",
        learner["dropout"] != "0.0" and f"dropout {learner['dropout']}",
        learner["fusion"] != "none" and f"DR units (fusion: {learner['fusion']})",
    ]
    return ", with ".join([str(parts[0]), " and ".join(part for part in parts[1:] if part)])


def _initialisation(learner: Mapping[str, Any]) -> str:
    if ":" in learner["kind"]:
        return "from the model's own initialisers"
    text = "uniform in ±1/√fan-in"
    if learner["init"] == "gaussian":
        text = f"Gaussian with SD {learner['init_std']}"
    if learner["input_init_std"] is not None:
        text += f" (input weights: SD {learner['input_init_std']})"
    return text + (" (recurrent weights: orthogonal)" if learner["kind"] == "lstm" else "")


def _optimisation(learner: Mapping[str, str]) -> str:
    optimizer = _either(_OPTIMIZERS[name] for name in _OPTIMIZERS if name in learner["optimizer"])
    details = [f"learning rate {learner['learning_rate']}", f"batch size {learner['batch_size']}"]
    if "adam" in learner["optimizer"]:
        details += [f"β₁ {learner['beta_1']}", f"β₂ {learner['beta_2']}", f"ε {learner['epsilon']}"]
    if learner["penalty"] != "none":
        details.append(f"penalty {learner['penalty']} of strength {learner['penalty_strength']}")
    return f"for {learner['epochs']} epochs with {optimizer} ({'; '.join(details)})"
