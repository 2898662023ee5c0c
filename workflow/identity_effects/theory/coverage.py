"""Which theorem covers a learner on a data set, or which assumption fails. Needs no TensorFlow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from identity_effects.core.dataset import Dataset, join
from identity_effects.core.learner import InputLayer, Learner
from identity_effects.core.objectives import YesOrNo
from identity_effects.theory.swaps import KINDS, Kind
from identity_effects.theory.symbols import (
    Pair,
    has_exemplars,
    keeps_training_set,
    novel_symbols,
    swap_of,
)
from identity_effects.training.settings import TrainingSettings

Conclusion = Literal["no gap", "symmetry only", "none"]
NO_SYMBOLS = "the task takes no encoding, and names no symbols to swap"
_SEVERAL_NETWORKS = "the choice is among different networks, which share their random numbers"
_EXEMPLARS = "a symbol has many exemplars, so there are no two vectors to swap"


@dataclass(frozen=True)
class Prediction:
    conclusion: Conclusion
    """Over the random initial weights: `no gap` on average; or only that swapping the symbols at
    all positions at once changes nothing, as from YY to ZZ; or `none`."""
    reason: str
    """The theorems that apply, or the assumption that fails."""
    swap: Kind | None = None
    """The class of τ's matrix; None where there is nothing to swap."""
    keeps_data: bool | None = None
    """Whether τ(D) = D."""

    @property
    def summary(self) -> str:
        lead = {
            "no gap": "no gap expected",
            "symmetry only": "a gap is possible",
            "none": "no theorem applies",
        }
        return f"{lead[self.conclusion]}: {self.reason}"


@dataclass(frozen=True)
class Symmetry:
    """What a data set contributes to a prediction, whatever the learner."""

    swap: Kind
    kept_at_each_position: bool
    kept_at_all_positions: bool
    with_validation: "Symmetry | None" = None
    """The same, where validation examples bear on the result as training ones do."""


def predict(learner: Learner, dataset: Dataset | None, pair: Pair | None = None) -> Prediction:
    """For the novel symbols that the probes use, or for `pair`.

    None stands for a data set of encoded images that has yet to be made.
    """
    return conclude([learner], examine(dataset, pair))


def examine(dataset: Dataset | None, pair: Pair | None = None) -> Symmetry | str:
    """The symmetry, or why there is nothing to swap."""
    if dataset is None:
        return _EXEMPLARS
    if not isinstance(dataset.objective, YesOrNo):
        return "the theorems are about one rating per string, and this task asks for more"
    if not len(dataset.symbols):
        return NO_SYMBOLS
    if dataset.lengths_differ:
        return "the theorems are about strings of one length"
    symbols = list(pair or novel_symbols(dataset))
    if len(symbols) < 2:
        return "the probes use fewer than two novel symbols"
    if any(has_exemplars(dataset, symbol) for symbol in symbols):
        return _EXEMPLARS
    if not pair and not set(dataset.symbols[dataset.tests["test"].items].flat) <= set(symbols):
        return "test strings hold trained symbols, which no swap of novel ones ties together"
    pairs = [(symbols[0], other) for other in symbols[1:]]
    symmetry = _symmetry(dataset, pairs)
    if dataset.validation is None:
        return symmetry
    seen = replace(dataset, train=join([dataset.train, dataset.validation]))
    return replace(symmetry, with_validation=_symmetry(seen, pairs))


def _symmetry(dataset: Dataset, pairs: list[Pair]) -> Symmetry:
    positions = range(dataset.train.items.shape[1])
    return Symmetry(
        _most_general_swap(dataset, pairs),
        all(keeps_training_set(dataset, pair, [place]) for pair in pairs for place in positions),
        all(keeps_training_set(dataset, pair, positions) for pair in pairs),
    )


def conclude(candidates: Sequence[Learner], symmetry: Symmetry | str) -> Prediction:
    """For the candidate with the lowest validation loss.

    If τ keeps the validation examples too, coupled runs have the same loss on them, and choose
    alike. That takes one change of the initial weights for all candidates, and so one network.
    """
    if isinstance(symmetry, str):
        return Prediction("none", symmetry)
    if len(candidates) > 1 or candidates[0].stops_early():
        symmetry = symmetry.with_validation or symmetry
    predictions = [_conclude_for(learner, symmetry) for learner in candidates]
    if uncovered := [found for found in predictions if found.conclusion == "none"]:
        return uncovered[0]
    if any(_network(learner) != _network(candidates[0]) for learner in candidates):
        return replace(predictions[0], conclusion="none", reason=_SEVERAL_NETWORKS)
    return predictions[0]


def _network(learner: Learner) -> dict[str, object]:
    return learner.model_dump(exclude=TrainingSettings.model_fields.keys() - {"kind"})


def _conclude_for(learner: Learner, symmetry: Symmetry) -> Prediction:
    layer = learner.input_layer()
    at_once = isinstance(layer, InputLayer) and layer.per_position
    keeps = symmetry.kept_at_all_positions if at_once else symmetry.kept_at_each_position
    if isinstance(layer, str):
        return Prediction("none", layer, symmetry.swap, keeps)
    assert isinstance(learner, TrainingSettings)
    if failure := _failed_assumption(learner, layer, symmetry.swap, keeps):
        return Prediction("none", failure, symmetry.swap, keeps)
    return Prediction(*_theorem(learner, layer), symmetry.swap, keeps)


def _most_general_swap(dataset: Dataset, pairs: list[Pair]) -> Kind:
    """Past orthogonal no theorem on training is left, so the costly search ends there."""
    kind = KINDS[0]
    for pair in pairs:
        kind = max(kind, swap_of(dataset, pair).kind, key=KINDS.index)
        if kind in ("invertible", "none"):
            break
    return kind


def _failed_assumption(
    learner: TrainingSettings, layer: InputLayer, kind: Kind, keeps_data: bool
) -> str | None:
    if not keeps_data:
        return "τ changes the training set, which Theorem 1 forbids"
    if kind == "none":
        return "no linear map swaps the novel symbols and keeps the training ones"
    if kind == "invertible":
        return "τ is not orthogonal, and Theorem 2 needs a unique minimiser"
    coordinatewise = {
        "Adam": learner.optimizer != "sgd",
        "the ℓ1 penalty": learner.penalty == "l1" and learner.penalty_strength > 0,
        "uniform initialisation": layer.gaussian_std is None,
    }
    if kind == "orthogonal" and (names := [name for name, used in coordinatewise.items() if used]):
        verb = "needs" if len(names) == 1 else "need"
        return f"τ is orthogonal, but {' and '.join(names)} {verb} a signed permutation"
    return None


def _theorem(learner: TrainingSettings, layer: InputLayer) -> tuple[Conclusion, str]:
    if not layer.per_position:
        number = 4 if learner.optimizer == "sgd" else 6
        return "no gap", f"Theorems 1 and {number}" + (", with ℓ1" * (learner.penalty == "l1"))
    if layer.gaussian_std == 0:
        # Then C·T = C throughout training, so the network cannot tell the symbols apart at all.
        return "no gap", "Theorem 5, which holds for input weights that start at 0"
    return "symmetry only", "Theorem 5 holds only for a swap at all positions (YY like ZZ)"
