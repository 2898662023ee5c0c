"""A user's PyTorch module: built for each trial, and tried once for what would spoil a result."""

import sys
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Shape
from identity_effects.core.objectives import EveryVector, NextItem, Objective, YesOrNo
from identity_effects.errors import InputError
from identity_effects.learners.custom.users_code import UsersCode, code_of

_PROBED_EXAMPLES = 7
_SHAKES = np.tile([0.1, 1, 10, 100], 6)
_SAME = 1e-5  # outputs that differ by less do so by rounding
_ROUNDING_OF_A_SUM = 1e-3
_CLIP = 1e-7


class Model:
    def __init__(
        self,
        code: UsersCode,
        shape: Shape,
        objective: Objective,
        lengths_differ: bool,
        arguments: tuple,
        **named: int,
    ) -> None:
        self.code, self._shape, self._objective = code, shape, objective
        self._make = partial(code.function, *arguments, **named)
        self._gives_vectors = isinstance(objective, NextItem | EveryVector)
        vectors = np.random.default_rng(0).standard_normal((_PROBED_EXAMPLES, *shape[:2]))
        self._probe = torch.tensor(vectors, dtype=torch.float32)
        module = self.build(seed=0)
        self._refuse_escaped_randomness(module)
        with code.running(seed=0), torch.no_grad():
            self._shake(module, _SHAKES[0])  # a layer that starts at 0 would hide the others
            if objective.at_every_step:
                self._refuse_looking_ahead(module)
            if lengths_differ:
                self._refuse_reading_padding(module)
            # By whether it is training, since some squash only when they are not.
            self._squashes = {mode: self._squashing(module.train(mode)) for mode in (False, True)}
        if squash := self._squashes[False]:
            print(f"{code}: its outputs are read as those of a {squash}.", file=sys.stderr)

    def build(self, seed: int) -> nn.Module:
        with self.code.running(seed):
            module = self._make()
            if not isinstance(module, nn.Module):
                raise self._error(f"returned {type(module).__name__}; return a torch.nn.Module")
            with torch.no_grad():  # this call also gives lazy layers their weights
                self._check(module.to("cpu", torch.float32).eval()(self._probe.clone()))
        if not any(weight.requires_grad for weight in module.parameters()):
            raise self._error(
                "the model has no parameters to train; keep its layers as attributes, or in an "
                "nn.ModuleList, and not in a plain list"
            )
        return module

    def read(self, outputs: Tensor, training: bool) -> Tensor:
        """As the objective takes them: before any sigmoid or softmax, and a row per example."""
        if self._squashes[training] == "softmax":
            outputs = outputs.clamp(min=_CLIP).log()
        elif self._squashes[training] == "sigmoid":
            outputs = outputs.logit(_CLIP)
        if self._shape.outputs > 1 or self._objective.at_every_step:
            return outputs.flatten(1)
        return outputs[:, 1] - outputs[:, 0] if outputs.shape[1:] == (2,) else outputs.flatten()

    def _check(self, outputs: object) -> None:
        positions, _, size = self._shape
        allowed: list[tuple] = [(positions, size) if self._objective.at_every_step else (size,)]
        if isinstance(self._objective, YesOrNo):
            allowed += [(), (2,)]
        wanted = f"(batch, {', '.join(map(str, allowed[0]))})"
        mend = f"return one tensor of {'vectors' if self._gives_vectors else 'logits'}, {wanted}"
        if not isinstance(outputs, Tensor):
            raise self._error(f"the model gives {type(outputs).__name__}; {mend}")
        if outputs.shape not in [(_PROBED_EXAMPLES, *rest) for rest in allowed]:
            given = tuple(self._probe.shape)
            raise self._error(f"the model gives shape {tuple(outputs.shape)} for {given}; {mend}")

    def _refuse_escaped_randomness(self, module: nn.Module) -> None:
        same_seed, other_seed = self.build(seed=0), self.build(seed=1)
        if set(module.parameters()) & set(other_seed.parameters()) - _frozen(module):
            raise self._error(
                "every model shares its weights with the last, so a trial would go on from "
                "another's; make the layers inside the function"
            )
        outputs = []
        for copy in (module, same_seed):
            with self.code.running(seed=0), torch.no_grad():
                outputs.append(copy.train()(self._probe.clone()))
        if not torch.allclose(*outputs, rtol=0, atol=0, equal_nan=True):
            raise self._error(
                "draws random numbers that the trial's seed does not reach; use PyTorch's own "
                "functions, such as torch.randn, without a generator"
            )
        if all(map(torch.equal, module.parameters(), other_seed.parameters())):
            print(f"{self.code}: every trial starts from the same weights.", file=sys.stderr)
        module.eval()

    def _refuse_looking_ahead(self, module: nn.Module) -> None:
        changed = torch.cat([self._probe[:, :-1], -self._probe[:, -1:]], dim=1)
        before, after = module(self._probe.clone()), module(changed)
        if not torch.allclose(before[:, :-1], after[:, :-1], atol=_SAME):
            raise self._error(
                "a prediction depends on later inputs, which hold the answer; read in one "
                "direction only, with batch_first=True, or give the task `predict: last`"
            )

    def _refuse_reading_padding(self, module: nn.Module) -> None:
        plain = module(self._probe.clone())
        try:
            padded = module(nn.functional.pad(self._probe, (0, 0, 0, 2)))
            is_same = torch.allclose(plain, padded[tuple(map(slice, plain.shape))], atol=_SAME)
        except (RuntimeError, IndexError, ValueError):  # it is made for one length
            is_same = False
        if not is_same:
            raise self._error(
                "the sequences differ in length, and zero vectors after one must change no "
                "output; take any number of positions, and mask those where items.any(-1) is false"
            )

    def _squashing(self, module: nn.Module) -> str | None:
        """Logits take either sign when the weights are shaken, and probabilities stay in [0, 1]."""
        if self._gives_vectors:
            return None
        seen = torch.empty(0)
        for outputs in self._shaken_outputs(module):
            seen = torch.cat([seen, outputs[outputs.isfinite().all(-1)]])
            if (seen < 0).any() and (seen > 0).any():
                return None
        if not seen.any() or (seen > 1 + _SAME).any():
            return None
        if (seen >= 0).all():
            sums_to_1 = ((seen.sum(-1) - 1).abs() < _ROUNDING_OF_A_SUM).all()
            return "softmax" if seen.shape[1] > 1 and sums_to_1 else "sigmoid"
        if seen.shape[1] == 1:
            raise self._error(
                "the output is never above 0, so the answer could never be yes; return a logit, "
                "as from a last nn.Linear, and not the logarithm of a probability"
            )
        return None  # the logarithms of a softmax are logits too

    def _shaken_outputs(self, module: nn.Module) -> Iterator[Tensor]:
        """With a row for each distribution, or for each single probability."""
        for size in _SHAKES:
            for weight in set(module.parameters()) - _frozen(module):
                weight.zero_()
            self._shake(module, size)
            outputs = module(self._probe.clone())
            yield outputs.reshape(-1, outputs.shape[-1] if outputs.ndim > 1 else 1)

    def _shake(self, module: nn.Module, size: float) -> None:
        for weight in module.parameters():
            if weight.requires_grad:
                weight += size * torch.randn_like(weight)

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.code}: {problem}")


def _frozen(module: nn.Module) -> set[Tensor]:
    return {weight for weight in module.parameters() if not weight.requires_grad}


_cached = lru_cache(maxsize=16)(Model)


def model_of(learner: Any, dataset: Dataset) -> Model:
    code, shape = code_of(learner), Shape(*dataset.shape)
    arguments, named = code.arguments(shape, learner)
    return _cached(code, shape, dataset.objective, dataset.lengths_differ, arguments, **named)
