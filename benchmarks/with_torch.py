"""Eager PyTorch with fused optimizers. `nn.LSTM` has no piecewise gates, so the cell is by hand."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from work import Arrays, Train, as_arrays, by_layer

from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset


def _gate(summed: Tensor) -> Tensor:
    return functional.hardsigmoid(1.2 * summed)  # clip(0.2 x + 0.5, 0, 1)


def _lstm(steps: list[Tensor], kernel: Tensor, recurrent: Tensor, bias: Tensor) -> list[Tensor]:
    i, _, g, o = torch.addmm(bias, steps[0], kernel).chunk(4, dim=1)  # from a zero state
    cell = _gate(i) * g.contiguous().tanh()
    first = _gate(o) * cell.tanh()
    i, f, g, o = torch.addmm(bias, steps[1], kernel).addmm_(first, recurrent).chunk(4, dim=1)
    return [first, _gate(o) * (_gate(f) * cell + _gate(i) * g.contiguous().tanh()).tanh()]


def _loss(layers: list[list[Tensor]], x: Tensor, y: Tensor, kind: str, dropout: float) -> Tensor:
    *hidden, (direction, offset) = layers
    if kind == "lstm":
        steps = list(x.unbind(1))
        for layer in hidden:
            used = _lstm(steps, *layer)[-1 if layer is hidden[-1] else 0 :]
            steps = [functional.dropout(step, dropout) for step in used]
        x = steps[-1]
    else:
        x = x.flatten(1)
        for kernel, bias in hidden:
            x = torch.addmm(bias, x, kernel).relu_()
    return functional.binary_cross_entropy_with_logits(x @ direction[:, 0] + offset, y)


def prepare(learner: Learner, dataset: Dataset, weights: Arrays) -> Train:
    torch.set_flush_denormal(True)  # as XLA does
    x, y, test_x, test_y = map(torch.from_numpy, as_arrays(dataset))
    start = by_layer(weights, learner.depth)

    def train(epochs: int) -> np.ndarray:
        layers = [[torch.tensor(array, requires_grad=True) for array in layer] for layer in start]
        flat = [weight for layer in layers for weight in layer]
        if learner.optimizer == "adam":
            optimizer = torch.optim.Adam(
                flat, learner.learning_rate, eps=learner.epsilon, fused=True
            )
        else:
            optimizer = torch.optim.SGD(flat, learner.learning_rate, fused=True)
        losses = np.empty(epochs)
        for epoch in range(epochs):
            optimizer.zero_grad()
            _loss(layers, x, y, learner.kind, learner.dropout).backward()
            optimizer.step()
            with torch.inference_mode():
                losses[epoch] = _loss(layers, test_x, test_y, learner.kind, 0).item()
        return losses

    return train
