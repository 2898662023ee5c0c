"""A user's PyTorch module as a learner. Neither this nor its jobs import TensorFlow."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np

from identity_effects.core.dataset import Dataset
from identity_effects.core.extras import require_extra
from identity_effects.core.learner import Shape, Workload
from identity_effects.core.prose import Swept
from identity_effects.core.trial import Fitted
from identity_effects.errors import InputError
from identity_effects.learners.custom.networks import ONE_STEP, UsersNetwork
from identity_effects.learners.custom.options import describe_options, sample_of

_STEP_SECONDS = 2e-3  # of a small module's calls from Python


class Settings(UsersNetwork):
    libraries = "torch"
    packages = ("torch",)

    library: str = "pytorch"
    device: Literal["cpu", "gpu"] = "cpu"
    """With `gpu`, its jobs ask the scheduler for one, and fail where there is none."""

    def start(self, threads: int) -> None:
        require_extra("torch", Path(self.kind).name)
        import torch

        torch.set_num_threads(threads)

    def fit(self, dataset: Dataset, seed: int, trial: int) -> Fitted:
        untrained = self._untrained(dataset, seed, trial, on_gpu=self.device == "gpu")
        return untrained.fit(self, dataset, seed, trial)

    def restore(
        self, weights: Mapping[str, np.ndarray], dataset: Dataset, seed: int, trial: int
    ) -> Fitted:
        return self._untrained(dataset, seed, trial, on_gpu=False).load(weights)

    def _untrained(self, dataset: Dataset, seed: int, trial: int, on_gpu: bool) -> Any:
        require_extra("torch", Path(self.kind).name)
        from identity_effects.learners.custom.torch_fitting import FittedModule

        return FittedModule(self, dataset, seed, trial, on_gpu)

    def takes_any_length(self) -> bool:
        """Each model is tried for this, and for looking ahead, in `torch_model.py`."""
        return True

    @classmethod
    def recognises(cls, model: object) -> bool:
        torch = sys.modules.get("torch")
        return torch is not None and isinstance(model, torch.nn.Module)

    @classmethod
    def try_model(cls, model: Any, vectors: np.ndarray, labels: np.ndarray) -> None:
        model.float().train()(sys.modules["torch"].tensor(vectors).float())

    @classmethod
    def describe(cls, settings: Swept) -> str:
        return (
            f"the PyTorch model {settings['kind']}{describe_options(settings['options'])}, "
            "whose weights started from its own initialisers"
            + ", on a GPU"
            * ("gpu" in settings["device"])
        )

    @classmethod
    def describe_software(cls, versions: Mapping[str, str]) -> str:
        return (
            f"Models in PyTorch {versions['torch']} were trained in single precision, with "
            "Keras's update rules"
        )

    def gpus(self) -> int:
        return int(self.device == "gpu")

    def workload(self, shape: Shape, examples: int, symbols: int) -> Workload:
        work, cost = super().workload(shape, examples, symbols), self.cost(shape)
        arithmetic = 6 * cost.multiply_adds * work.batch_size / cost.operations_per_second
        return work._replace(step_seconds=_STEP_SECONDS + arithmetic)

    def rehearse(self, dataset: Dataset, seed: int = 0) -> None:
        """One step, on the CPU, since a cluster's submit host may have no GPU."""
        self.model_copy(update=ONE_STEP | {"device": "cpu"}).fit(sample_of(dataset), seed, trial=0)

    def torch_model(self, fitted: Any) -> Any:
        return fitted.copy_of_module()

    def keras_model(self, dataset: Dataset, weights: Mapping[str, np.ndarray]) -> Any:
        raise InputError("this is a PyTorch model. Use to_torch().")
