"""The processor P of equation 2: the paper's own, and an adapter for any graph layer.

Both map features [B, n, k] and pointers [B, n] to features [B, n, k]. Two nodes are neighbours if
either points to the other, so a root is its own neighbour. No pointers means the complete graph.
"""

from typing import Any

import torch
from torch import Tensor, nn

TO_PARENT, TO_CHILD, LOOP = range(3)  # the types of edge


class MaxMessagePassing(nn.Module):
    """h_i = U(z_i, max over neighbours j of M(z_i, z_j)), with M = relu(A z_i + B z_j).

    relu never decreases, so the maximum moves inside it and falls on B z_j alone. No message is
    built for an edge, and even the complete graph costs O(n).
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.receiver = nn.Linear(width, width)  # A
        self.sender = nn.Linear(width, width, bias=False)  # B
        self.update = nn.Linear(2 * width, width)  # U

    def forward(self, z: Tensor, pointers: Tensor | None) -> Tensor:
        nodes = z.flatten(0, 1)  # [B n, k]
        sent = self.sender(nodes)
        if pointers is None:
            strongest = sent.view_as(z).amax(1).repeat_interleave(z.size(1), dim=0)
        else:
            strongest = _NeighbourMax.apply(sent, _batch_wide(pointers))  # type: ignore[no-untyped-call]
        messages = (self.receiver(nodes) + strongest).relu()
        updated: Tensor = self.update(torch.cat([nodes, messages], dim=1))
        return updated.view_as(z)


class EdgeIndexProcessor(nn.Module):
    """Runs `layer(x, edge_index)` on the whole batch as one graph, with each edge listed once.

    A layer whose `typed_edges` is true also gets each edge's type, and both directions always.
    """

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, z: Tensor, pointers: Tensor | None) -> Tensor:
        nodes = z.flatten(0, 1)
        index = torch.arange(len(nodes), device=z.device)
        typed = getattr(self.layer, "typed_edges", False)
        if pointers is None:
            sources = index.view(len(z), 1, -1).expand(-1, z.size(1), -1)  # [B, n, n]
            edges = torch.stack([sources, sources.mT]).flatten(1)
        else:
            parent = _batch_wide(pointers)
            upward = torch.stack([index, parent])
            downward = parent != index if typed else parent[parent] != index
            edges = torch.cat([upward, upward.flip(0)[:, downward]], dim=1)
        updated: Tensor
        if typed:
            late = torch.arange(edges.size(1), device=z.device) >= len(nodes)
            types = torch.where(edges[0] == edges[1], LOOP, late.long() * (pointers is not None))
            updated = self.layer(nodes, edges, types)
        else:
            updated = self.layer(nodes, edges)
        if updated.shape != nodes.shape:
            raise ValueError(
                f"a processor must map [N, {z.size(2)}] features to the same shape, "
                f"but {type(self.layer).__name__} gave {list(updated.shape)} for N = {len(nodes)}"
            )
        reshaped: Tensor = updated.reshape_as(z)
        return reshaped


def _batch_wide(pointers: Tensor) -> Tensor:
    """Renumber [B, n] pointers so that they index the B n nodes of the flattened batch."""
    batch, n = pointers.shape
    return (pointers + torch.arange(0, batch * n, n, device=pointers.device)[:, None]).flatten()


class _NeighbourMax(torch.autograd.Function):
    """Each node's maximum of `sent` over its parent and its children.

    The gradient is written out because scatter_reduce's own, which shares it among ties, is the
    slowest part of training. Here different nodes that tie exactly each get the whole of it.
    """

    @staticmethod
    def forward(ctx: Any, sent: Tensor, parent: Tensor) -> Tensor:
        from_parent = sent.index_select(0, parent)
        strongest = from_parent.scatter_reduce(0, parent[:, None].expand_as(sent), sent, "amax")
        ctx.save_for_backward(sent, parent, from_parent, strongest)
        return strongest

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        sent, parent, from_parent, strongest = ctx.saved_tensors
        as_parent = from_parent.clone().eq_(strongest).mul_(gradient)
        as_child = strongest.index_select(0, parent).eq_(sent)
        as_child.mul_(gradient.index_select(0, parent))
        # Where the parent points back, as a root does, the edge is already counted.
        one_way = parent.index_select(0, parent) != torch.arange(len(parent), device=parent.device)
        return as_child.mul_(one_way[:, None]).index_add_(0, parent, as_parent), None
