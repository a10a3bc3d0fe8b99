"""Link/cut trees: each preferred path is a splay tree, ordered from the root downwards.

A splay tree's root keeps the path's parent in PARENT. FLIP says that a subtree is still to be
mirrored. Nil's PARENT and FLIP are written freely and never read, which saves branches.
All arithmetic is left to the actions of `summaries`.
"""

from classical.core.actions import Actions
from classical.core.engine import Engine
from classical.core.tracing import uncompiled
from classical.link_cut.operations import OPERATIONS, action_numbers
from classical.link_cut.rule import lct
from classical.link_cut.summaries import Summaries
from classical.machine.running import Policy
from classical.memory.keys import Keys
from classical.memory.native import Integers
from classical.trace.journal import Journal


def _numbers(names: str) -> list[int]:
    return [OPERATIONS[name].number for name in names.split()]


FIND, EVERT, PARENT_OF, CUT, CUT_EDGE = _numbers("find evert parent cut cut_edge")
LINK, UNION, TOGGLE, CONNECTED = _numbers("link union toggle connected")
SET_VALUE, VALUE, DEPTH, PATH = _numbers("set_value value depth path")
HANG, UNHANG, VISIT = action_numbers("hang unhang visit")
# Every rotation asks for these two, so they are constants in C.
HAND_DOWN = 1
REFRESH = 4
assert action_numbers("hand_down refresh") == [HAND_DOWN, REFRESH]
# By operation, the action that makes its result, or 0
FINAL_ACTION = bytes([sum(action_numbers(x.action)) for x in OPERATIONS.values()])

# A node's words, and how many there are
PARENT = 0
LEFT = 1
RIGHT = 2
FLIP = 3
W = 4


def _act(summaries: Actions, action: int, a: int, b: int, c: int) -> None:
    if summaries.wanted >> action & 1:
        summaries.call(action, a, b, c)


def _refresh(heap: Integers, summaries: Actions, x: int) -> None:
    if summaries.wanted >> REFRESH & 1:
        summaries.call(REFRESH, x, heap[W * x + LEFT], heap[W * x + RIGHT])


def _hand_down(heap: Integers, summaries: Actions, x: int) -> None:
    if summaries.wanted >> HAND_DOWN & 1:
        summaries.call(HAND_DOWN, x, heap[W * x + LEFT], heap[W * x + RIGHT])


def _push(heap: Integers, x: int) -> None:
    if heap[W * x + FLIP]:
        left, right = heap[W * x + LEFT], heap[W * x + RIGHT]
        heap[W * x + LEFT], heap[W * x + RIGHT], heap[W * x + FLIP] = right, left, 0
        heap[W * left + FLIP] ^= 1
        heap[W * right + FLIP] ^= 1


def _rotate(heap: Integers, summaries: Actions, x: int, p: int, side: int) -> None:
    """Lift x over p, whose child it is on `side`. The caller relinks x with what was above p.

    Pending flips are carried along, not pushed: that touches three nodes in place of seven.
    """
    _act(summaries, HAND_DOWN, p, x, heap[W * p + RIGHT - side])  # p may not point at x yet
    _hand_down(heap, summaries, x)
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


def _splay(heap: Integers, summaries: Actions, x: int) -> None:
    """Make x the root of its splay tree, with nothing pending."""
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
    _hand_down(heap, summaries, x)


def _expose(heap: Integers, summaries: Actions, x: int) -> tuple[int, int]:
    """Make the path from x to its root preferred.

    Return the node where it met the root's old path, and the part of that path that it cut off.
    """
    below = cut_off = 0
    while x:
        _splay(heap, summaries, x)
        cut_off = heap[W * x + RIGHT]
        heap[W * x + RIGHT] = below
        _act(summaries, HANG, cut_off, x, 0)
        _act(summaries, UNHANG, below, x, 0)
        _refresh(heap, summaries, x)
        below, x = x, heap[W * x + PARENT]
    return below, cut_off


def _access(heap: Integers, summaries: Actions, x: int) -> None:
    _expose(heap, summaries, x)
    _splay(heap, summaries, x)


def _splay_outermost(heap: Integers, summaries: Actions, x: int, side: int) -> int:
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


def _cut_child(heap: Integers, summaries: Actions, x: int, child: int) -> int:
    """Cut `child` from the accessed node x, if it is one. It would head a path that hangs on x."""
    _splay(heap, summaries, child)
    if heap[W * child + PARENT] != x or heap[W * child + LEFT]:
        return 0
    heap[W * child + PARENT] = 0
    _refresh(heap, summaries, child)
    _act(summaries, UNHANG, child, x, 0)
    return 1


def _join(heap: Integers, summaries: Actions, operation: int, u: int, v: int) -> int:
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
        _refresh(heap, summaries, u)
        _act(summaries, HANG, u, v, 0)
    return 1 if operation == UNION else 0


def _query_path(heap: Integers, summaries: Actions, operation: int, u: int, v: int) -> int:
    """The top of the path from the accessed node u to v; nil if there is no path."""
    lca, towards_u = _expose(heap, summaries, v)
    if u != lca and not heap[W * u + PARENT]:
        return 0
    towards_v = heap[W * lca + RIGHT]
    if operation == PATH:
        _visit_in_order(heap, summaries, towards_u, 1)
        _act(summaries, VISIT, lca, 0, 0)
        _visit_in_order(heap, summaries, towards_v, 0)
    elif FINAL_ACTION[operation]:
        _act(summaries, FINAL_ACTION[operation], lca, towards_u, towards_v)
    return lca


def run(heap: Integers, summaries: Actions, operation: int, u: int, v: int) -> int:
    if operation in (SET_VALUE, VALUE):  # no summary holds a root's value, and nothing is pending
        _splay(heap, summaries, u)
        return 0
    _access(heap, summaries, u)
    if operation in (LINK, UNION, TOGGLE, CONNECTED):
        return _join(heap, summaries, operation, u, v)
    if operation == CUT_EDGE:
        if _cut_child(heap, summaries, u, v):
            return 1
        _access(heap, summaries, v)
        return _cut_child(heap, summaries, v, u)
    if v:
        return _query_path(heap, summaries, operation, u, v)
    if operation == FIND:
        return _splay_outermost(heap, summaries, u, LEFT)
    if operation == CUT:
        return _cut_above(heap, u)
    above = heap[W * u + LEFT]
    if operation == PARENT_OF:
        return _splay_outermost(heap, summaries, above, RIGHT) if above else 0
    if FINAL_ACTION[operation]:
        _refresh(heap, summaries, u)
        _act(summaries, FINAL_ACTION[operation], above if operation == DEPTH else u, 0, 0)
        return u
    if operation == EVERT:
        heap[W * u + FLIP] ^= 1
    return 0


def _visit_in_order(heap: Integers, summaries: Actions, x: int, mirrored: int) -> None:
    """Visit a splay subtree's nodes, without pushing any flip."""
    above = came_from = heap[W * x + PARENT]
    while x and x != above:
        if came_from == heap[W * x + PARENT]:
            mirrored ^= heap[W * x + FLIP]
            came_from = 0
            if first := heap[W * x + LEFT + mirrored]:
                came_from, x = x, first
                continue
        if came_from == heap[W * x + LEFT + mirrored]:
            _act(summaries, VISIT, x, 0, 0)
            if second := heap[W * x + RIGHT - mirrored]:
                came_from, x = x, second
                continue
        mirrored ^= heap[W * x + FLIP]
        came_from, x = x, heap[W * x + PARENT]


class LinkCutKernel(Engine):
    def __init__(self) -> None:
        Engine.__init__(self, tuple(OPERATIONS), lct.declaration, Keys())
        self.actions = Summaries(self.heap)

    def run(self, code: int, first: int, second: int) -> int:
        return run(self.heap.words, self.actions, code, first, second)

    def policy(self) -> Policy:
        return lct.decide

    def run_on(self, journal: Journal, code: int, first: int, second: int) -> int:
        answer: int = uncompiled(__name__).run(journal, self.actions, code, first, second)
        return answer
