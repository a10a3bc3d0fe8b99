"""The classical link/cut tree."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from classical.kernels.link_cut import FLIP, LEFT, OPERATIONS, PARENT, RIGHT, SUMMARISE
from classical.kernels.loading import source_of
from classical.link_cut.calls import ForestCalls
from classical.machine.running import Policy
from classical.machine.window import Step
from classical.rules.link_cut import lct
from classical.runtime.backend import Changes
from classical.runtime.heap_backend import KernelBackend, heap_for
from classical.runtime.interrupts import uninterrupted
from classical.runtime.structure import ElementSource, collect
from classical.runtime.values import Number

_SUMMARY_FOR = {
    "depth": "KEEP_SIZE",
    "path_sum": "KEEP_SUM",
    "path_min": "KEEP_LOWEST",
    "path_max": "KEEP_HIGHEST",
}


class LinkCutTree(ForestCalls):
    """A forest of rooted trees: Sleator and Tarjan's splay version, with lazy reversal.

    `elements` is a count n, meaning 0..n-1, or an iterable of hashables other than None.

    >>> forest = LinkCutTree("abc")
    >>> forest.link("a", "b"); forest.link("b", "c"); forest.evert("a")
    >>> forest.find("c"), forest.parent("c"), forest.path("c", "a")
    ('a', 'b', ['c', 'b', 'a'])
    """

    _backend: "_ForestBackend"

    def __init__(self, elements: ElementSource = ()) -> None:
        super().__init__(collect(elements), _ForestBackend())

    def path(self, u: Hashable, v: Hashable) -> list[Any]:
        """The elements from u to v, ends included. O(their number) beside one `lca`."""
        lca = self._on_path("lca", u, v)
        return list(map(self._elements.element, self._backend.path(self._elements.node(u), lca)))


class _ForestBackend(KernelBackend):
    """Keeps each summary only from the first query that needs it, which then costs O(n)."""

    operations = OPERATIONS[:SUMMARISE]
    declaration = lct.declaration

    def __init__(self) -> None:
        self._kept: set[str] = set()
        super().__init__(heap_for(self.declaration, None))

    def source(self) -> str:
        flags = dict.fromkeys(sorted(self._kept), True)
        return source_of("link_cut", W=self.heap.width, **flags)

    def policy(self) -> Policy:
        return lct.decide

    def bind(self) -> None:
        super().bind()
        for name, summary in _SUMMARY_FOR.items():
            if summary not in self._kept:
                self.calls[name] = partial(self._keep_and_call, name)

    def arrays_replaced(self) -> None:
        with uninterrupted():
            key_type = self._kernel.key_type
            self.values.fit()
            self.bind()
            if self._kernel.key_type != key_type:
                self._summarise()

    def store_value(self, node: int, value: Number) -> None:
        if not self.heap.key_width:
            self._widen()
        if self.values.set(node, value):
            self.arrays_replaced()

    def record(
        self, name: str, first: int, second: int, steps: list[Step] | None
    ) -> tuple[int, Changes]:
        self._keep_for(name)
        return super().record(name, first, second, steps)

    def _keep_and_call(self, name: str, first: int, second: int) -> int:
        self._keep_for(name)
        return self.calls[name](first, second)

    def _keep_for(self, name: str) -> None:
        if name in _SUMMARY_FOR and _SUMMARY_FOR[name] not in self._kept:
            with uninterrupted():
                if not self.heap.key_width:
                    self._widen()
                if name == "path_sum":
                    self.values.keep_sums()
                self._kept.add(_SUMMARY_FOR[name])
                self.bind()
                self._summarise()

    def _widen(self) -> None:
        with uninterrupted():
            self.heap.widen(8, key_width=2)
            self.bind()

    def _summarise(self) -> None:
        if self._kept:
            self.heat_for(self.heap.n)
            self.run_code(SUMMARISE)

    def path(self, u: int, lca: int) -> list[int]:
        """After `lca(u, v)`, each side of the path is one splay subtree."""
        words, width = self.heap.words.data, self.heap.width
        towards_u = u if u != lca else 0
        while towards_u and words[width * towards_u + PARENT] != lca:
            towards_u = words[width * towards_u + PARENT]
        towards_v = words[width * lca + RIGHT]
        return [*self._in_order(towards_u, 1), lca, *self._in_order(towards_v, 0)]

    def _in_order(self, node: int, mirrored: int) -> list[int]:
        words, width = self.heap.words.data, self.heap.width
        nodes: list[int] = []
        waiting: list[tuple[int, int]] = []
        while node or waiting:
            while node:
                mirrored ^= words[width * node + FLIP]
                waiting.append((node, mirrored))
                node = words[width * node + LEFT + mirrored]
            node, mirrored = waiting.pop()
            nodes.append(node)
            node = words[width * node + RIGHT - mirrored]
        return nodes
