"""Link/cut trees: each preferred path is a splay tree, ordered from the root downwards.

A splay tree's root keeps the path's parent in PARENT. FLIP says that a subtree is still to be
mirrored. Nil's PARENT and FLIP are written freely and never read, which saves branches.
`summaries` is None until a query needs one.
"""

from typing import Any

from classical.kernels.kernel import Kernel, uncompiled
from classical.link_cut.summaries import Summaries
from classical.rules.link_cut import lct
from classical.runtime.column import Number
from classical.runtime.journal import Journal
from classical.runtime.native import Integers

OPERATIONS = (
    "find", "evert", "parent", "cut", "cut_edge", "link", "union", "toggle", "connected",
    "set_value", "depth", "lca", "path_sum", "path_min", "path_max",
)  # fmt: skip
FIND = 0
EVERT = 1
PARENT_OF = 2
CUT = 3
CUT_EDGE = 4
LINK = 5
UNION = 6
TOGGLE = 7
CONNECTED = 8
SET_VALUE = 9
DEPTH = 10
LCA = 11
PATH_SUM = 12
PATH_MIN = 13
PATH_MAX = 14

# A node's words, and how many there are
PARENT = 0
LEFT = 1
RIGHT = 2
FLIP = 3
W = 4


def _refresh(heap: Integers, summaries: Any, x: int) -> None:
    if summaries is not None:
        summaries.refresh(x, heap[W * x + LEFT], heap[W * x + RIGHT])


def _push(heap: Integers, x: int) -> None:
    if heap[W * x + FLIP]:
        left, right = heap[W * x + LEFT], heap[W * x + RIGHT]
        heap[W * x + LEFT], heap[W * x + RIGHT], heap[W * x + FLIP] = right, left, 0
        heap[W * left + FLIP] ^= 1
        heap[W * right + FLIP] ^= 1


def _rotate(heap: Integers, summaries: Any, x: int, p: int, side: int) -> None:
    """Lift x over p, whose child it is on `side`. The caller relinks x with what was above p.

    Pending flips are carried along, not pushed: that touches three nodes in place of seven.
    """
    flip = heap[W * x + FLIP]
    inner_cell = W * x + RIGHT - (side ^ flip)
    inner = heap[inner_cell]
    heap[inner_cell] = p
    heap[W * p + PARENT] = x
    heap[W * p + LEFT + side] = inner
    heap[W * inner + PARENT] = p
    heap[W * inner + FLIP] ^= flip
    heap[W * x + FLIP] = flip ^ heap[W * p + FLIP]
    heap[W * p + FLIP] = flip
    _refresh(heap, summaries, p)


def _splay(heap: Integers, summaries: Any, x: int) -> None:
    """Make x the root of its splay tree, with no flip pending."""
    p = heap[W * x + PARENT]
    side = heap[W * p + RIGHT] == x
    while heap[W * p + LEFT + side] == x:
        g = heap[W * p + PARENT]
        p_side = heap[W * g + RIGHT] == p
        if heap[W * g + LEFT + p_side] != p:
            _rotate(heap, summaries, x, p, side)
            p = g
            break
        above = heap[W * g + PARENT]
        if side ^ heap[W * p + FLIP] == p_side:
            _rotate(heap, summaries, p, g, p_side)
            _rotate(heap, summaries, x, p, side)
        else:
            _rotate(heap, summaries, x, p, side)
            _rotate(heap, summaries, x, g, p_side)
        p = above
        side = heap[W * p + RIGHT] == g
        if heap[W * p + LEFT + side] != g:
            break
        heap[W * p + LEFT + side] = x
    heap[W * x + PARENT] = p
    _push(heap, x)


def _expose(heap: Integers, summaries: Any, x: int) -> tuple[int, int]:
    """Make the path from x to its root preferred.

    Return the node where it met the root's old path, and the part of that path that it cut off.
    """
    below = cut_off = 0
    while x:
        _splay(heap, summaries, x)
        cut_off = heap[W * x + RIGHT]
        heap[W * x + RIGHT] = below
        _refresh(heap, summaries, x)
        below, x = x, heap[W * x + PARENT]
    return below, cut_off


def _access(heap: Integers, summaries: Any, x: int) -> None:
    _expose(heap, summaries, x)
    _splay(heap, summaries, x)


def _splay_outermost(heap: Integers, summaries: Any, x: int, side: int) -> int:
    _push(heap, x)
    while heap[W * x + side]:
        x = heap[W * x + side]
        _push(heap, x)
    _splay(heap, summaries, x)
    return x


def _cut_above(heap: Integers, x: int) -> int:
    """Cut the accessed node x from its parent, if it has one."""
    above = heap[W * x + LEFT]
    heap[W * above + PARENT] = heap[W * x + LEFT] = 0
    return 1 if above else 0


def _cut_child(heap: Integers, summaries: Any, x: int, child: int) -> int:
    """Cut `child` from the accessed node x, if it is one. It would head a path that hangs on x."""
    _splay(heap, summaries, child)
    if heap[W * child + PARENT] != x or heap[W * child + LEFT]:
        return 0
    heap[W * child + PARENT] = 0
    return 1


def _join(heap: Integers, summaries: Any, operation: int, u: int, v: int) -> int:
    """The operations that may hang the accessed node u under v."""
    if operation == LINK and heap[W * u + LEFT]:
        return u
    if operation == TOGGLE:
        heap[W * u + FLIP] ^= 1
    _access(heap, summaries, v)
    if u == v or heap[W * u + PARENT]:  # v has taken u's place at the top: one tree
        if operation == TOGGLE:
            return _cut_above(heap, v)
        return v if operation == LINK else 1 if operation == CONNECTED else 0
    if operation == UNION:
        heap[W * u + FLIP] ^= 1
    if operation != CONNECTED:
        heap[W * u + PARENT] = v
    return 1 if operation == UNION else 0


def _query_path(heap: Integers, summaries: Any, operation: int, u: int, v: int) -> int:
    """A node of the path from the accessed node u to v; nil if there is no path."""
    lca, towards_u = _expose(heap, summaries, v)
    if u != lca and not heap[W * u + PARENT]:
        return 0
    towards_v = heap[W * lca + RIGHT]
    if operation == PATH_MAX:
        lca = summaries.highest(lca, towards_u, towards_v)
    elif operation == PATH_MIN:
        lca = summaries.lowest(lca, towards_u, towards_v)
    elif operation == PATH_SUM:
        summaries.add_up(lca, towards_u, towards_v)
    return lca


def _summarise(heap: Integers, summaries: Any, rows: int) -> None:
    """Compute every summary afresh, children first, walking each splay tree by its pointers."""
    for root in range(1, rows):
        above = heap[W * root + PARENT]
        if heap[W * above + LEFT] == root or heap[W * above + RIGHT] == root:
            continue
        came_from, x = above, root
        while x != above:
            parent, left, right = heap[W * x + PARENT], heap[W * x + LEFT], heap[W * x + RIGHT]
            if came_from == parent and left:
                came_from, x = x, left
            elif came_from != right and right:
                came_from, x = x, right
            else:
                _refresh(heap, summaries, x)
                came_from, x = x, parent


def run(heap: Integers, summaries: Any, operation: int, u: int, v: int) -> int:
    if operation == SET_VALUE:  # as a root, u is in no summary, so its value may change
        _splay(heap, summaries, u)
        return 0
    _access(heap, summaries, u)
    if operation >= LCA:
        return _query_path(heap, summaries, operation, u, v)
    if LINK <= operation <= CONNECTED:
        return _join(heap, summaries, operation, u, v)
    if operation == FIND:
        return _splay_outermost(heap, summaries, u, LEFT)
    if operation == CUT:
        return _cut_above(heap, u)
    if operation == CUT_EDGE:
        if _cut_child(heap, summaries, u, v):
            return 1
        _access(heap, summaries, v)
        return _cut_child(heap, summaries, v, u)
    above = heap[W * u + LEFT]
    if operation == PARENT_OF:
        return _splay_outermost(heap, summaries, above, RIGHT) if above else 0
    if operation == EVERT:
        heap[W * u + FLIP] ^= 1
    depth: int = summaries.size(above) if operation == DEPTH else 0
    return depth


def _append_in_order(heap: Integers, x: int, mirrored: int, nodes: list[int]) -> None:
    """Append a splay subtree's nodes, without pushing any flip."""
    waiting: list[int] = []
    while x or waiting:
        while x:
            mirrored ^= heap[W * x + FLIP]
            waiting.append(2 * x + mirrored)
            x = heap[W * x + LEFT + mirrored]
        mirrored = waiting[-1] % 2
        x = waiting.pop() // 2
        nodes.append(x)
        x = heap[W * x + RIGHT - mirrored]


class LinkCutKernel(Kernel):
    """Keeps each summary only from the first query that needs it, which then costs O(n)."""

    def __init__(self) -> None:
        Kernel.__init__(self, OPERATIONS, lct.declaration, None)
        self._summaries: Any = None

    def run(self, code: int, first: int, second: int) -> int:
        return run(self.heap.words, self._summaries, code, first, second)

    def run_on(self, journal: Journal, code: int, first: int, second: int) -> int:
        answer: int = uncompiled("link_cut").run(journal, self._summaries, code, first, second)
        return answer

    def grow(self, rows: int) -> None:
        if self._summaries is not None:
            self._summaries.reserve(rows)
        Kernel.grow(self, rows)

    def prepare(self, code: int) -> None:
        if code != LCA:
            if self._summaries is None:
                self._summaries = Summaries(self.values)
            self.values.narrow_in_time()
            self._summaries.follow_values()
            if self._summaries.keep(self.operations[code], self.heap.rows):
                self.busy = True
                _summarise(self.heap.words, self._summaries, self.heap.rows)
                self.busy = False

    def set_value(self, node: int, value: Number) -> None:
        try:
            Kernel.set_value(self, node, value)
        finally:
            if self._summaries is not None:
                self._summaries.follow_values()

    def latest_sum(self) -> Any:
        return self._summaries.total

    def read_path(self, u: int, lca: int, nodes: list[int]) -> None:
        """Append the path to `nodes`. After `lca(u, v)`, each side of it is one splay subtree."""
        heap = self.heap.words
        towards_u = u if u != lca else 0
        while towards_u and heap[W * towards_u + PARENT] != lca:
            towards_u = heap[W * towards_u + PARENT]
        _append_in_order(heap, towards_u, 1, nodes)
        nodes.append(lca)
        _append_in_order(heap, heap[W * lca + RIGHT], 0, nodes)
