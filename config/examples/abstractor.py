"""The Abstractor of Altabaa et al. (ICLR 2024, arXiv:2304.00195), as on their order task.

The items decide only how much each position attends to each other. What is mixed are learned
symbols, one for each position, so the readout sees relations and never the items themselves.

The leaderboard takes this file to read no other, so change a copy.
"""

import torch
from torch import nn

WIDTH, HEADS, READOUT, DROPOUT = 64, 4, 32, 0.1


class Abstractor(nn.Module):
    def __init__(self, positions, dimension, outputs):
        super().__init__()
        self.embedding = dense(dimension, WIDTH)
        self.queries, self.keys, self.values = (
            dense(WIDTH, WIDTH, bias=False, heads=HEADS) for _ in range(3)
        )
        self.symbols = nn.Parameter(torch.randn(positions, WIDTH))
        self.bias = nn.Parameter(torch.zeros(WIDTH))
        self.feedforward = nn.Sequential(
            dense(WIDTH, WIDTH), nn.ReLU(), dense(WIDTH, WIDTH), nn.Dropout(DROPOUT)
        )
        self.norm = nn.LayerNorm(WIDTH, eps=1e-3)
        self.readout = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.Flatten(),
            dense(positions * WIDTH, READOUT),
            nn.ReLU(),
            dense(READOUT, outputs),
        )

    def forward(self, items):
        """From (batch, positions, dimension) to (batch, outputs) logits."""
        embedded = self.embedding(items)
        relations = torch.sigmoid(by_head(self.queries(embedded)) @ by_head(self.keys(embedded)).mT)
        mixed = relations @ by_head(self.values(self.symbols))
        abstract = mixed.transpose(1, 2).flatten(2) + self.bias
        return self.readout(self.norm(abstract + self.feedforward(abstract)))


def by_head(vectors):
    """From (..., positions, WIDTH) to (..., HEADS, positions, WIDTH / HEADS)."""
    return vectors.unflatten(-1, (HEADS, -1)).transpose(-3, -2)


def dense(inputs, outputs, bias=True, heads=1):
    """It starts as in Keras, which the authors used, with each head as a layer by itself."""
    layer = nn.Linear(inputs, outputs, bias)
    for head in layer.weight.detach().chunk(heads):
        nn.init.xavier_uniform_(head)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer


def build(shape, outputs=1):
    """`shape` is (positions, dimension)."""
    return Abstractor(*shape, outputs)
