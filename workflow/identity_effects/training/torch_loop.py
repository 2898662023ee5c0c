"""The epoch loop in PyTorch, with the TensorFlow loop's schedule, losses and update rules."""

import math
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

from identity_effects.core.dataset import Dataset
from identity_effects.core.objectives import PAD
from identity_effects.training import schedule
from identity_effects.training.history import Arrays, History
from identity_effects.training.settings import NO_GRADIENT, TrainingSettings

_RATED_AT_ONCE = 4096
# What `Objective.losses` calls, by TensorFlow's names.
_OPS = SimpleNamespace(
    nn=SimpleNamespace(softplus=functional.softplus, log_softmax=lambda x: x.log_softmax(-1)),
    sigmoid=torch.sigmoid,
    square=torch.square,
    reshape=torch.reshape,
    reduce_sum=torch.sum,
    reduce_mean=torch.mean,
    cast=Tensor.to,
    int32=torch.int32,
    one_hot=lambda x, size, dtype: (x[..., None] == torch.arange(size, device=x.device)).to(dtype),
)


class Network:
    """A module on its device, and how to read what it puts out as an objective's outputs."""

    def __init__(
        self, module: torch.nn.Module, read: Callable[[Tensor, bool], Tensor], device: str
    ) -> None:
        """`read` is also told whether the module is training."""
        self.module, self._read, self._device = module.to(device), read, device

    def __call__(self, codebook: Tensor, rows: Tensor) -> Tensor:
        return self._read(self.module(functional.embedding(rows, codebook)), self.module.training)

    def floats(self, values: np.ndarray) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self._device)

    def inputs(self, dataset: Dataset, items: np.ndarray) -> tuple[Tensor, Tensor]:
        """The vectors in use, with zeros for padding, and each item's row among them."""
        seen = dataset.objective.inputs(items)
        used, rows = np.unique(seen, return_inverse=True)
        codebook = np.where(used[:, None] == PAD, 0, dataset.codebook[used])
        return self.floats(codebook), torch.tensor(rows.reshape(seen.shape), device=self._device)

    def outputs_on(self, dataset: Dataset, items: np.ndarray) -> Callable[..., np.ndarray]:
        """With dropout off, and the weights that the module has at each call."""
        codebook, rows = self.inputs(dataset, items)
        parts = rows.split(_RATED_AT_ONCE)

        def outputs(*_: object) -> np.ndarray:
            self.module.eval()
            with torch.no_grad():
                return np.concatenate([self(codebook, part).numpy(force=True) for part in parts])

        return outputs

    def weights(self) -> Arrays:
        """On the CPU they are no copies, and change with the module."""
        return {name: value.numpy(force=True) for name, value in self.module.state_dict().items()}

    def load(self, weights: Arrays) -> None:
        self.module.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})


def train(
    network: Network,
    learner: TrainingSettings,
    dataset: Dataset,
    seed: int,
    trial: int,
    history: History,
) -> np.ndarray:
    """Returns (2, epochs) training and test losses. Dropout draws from PyTorch's generator."""
    objective, monitored = dataset.objective.trained_by(learner.loss), dataset.monitored
    codebook, rows = network.inputs(dataset, dataset.train.items)
    columns = [rows, network.floats(objective.targets(dataset.train, dataset))]
    if learner.class_weights != "none":
        columns.append(network.floats(dataset.train.weights(learner.class_weights)))
    trained = [weight for weight in network.module.parameters() if weight.requires_grad]
    matrices = [weight for weight in trained if weight.ndim > 1 and learner.penalty != "none"]
    size = torch.abs if learner.penalty == "l1" else torch.square
    update, test_outputs = _Update(learner, trained), network.outputs_on(dataset, monitored.items)
    stops = set(schedule.checkpoints(learner.epochs, learner.checkpoints))
    curves = np.full((2, learner.epochs), np.nan, np.float32)

    for epoch, batches in enumerate(_epochs(learner, columns, seed, trial)):
        network.module.train()
        total, shown = 0.0, 0
        for batch, targets, *weights in batches:
            losses = objective.losses(network(codebook, batch), targets, _OPS)
            loss = (losses * weights[0] if weights else losses).mean()
            for matrix in matrices:
                loss = loss + learner.penalty_strength * size(matrix).sum()
            update(loss)
            total, shown = total + loss.item() * len(batch), shown + len(batch)
        with np.errstate(over="ignore", invalid="ignore"):  # a trial may diverge
            curves[0, epoch] = total / shown
            if dataset.loss_probes:
                held_out = objective.held_out_losses(test_outputs(), monitored, dataset)
                curves[1, epoch] = held_out.mean()
            if epoch + 1 in stops:
                history.note(epoch + 1, network.weights())
    return curves


def _epochs(
    learner: TrainingSettings, columns: Sequence[Tensor], seed: int, trial: int
) -> Iterator[Iterator[Sequence[Tensor]]]:
    """For each epoch, its batches of these columns."""
    examples = len(columns[0])
    size = schedule.step_size(learner, examples)
    orders = schedule.orders(learner, examples, seed, trial)
    for _ in range(learner.epochs):
        if size is None:
            yield iter([columns])
        else:
            order = next(orders)
            places = torch.from_numpy(order[order != schedule.ABSENT])
            yield zip(*(column[places].split(size) for column in columns), strict=True)


class _Update:
    """One step by Keras's rules, as in `optimizers.py`."""

    def __init__(self, learner: TrainingSettings, weights: list[Tensor]) -> None:
        self._learner, self._weights, self._steps = learner, weights, 0
        with_moments = weights if learner.optimizer != "sgd" else []
        self._means = list(map(torch.zeros_like, with_moments))
        self._squares = list(map(torch.zeros_like, with_moments))
        self._counts = [weight.new_zeros(()) for weight in with_moments]

    def __call__(self, loss: Tensor) -> None:
        for weight in self._weights:
            weight.grad = None
        loss.backward()
        gradients = [torch.zeros_like(w) if w.grad is None else w.grad for w in self._weights]
        self._steps += 1
        if self._steps == 1 and loss.isfinite() and not all(g.isfinite().all() for g in gradients):
            raise FloatingPointError(NO_GRADIENT)
        with torch.no_grad():
            if self._learner.optimizer == "sgd":
                for weight, gradient in zip(self._weights, gradients, strict=True):
                    weight.sub_(gradient, alpha=self._learner.learning_rate)
            else:
                self._adam(gradients)

    def _adam(self, gradients: list[Tensor]) -> None:
        learner = self._learner
        adam(
            *(self._weights, gradients, self._means, self._squares, [], self._counts),
            lr=learner.learning_rate,
            beta1=learner.beta_1,
            beta2=learner.beta_2,
            # Keras adds ε before the bias correction, and PyTorch after.
            eps=learner.epsilon / math.sqrt(1 - learner.beta_2**self._steps),
            weight_decay=learner.weight_decay if learner.optimizer == "adamw" else 0,
            decoupled_weight_decay=True,
            amsgrad=False,
            maximize=False,
            fused=True,
        )
