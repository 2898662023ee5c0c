"""Time a PyTorch model as a learner, and in a plain PyTorch loop that does the same work.

Both build the model, take the same batches, note each epoch's training and test loss and each
checkpoint's accuracy, and rate every example. Times are the processor's, on one thread.
"""

import argparse
import runpy
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from identity_effects.api import make_task
from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.randomness import stream
from identity_effects.core.trial import all_examples
from identity_effects.learners.common.kinds import make_learner
from identity_effects.learners.custom.users_code import hand_over
from identity_effects.locations import PROJECT
from identity_effects.training import schedule

_MOST = 1.1
_TASK: dict[str, Any] = {
    "kind": "templates",
    "positive": ["AA"],
    "negative": ["AB"],
    "train_symbols": 32,
}
_TASK |= {"validation_symbols": 16, "held_out": 16, "train_strings": 256, "strings": 64}
_ADAM = {"optimizer": "adam", "learning_rate": 0.005, "batch_size": 32, "epochs": 30}
_SGD = {"optimizer": "sgd", "learning_rate": 0.025, "batch_size": "full", "epochs": 300}


def feedforward(shape: tuple[int, int]) -> nn.Module:
    return nn.Sequential(
        nn.Flatten(), nn.Linear(shape[0] * shape[1], 64), nn.ReLU(), nn.Linear(64, 1)
    )


def plain_loop(build: Callable, learner: Any, dataset: Dataset) -> np.ndarray:
    """Returns the training losses."""

    def tensors(examples: Examples) -> tuple[torch.Tensor, torch.Tensor]:
        vectors = dataset.codebook[examples.items]
        return torch.tensor(vectors).float(), torch.tensor(examples.labels[:, None]).float()

    x, y = tensors(dataset.train)
    test_x, test_y = tensors(dataset.monitored)
    splits = [tensors(dataset.splits[name]) for name in ("train", "test", "validation")]
    torch.manual_seed(stream(0, "weights").integers(2**31))
    model = build(dataset.shape[:2])
    torch.manual_seed(stream(0, "dropout").integers(2**31))
    kind = torch.optim.SGD if learner.optimizer == "sgd" else partial(torch.optim.Adam, eps=1e-7)
    optimizer = kind(model.parameters(), learner.learning_rate, fused=True)
    orders, stops = schedule.orders(learner, len(x), 0, 0), schedule.checkpoints(learner.epochs)
    train_losses, test_losses, accuracies = [], [], []
    for epoch in range(1, learner.epochs + 1):
        model.train()
        batches, total = [(x, y)], 0.0
        if learner.batch_size != "full":
            batches = [
                (x[i], y[i]) for i in torch.from_numpy(next(orders)).split(learner.batch_size)
            ]
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = cross_entropy(model(inputs), labels)
            loss.backward()
            optimizer.step()
            total += loss.item() * len(inputs)
        train_losses.append(total / len(x))
        model.eval()
        with torch.no_grad():
            test_losses.append(cross_entropy(model(test_x), test_y).item())
            if epoch in stops:
                accuracies.append([((model(a) > 0) == b).float().mean().item() for a, b in splits])
    with torch.no_grad():
        model(tensors(all_examples(dataset))[0])
    return np.array(train_losses)


def as_learner(learner: Any, dataset: Dataset) -> np.ndarray:
    return learner.fit(dataset, 0, 0).trial(dataset).curves.train_loss


def seconds(run: Callable) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7, help="timed trials of each (default 7)")
    repeats = range(parser.parse_args().repeats)
    torch.set_num_threads(1)
    dataset = make_task(_TASK, {"kind": "gaussian", "dimension": 64}, trials=1).datasets[0]
    abstractor = runpy.run_path(str(PROJECT / "config/examples/abstractor.py"))["build"]
    cells = {
        "Abstractor, Adam": (abstractor, _ADAM),
        "feedforward, Adam": (feedforward, _ADAM),
        "feedforward, full-batch SGD": (feedforward, _SGD),
    }
    print("| Model | Learner (s) | Plain loop (s) | Ratio |\n|---|---|---|---|")
    ratios = []
    for name, (build, settings) in cells.items():
        learner = make_learner(hand_over(build, name), "templates", library="pytorch", **settings)
        runs = partial(as_learner, learner, dataset), partial(plain_loop, build, learner, dataset)
        ours, plain = (run() for run in runs)  # also to warm both up
        # Only at first, since PyTorch's Adam adds its ε elsewhere.
        np.testing.assert_allclose(ours[0], plain[0], rtol=1e-2, err_msg="they do other work")
        times = [[seconds(run) for run in runs] for _ in repeats]
        ratios.append(statistics.median(ours / plain for ours, plain in times))
        print(
            f"| {name} | {' | '.join(f'{t:.3f}' for t in np.median(times, 0))} | {ratios[-1]:.2f} |"
        )
    if max(ratios) > _MOST:
        sys.exit(f"The learner takes over {_MOST} times as long as the plain loop.")


if __name__ == "__main__":
    main()
