"""A methods paragraph, made from the settings that an experiment really used."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from identity_effects.analysis.criteria import Criteria
from identity_effects.core import registry
from identity_effects.core.objectives import PREDICTIONS, Objective, restore_objective
from identity_effects.core.prose import DOES_NOT_APPLY, Swept, Values, counted, listed, swept
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.reporting import markup
from identity_effects.reporting.taken import what_was_taken
from identity_effects.store.results import Results

Cells = Sequence[Mapping[str, Any]]
_OPTIMIZERS = {"sgd": "stochastic gradient descent", "adam": "Adam", "adamw": "AdamW"}
_OUTPUTS = dict.fromkeys(PREDICTIONS, "linear") | {"choice": "softmax", "every-symbol": "softmax"}
_SPLITS = {"train": "training", "validation": "validation", "test": "test"}


def methods(results: Results, criteria: Criteria, note: str) -> str:
    cells = results.cells
    sentences = [
        note,
        registry.task(cells[0]["task"]["kind"]).describe(swept(cell["task"] for cell in cells)),
        *_sizes(cells),
        *_encodings(cells),
        *_learners(cells),
        *_selection(cells),
        *_design(results),
        *_statistics(results, criteria),
        *_software(results),
    ]
    return markup.markdown(" ".join(f"{text.rstrip('.')}." for text in sentences if text)) + "\n"


def _sizes(cells: Cells) -> Iterator[str]:
    facts = [cell["data"] for cell in cells if "data" in cell]
    examples, symbols = (swept(fact[name] for fact in facts) for name in ("examples", "symbols"))
    sets = [
        f"{examples[split]:,} {name} examples"
        + (
            f" over {symbols[split]:,} {'' if split == 'train' else 'new '}symbols"
            * bool(symbols[split])
        )
        for split, name in _SPLITS.items()
        if examples[split]
    ]
    if examples["train"]:  # a prompted model gets neither that nor vectors
        dimensions = Values(dict.fromkeys(fact["dimension"] for fact in facts))
        yield f"There were {listed(sets)}, and each vector had {dimensions:,} dimensions"


def _encodings(cells: Cells) -> Iterator[str]:
    if encodings := [cell["encoding"] for cell in cells if cell["encoding"]]:
        texts = (registry.encoding(settings["kind"]).describe(settings) for settings in encodings)
        yield f"Symbols were encoded as {listed(texts, 'or as')}"
    for encoding, its_cells in registry.by_encoding(cells).items():
        yield from encoding.describe_jobs(its_cells)


def _learners(cells: Cells) -> Iterator[str]:
    stored = [tried["learner"] for cell in cells for tried in cell.get("candidates", [cell])]
    restored = list(map(restore_learner, stored))
    by_kind = {learner.kind: learner for learner in restored}
    learners = [learner.in_effect() for learner in restored]
    if output := _OUTPUTS.get(cells[0]["objective"]):
        learners = [values | {"output": output} for values in learners]
    kinds = list(dict.fromkeys(values["kind"] for values in learners))
    for kind in kinds:
        settings = swept(values for values in learners if values["kind"] == kind)
        subject = "The" if len(kinds) == 1 else "One" if kind == kinds[0] else "Another"
        yield f"{subject} learner was {by_kind[kind].describe(settings)}"
        if settings["optimizer"]:
            objectives = map(_objective(cells).trained_by, settings["loss"])
            loss = listed((objective.loss_name for objective in objectives), "or")
            yield f"It minimised the {loss}{_extras(settings)} {_optimisation(settings)}"


def _extras(learner: Swept) -> str:
    extras = []
    if penalties := learner["penalty"].without("none"):
        names = listed((penalty.replace("l", "ℓ") for penalty in penalties), "or")
        extras.append(f"an {names} penalty of strength {learner['penalty_strength']:g}")
    if weights := learner["class_weights"].without("none"):
        names = listed(
            (weight if weight == "balanced" else f"{weight:g} : 1" for weight in weights), "or"
        )
        extras.append(f"{names} class weights")
    optional = any(
        "none" in learner[name] and len(learner[name]) > 1 for name in ("penalty", "class_weights")
    )
    return f", with{' and without' * optional} {listed(extras)}," if extras else ""


def _optimisation(learner: Swept) -> str:
    details = [f"learning rate {learner['learning_rate']:g}"]
    for name, sign in {"beta_1": "β₁", "beta_2": "β₂", "epsilon": "ε"}.items():
        details += [f"{sign} = {learner[name]:g}"] * bool(len(learner[name]))
    if learner["weight_decay"]:
        details.append(f"weight decay {learner['weight_decay']:g}")
    sizes = learner["batch_size"].without("full")
    batches = ["on the whole training set at each step"] * ("full" in learner["batch_size"])
    batches += [f"in batches of {sizes:,}"] * bool(sizes)
    text = listed(batches, "or")
    if steps := learner["steps_per_epoch"]:
        text += f", of which an epoch drew {steps:,} with replacement{steps.proviso}"
    if first := learner["first_examples"]:
        added = f"{learner['added_examples']:,} an epoch{first.proviso}"
        text += f", while the training set grew from {first:,} examples by {added}"
    optimizers = listed((_OPTIMIZERS[name] for name in learner["optimizer"]), "or")
    epochs = f"{learner['epochs']:,} epoch{'s' * (learner['epochs'] != [1])}"
    return f"for {epochs} with {optimizers} ({'; '.join(details)}), {text}"


def _selection(cells: Cells) -> Iterator[str]:
    chosen = [_spoken(name) for tried in cells[0].get("candidates", ()) for name in tried["levels"]]
    if any(cell["learner"].get("early_stopping") for cell in cells):
        chosen.append("stopping epoch")
    if chosen:
        yield f"In each trial we chose the {listed(chosen)} with the lowest validation loss"


def _design(results: Results) -> Iterator[str]:
    trials = f"{counted(results.trials, 'trial')} from seed {results.seed}"
    if len(results.cells) == 1:
        yield f"We ran {trials}"
    else:
        varied = [
            _spoken(name)
            for name in results.swept
            if len(set(results.levels(name)) - {DOES_NOT_APPLY}) > 1
        ]
        yield (
            f"Varying the {listed(varied)} gave {len(results.cells):,} conditions. Each was run "
            f"for {trials}, with the same random draws in a given trial of every condition"
            + " of one run"
            * ("run" in varied)
        )
    if diverged := int(results.measures["diverged"].sum()):
        yield f"We left out {counted(diverged, 'trial')} that diverged"


def _statistics(results: Results, criteria: Criteria) -> Iterator[str]:
    yield f"The held-out gap is {_objective(results.cells).gap_name}"
    yield (
        "Conclusions rest on Student's intervals for the mean over trials, lengthened for skewness "
        f"and simultaneous at {100 * (1 - criteria.alpha):g}% within each family of comparisons "
        f"(Bonferroni), with equivalence margins of {criteria.rating_margin:g} for gaps and "
        f"{criteria.accuracy_margin:g} for accuracy"
    )
    yield (
        "An interval that is to show no effect also allows for a kind of trial too rare to have "
        "been met, at either bound of the measure"
    )


def _software(results: Results) -> Iterator[str]:
    learners = [restore_learner(cell["learner"]) for cell in results.cells]
    sentences = {learner.describe_software(results.versions) for learner in learners}
    yield from sorted(sentences, reverse=True)
    yield what_was_taken(results.from_record)
    if results.from_record.get("other_code"):
        yield "The record was trained or scored by other code than this run's"
    if results.adopted:
        yield (
            "Some training was done by an earlier version of the code, and was kept after a sample "
            "of it had repeated bit for bit"
        )


def _objective(cells: Cells) -> Objective:
    return restore_objective({"name": cells[0]["objective"], **cells[0]["objective_settings"]})


def _spoken(setting: str) -> str:
    names = {"kind": "learner", "train_symbols": "number of training symbols", "units": "width"}
    names |= {"train_size": "number of training examples", "epochs": "number of epochs"}
    return names.get(setting, setting.replace("_", " "))
