"""The classical union-find."""

from numpy.typing import ArrayLike

from classical.dsu.calls import UnionFindCalls
from classical.kernels.dsu import OPERATIONS
from classical.kernels.loading import source_of
from classical.machine.running import Policy
from classical.rules.dsu import dsu
from classical.runtime.heap_backend import KernelBackend, heap_for
from classical.runtime.priorities import Priorities
from classical.runtime.structure import ElementSource, collect


class DSU(UnionFindCalls):
    """Disjoint sets with random link priorities and full path compression.

    Of two roots, the one of lower (priority, index) goes under the other. `elements` is a count
    n, meaning 0..n-1, or an iterable of hashables other than None.

    >>> ds = DSU("abc")
    >>> ds.union("a", "b"), ds.union("b", "a"), ds.connected("a", "c"), ds.n_sets
    (True, False, False, 2)
    """

    def __init__(
        self, elements: ElementSource = (), *, seed: int = 0, priorities: ArrayLike | None = None
    ) -> None:
        known = collect(elements)
        heap = heap_for(dsu.declaration, Priorities.checked(seed, priorities, len(known)))
        super().__init__(known, _DSUBackend(heap))


class _DSUBackend(KernelBackend):
    operations = OPERATIONS
    declaration = dsu.declaration

    def source(self) -> str:
        return source_of("dsu")

    def policy(self) -> Policy:
        return dsu.decide
