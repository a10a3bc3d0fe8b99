"""The paper's two tasks as tensors, recorded from the classical structures."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import Dataset

from classical import DSU, LinkCutTree, Trace
from classical.memory.keys import Priorities

OPERATIONS = {"dsu": "union", "lct": "toggle"}

Split = Literal["train", "validation", "test"]
_STREAMS = {"train": 0, "validation": 1, "test": 2}


class Sequences(NamedTuple):
    """B sequences of T operations on n nodes. A dataset's single item has no B."""

    priorities: Tensor  # [B, n] float32
    pairs: Tensor  # [B, T, 2] int64: u and v
    answers: Tensor  # [B, T] bool: u and v were apart (union), or were connected (toggle)
    pointers: Tensor  # [B, T, n] int64: each node's parent after the operation, itself for none
    masks: Tensor  # [B, T, n] bool: False where the operation may rewrite the pointer

    def select(self, rows: int | slice | Tensor) -> Sequences:
        return Sequences(*(field[rows] for field in self))

    def to(self, device: torch.device | str) -> Sequences:
        return Sequences(*(field.to(device) for field in self))


class TraceDataset(Dataset[Sequences]):
    """Traces of unions or of toggles, all of one shape. `sequences` holds the whole set.

    A forest has no priorities and the network cannot tell u from v, so a forest's trace only
    supplies pairs: they are given `priorities`, ordered and replayed. By default a trace that has
    no priorities gets seeded ones of its own.
    """

    def __init__(
        self, traces: Iterable[Trace], priorities: Iterable[NDArray[np.float64]] | None = None
    ) -> None:
        traces = list(traces)
        shapes = {(trace.structure, trace.n, len(trace)) for trace in traces}
        if len(shapes) != 1:
            raise ValueError(
                "a dataset needs traces of one structure, size and length, "
                f"not {sorted(shapes) or 'none'}"
            )
        own = map(priorities_of, traces, range(len(traces)))
        priorities = list(own if priorities is None else priorities)
        if len(priorities) != len(traces):
            raise ValueError(f"{len(traces)} traces came with {len(priorities)} sets of priorities")
        items = [_unpack(*both) for both in zip(traces, priorities, strict=True)]
        self.sequences = Sequences(*map(torch.stack, zip(*items, strict=True)))

    @classmethod
    def random(
        cls, structure: str, *, n: int, ops: int, count: int, seed: int = 0, split: Split = "train"
    ) -> TraceDataset:
        """Draw priorities and pairs uniformly. The splits are separate streams under every seed."""
        if n < 2 or ops < 1 or count < 1:
            raise ValueError(f"need n >= 2, ops >= 1 and count >= 1, not {n}, {ops} and {count}")
        if split not in _STREAMS:
            raise ValueError(f"unknown split {split!r}; choose one of {', '.join(_STREAMS)}")
        rng = np.random.default_rng([_STREAMS[split], n, ops, seed])
        priorities = rng.random((count, n))
        us = rng.integers(n, size=(count, ops))
        vs = (us + rng.integers(1, n, size=(count, ops))) % n
        return cls.replay(structure, priorities, np.stack([us, vs], axis=-1))

    @classmethod
    def replay(
        cls, structure: str, priorities: NDArray[np.float64], pairs: NDArray[np.int64]
    ) -> TraceDataset:
        """Run given sequences, priorities [B, n] and pairs [B, T, 2], on a classical structure."""
        check_structure(structure)
        traces = (_record(structure, *both) for both in zip(priorities, pairs, strict=True))
        return cls(traces, priorities)

    def __len__(self) -> int:
        return len(self.sequences.pairs)

    def __getitem__(self, index: int) -> Sequences:
        return self.sequences.select(index)


@lru_cache(maxsize=32)
def random_sequences(structure: str, n: int, count: int, split: Split, seed: int = 0) -> Sequences:
    """The paper's sequences, of 1.5 n operations. Cached, since many runs share them."""
    dataset = TraceDataset.random(
        structure, n=n, ops=3 * n // 2, count=count, seed=seed, split=split
    )
    return dataset.sequences


def check_structure(structure: str) -> None:
    if structure not in OPERATIONS:
        raise ValueError(f"the paper's model learns dsu or lct, not {structure!r}")


def check_priorities(priorities: NDArray[np.float64]) -> None:
    if len(outside := priorities[~((priorities >= 0) & (priorities <= 1))]):
        raise ValueError(f"the paper's model needs priorities in 0..1, not {outside[0]}")


def priorities_of(trace: Trace, seed: int) -> NDArray[np.float64]:
    return (trace.link_priorities or Priorities(seed)).first(trace.n)


def _record(structure: str, priorities: NDArray[np.float64], pairs: NDArray[np.int64]) -> Trace:
    if structure == "dsu":
        sets = DSU(len(priorities), priorities=priorities)
        with sets.trace() as trace:
            for u, v in pairs.tolist():
                sets.union(u, v)
    else:
        forest = LinkCutTree(len(priorities))
        with forest.trace() as trace:
            for u, v in pairs.tolist():
                forest.toggle(*((u, v) if priorities[u] >= priorities[v] else (v, u)))
    return trace


def _unpack(trace: Trace, priorities: NDArray[np.float64]) -> Sequences:
    check_structure(trace.structure)
    if np.shape(priorities) != (trace.n,):
        raise ValueError(f"priorities needs one number for each of a trace's {trace.n} nodes")
    check_priorities(priorities)
    if trace.link_priorities and not np.array_equal(priorities, priorities_of(trace, 0)):
        raise ValueError("priorities differ from those that a union-find's trace was made with")
    operations = list(trace)
    wanted, found = OPERATIONS[trace.structure], {operation.name for operation in operations}
    if found != {wanted}:
        raise ValueError(
            f"the paper's model learns from {wanted} alone, but a trace holds "
            f"{', '.join(sorted(found - {wanted})) or 'no operations'}"
        )
    if not trace.fresh:
        raise ValueError("the paper's model needs traces that begin on an untouched structure")
    pairs = np.array([operation.arguments for operation in operations])
    if wanted == "toggle" and (priorities[pairs[:, 0]] < priorities[pairs[:, 1]]).any():
        operations = list(_record("lct", priorities, pairs))

    parent = np.arange(trace.n)
    pointers = np.empty((len(operations), trace.n), np.int64)
    masks = np.ones(pointers.shape, np.bool_)
    for t, operation in enumerate(operations):
        before = parent.copy()
        for node, new_parent in operation.changes:
            parent[node] = new_parent
        pointers[t] = parent
        if wanted == "union":
            masks[t, _paths_to_roots(before, pairs[t])] = False
        else:
            masks[t] = parent == before
    return Sequences(
        torch.tensor(priorities, dtype=torch.float32),
        torch.tensor([operation.arguments for operation in operations]),
        torch.tensor([bool(operation.answer) for operation in operations]),
        torch.from_numpy(pointers),
        torch.from_numpy(masks),
    )


def _paths_to_roots(parent: NDArray[np.int64], starts: Iterable[int]) -> list[int]:
    nodes = []
    for node in starts:
        nodes.append(node)
        while parent[node] != node:
            node = int(parent[node])
            nodes.append(node)
    return nodes
