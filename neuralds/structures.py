"""The learned structures. They check arguments and count; every answer is the model's."""

import operator
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classical.dsu.calls import Rings, UnionFindCalls
from classical.link_cut.calls import ForestCalls
from classical.machine.declaration import Signature
from classical.machine.stepped import DeclaredCalls
from classical.runtime.backend import Backend
from classical.runtime.heap_backend import HeapBackend
from classical.runtime.priorities import Priorities
from classical.runtime.structure import ElementSource, collect
from neuralds.checkpoint import Checkpoint, Model
from neuralds.device import check_device_name
from neuralds.stepwise.engines import CompiledBackend, NetworkBackend

ENGINES = ("auto", "network", "compiled")


def kind_of(checkpoint: Checkpoint) -> str | None:
    """Whether the model has a union-find's calls ("dsu"), a forest's ("lct"), or neither."""
    if checkpoint.declaration is None:
        return checkpoint.structure
    operations = checkpoint.declaration.operations

    def fits(signatures: Mapping[str, Signature], *needed: str) -> bool:
        agree = all(signatures.get(name, own) == own for name, own in operations.items())
        return agree and all(name in operations for name in needed)

    if "link" in operations:
        return "lct" if fits(ForestCalls._signatures, "cut") else None
    return "dsu" if fits(UnionFindCalls._signatures, "union", "find") else None


class _Learned:
    _checkpoint: Checkpoint
    _engine: str

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"make a learned structure with {type(self).__name__}.load()")

    @property
    def certified(self) -> bool:
        """Whether the checkpoint's certificate belongs to its weights."""
        return self._checkpoint.certified

    @property
    def model_name(self) -> str:
        """The shipped name or the path that was loaded."""
        return self._checkpoint.name

    @property
    def engine(self) -> str:
        """Either "network" or "compiled"."""
        return self._engine

    @classmethod
    def _open(
        cls, checkpoint: Checkpoint, priorities: Priorities | None, engine: str, device: str
    ) -> tuple[Self, Backend]:
        """An instance that has yet to be given its elements, and its backend."""
        check_device_name(device)
        if engine not in ENGINES:
            raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
        if engine == "auto":
            engine = "compiled" if checkpoint.certified else "network"
        if engine == "compiled" and not checkpoint.certified:
            raise ValueError(
                f"{checkpoint.name} is not certified, so it has no program to compile; "
                "use the network engine"
            )
        backend: Backend
        if checkpoint.declaration is None:
            from neuralds.paper.backend import PaperBackend

            assert priorities is not None
            backend = PaperBackend(checkpoint, priorities, device)
        elif engine == "compiled":
            backend = CompiledBackend(checkpoint, checkpoint.declaration, priorities)
        else:
            backend = NetworkBackend(checkpoint, checkpoint.declaration, priorities, device)
        backend.description = f"the model {checkpoint.name}"
        structure = cls.__new__(cls)
        structure._checkpoint, structure._engine = checkpoint, engine
        return structure, backend


def _require_kind(checkpoint: Checkpoint, kind: str, wanted: str) -> None:
    if kind_of(checkpoint) != kind:
        raise ValueError(f"{checkpoint.name} is a model of {checkpoint.structure}, not of {wanted}")


class NeuralDSU(_Learned, UnionFindCalls):
    """A learned union-find, with the calls of `classical.DSU`.

    >>> ds = NeuralDSU.load("dsu", "abc")
    >>> ds.union("a", "b"), ds.connected("a", "c"), ds.certified
    (True, False, True)
    """

    @classmethod
    def load(
        cls,
        model: Model = "dsu",
        elements: ElementSource = (),
        *,
        seed: int = 0,
        priorities: ArrayLike | None = None,
        engine: str = "auto",
        device: str = "auto",
    ) -> Self:
        """`model` is a shipped name, a checkpoint's path, or what `train` returned."""
        checkpoint, known = Checkpoint.load(model), collect(elements)
        _require_kind(checkpoint, "dsu", "a union-find")
        ranks = Priorities.checked(seed, priorities, len(known))
        structure, backend = cls._open(checkpoint, ranks, engine, device)
        UnionFindCalls.__init__(structure, known, backend)
        return structure

    @property
    def n_sets(self) -> int:
        # The paper's model may answer one thing and point another way; `sets` follows pointers.
        follows_pointers = self._checkpoint.family == "paper" and "find" in self._calls
        return len(self.sets()) if follows_pointers else super().n_sets

    def connected(self, u: Hashable, v: Hashable) -> bool:
        if "connected" in self._calls:
            return super().connected(u, v)
        return bool(self.connected_many([u], [v])[0])

    def connected_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[np.bool_]:
        if "connected" in self._calls:
            return super().connected_many(us, vs)
        roots = self._find_nodes(np.stack(self._pairs(us, vs), axis=1).ravel())
        same: NDArray[np.bool_] = roots[::2] == roots[1::2]
        return same

    def _current_rings(self) -> Rings:
        return super()._current_rings() if self.certified else Rings(self._all_roots())


class NeuralLinkCutTree(_Learned, ForestCalls):
    """A learned dynamic forest, with those calls of `classical.LinkCutTree` that it learned.

    >>> forest = NeuralLinkCutTree.load("lct", "abc")
    >>> forest.link("a", "b"); forest.evert("a")
    >>> forest.find("b"), forest.parent("b")
    ('a', 'a')
    """

    @classmethod
    def load(
        cls,
        model: Model = "lct",
        elements: ElementSource = (),
        *,
        seed: int = 0,
        engine: str = "auto",
        device: str = "auto",
    ) -> Self:
        """`seed` gives the priorities of the paper's model; the others have none."""
        checkpoint, known = Checkpoint.load(model), collect(elements)
        _require_kind(checkpoint, "lct", "a link/cut tree")
        ranks = Priorities(operator.index(seed)) if checkpoint.family == "paper" else None
        structure, backend = cls._open(checkpoint, ranks, engine, device)
        ForestCalls.__init__(structure, known, backend)
        return structure


class NeuralStructure(_Learned, DeclaredCalls):
    """Any stepwise model, with the calls of `classical.Stepped`."""

    @classmethod
    def load(
        cls,
        model: Model,
        elements: ElementSource = (),
        *,
        engine: str = "auto",
        device: str = "auto",
    ) -> Self:
        checkpoint, known = Checkpoint.load(model), collect(elements)
        if checkpoint.declaration is None:
            raise ValueError(f"{checkpoint.name} is a model of the paper's family: it has no steps")
        structure, backend = cls._open(checkpoint, None, engine, device)
        DeclaredCalls.__init__(structure, known, cast(HeapBackend, backend), checkpoint.declaration)
        return structure
