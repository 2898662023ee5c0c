"""A user's PyTorch module in one trial."""

from collections.abc import Mapping
from contextlib import ExitStack
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import torch

from identity_effects.core.dataset import Dataset
from identity_effects.core.randomness import stream
from identity_effects.errors import InputError
from identity_effects.learners.custom.torch_model import model_of
from identity_effects.training.history import Arrays, FittedWithCurves, History
from identity_effects.training.settings import TrainingSettings
from identity_effects.training.torch_loop import Network, train

_FEWEST_EXAMPLES = 101


class FittedModule(FittedWithCurves):
    """It has the trial's initial weights until `fit` or `load`."""

    def __init__(
        self, learner: TrainingSettings, dataset: Dataset, seed: int, trial: int, on_gpu: bool
    ) -> None:
        model = model_of(learner, dataset)
        if on_gpu and not torch.cuda.is_available():
            raise InputError(
                f"{model.code}: has `device: gpu`, and PyTorch finds none here; remove that, or "
                "run on a machine with an NVIDIA GPU and PyTorch's build for CUDA"
            )
        start, self._noise = (
            int(stream(seed, purpose, trial).integers(2**31)) for purpose in ("weights", "dropout")
        )
        self._network = Network(model.build(start), model.read, "cuda" if on_gpu else "cpu")
        self._code, self.curves = model.code, None
        if on_gpu:
            torch.cuda.manual_seed(self._noise)

    def fit(
        self, learner: TrainingSettings, dataset: Dataset, seed: int, trial: int
    ) -> "FittedModule":
        outputs_on = partial(self._network.outputs_on, dataset)
        history = History(learner, dataset, outputs_on, dataset.objective.held_out_losses)
        with self._code.running(self._noise):
            losses = train(self._network, learner, dataset, seed, trial, history)
        weights, self.curves = history.outcome(self._network.weights(), *losses)
        return self.load(weights)

    def load(self, weights: Mapping[str, np.ndarray]) -> "FittedModule":
        self.weights = {name: np.array(value) for name, value in weights.items()}
        with self._code.running():
            self._network.load(self.weights)
        return self

    def outputs(self, dataset: Dataset, items: np.ndarray) -> np.ndarray:
        with self._code.running(self._noise):
            return self._network.outputs_on(dataset, items)()

    def activations(self, dataset: Dataset, items: np.ndarray) -> Arrays:
        """Of each submodule that has the items first, by its name. Later calls get #2, #3."""
        found: Arrays = {}

        def record(name: str, _module: Any, _inputs: Any, result: Any) -> None:
            first = result[0] if isinstance(result, tuple) else result
            if isinstance(first, torch.Tensor) and first.shape[:1] == (len(rows),):
                calls = sum(label.partition("#")[0] == name for label in found)
                label = f"{name}#{calls + 1}" if calls else name
                found[label] = first.numpy(force=True)[: len(items)].copy()

        codebook, rows = self._network.inputs(dataset, items)
        # Filled up to a count that a layer is unlikely to have by chance, as of its positions.
        rows = torch.cat([rows, rows[:1].expand(max(_FEWEST_EXAMPLES - len(rows), 0), -1)])
        with self._code.running(self._noise), torch.no_grad(), ExitStack() as hooks:
            for name, part in self._network.module.eval().named_modules():
                if name:
                    hooks.enter_context(part.register_forward_hook(partial(record, name)))
            self._network(codebook, rows)
        return found

    def copy_of_module(self) -> torch.nn.Module:
        with self._code.running():
            return deepcopy(self._network.module).eval()
