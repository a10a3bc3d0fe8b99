"""DeepWalk (Perozzi et al.): skip-gram on random walks, with a hierarchical softmax."""

import torch
from torch import Tensor
from torch.nn.functional import embedding, logsigmoid, normalize

from .datasets import Citations
from .logistic import logistic_regression
from .walks import random_walks


def deepwalk(
    graph: Citations,
    *,
    decay: float,
    with_words: bool = False,
    walks: int = 10,
    length: int = 40,
    window: int = 5,
    width: int = 64,
) -> Tensor:
    """Classify each node from its embedding, joined to its words if `with_words`."""
    paths = random_walks(graph.edge_index, graph.n, walks, length)
    x = normalize(_skip_gram(paths, graph.n, window, width))
    if with_words:
        x = torch.cat([normalize(graph.features.to_dense()), x], dim=1)
    classifier = logistic_regression(
        x[graph.train], graph.labels[graph.train], graph.classes, decay
    )
    return classifier(x).argmax(1)


def _skip_gram(
    walks: Tensor, n: int, window: int, width: int, rate: float = 0.03, batch_size: int = 32
) -> Tensor:
    """Return [n, width] vectors, after one pass of ascent on log P(node | a nearby node's vector).

    The softmax is a balanced tree in heap order: node y is leaf n + y, and each of the inner
    vertices 1..n-1 is a logistic classifier that chooses between its two children.
    """
    # Each leaf's way up the tree. Some leaves are a level higher, so their last turn is padding.
    child = torch.arange(n, 2 * n)[:, None] >> torch.arange((n - 1).bit_length())
    parent, turn, is_turn = child // 2, 2.0 * (child % 2) - 1, child > 1

    # The places around each place in a walk. Those past either end are padding too.
    length = walks.size(1)
    offsets = torch.tensor([k for k in range(-window, window + 1) if k])
    around = torch.arange(length)[:, None] + offsets
    nearby = around.clamp(0, length - 1)
    in_walk = (nearby == around)[..., None]

    vectors = ((torch.rand(n, width) - 0.5) / width).requires_grad_()
    classifiers = torch.zeros(n, width, requires_grad=True)
    # Every pair in a batch pulls on the root and few on a low vertex, so no one plain SGD rate
    # suits both. Adam scales each weight's step.
    optimiser = torch.optim.Adam([vectors, classifiers], rate)
    batches = walks.split(batch_size)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        # A whole window predicts its centre, so that one product covers all its pairs and turns.
        logits = embedding(batch[:, nearby], vectors) @ embedding(parent[batch], classifiers).mT
        log_p = logsigmoid(logits * turn[batch, None])  # [walk, place, offset, level]
        optimiser.zero_grad()
        (-log_p * (in_walk & is_turn[batch, None])).sum().backward()
        optimiser.step()
        schedule.step()
    return vectors.detach()
