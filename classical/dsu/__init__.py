"""The classical union-find. Its calls are in calls.py, and its algorithm in kernel.py."""

from numpy.typing import ArrayLike

from classical.dsu.calls import UnionFindCalls
from classical.dsu.kernel import DSUKernel
from classical.ids.elements import ElementSource, collect
from classical.memory.keys import Priorities


class DSU(UnionFindCalls):
    """Disjoint sets with random link priorities and full path compression.

    Of two roots, the one of lower (priority, index) goes under the other. `elements` is a count n,
    meaning 0..n-1, or an iterable of hashables. None and NaN are refused, as missing ids.

    >>> ds = DSU("abc")
    >>> ds.union("a", "b"), ds.union("b", "a"), ds.connected("a", "c"), ds.n_sets
    (True, False, False, 2)
    """

    def __init__(
        self, elements: ElementSource = (), *, seed: int = 0, priorities: ArrayLike | None = None
    ) -> None:
        known = collect(elements)
        super().__init__(known, DSUKernel(Priorities.checked(seed, priorities, known.count)))
