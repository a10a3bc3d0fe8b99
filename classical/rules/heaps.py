"""Two meldable heaps, for the study. A heap is known by its root, which holds its least key."""

from random import Random
from typing import Any

from classical.machine.invariant import fits_forest
from classical.machine.rule import Rule
from classical.machine.state import State

_OPERATIONS = {"push": (2, "node"), "pop_min": (1, "node"), "meld": (2, "node")}


def _workload(heap: Any, random: Random) -> None:
    """Push and pop on two heaps, then meld and empty them."""
    roots = [None, None]
    for x in heap:
        heap.set_key(x, random.random())
        side = random.randrange(2)
        roots[side] = heap.call("push", roots[side], x)
        if random.random() < 0.25:
            roots[side] = heap.call("pop_min", roots[side])
    root = heap.call("meld", *roots)
    while root is not None:
        root = heap.call("pop_min", root)


skew_heap = Rule(
    "skew-heap",
    slots="left right",
    registers="a b tail root",
    operations=_OPERATIONS,
    invariant=fits_forest(children="left right"),
    workload=_workload,
)


@skew_heap.phase("task a.left a.right")
def start(s: State) -> None:
    if s.task == "pop_min":
        s.require(s.a)
        s.a, s.b = s.a.left, s.a.right
        s.a.left = s.a.right = None
    s.goto("order")


@skew_heap.phase(compares="a b")
def order(s: State) -> None:
    s.require(s.a != s.b or not s.a)
    if not s.a or (s.b and s.b < s.a):
        s.a, s.b = s.b, s.a
    s.goto("attach")


@skew_heap.phase("a.left a.right b tail")
def attach(s: State) -> None:
    """Hang a on the left of the result's tail, swap its children, and go on down its old right."""
    s.require(s.a != s.tail or not s.a)
    s.tail.left = s.a
    root = s.root if s.tail else s.a
    if s.b:
        s.require(s.a)
        s.a.right = s.a.left
        s.root, s.tail, s.a = root, s.a, s.a.right
        s.goto("order")
    else:
        s.halt(root)


# A pop links the root's children in pairs, and then gathers the pairs from the last to the first.
pairing_heap = Rule(
    "pairing-heap",
    slots="child sibling",
    registers="a b rest paired",
    operations=_OPERATIONS,
    tasks="pairing gathering",
    invariant=fits_forest(children="child sibling"),
    workload=_workload,
)


@pairing_heap.phase("task a.child")
def begin(s: State) -> None:
    s.require(str(s.task) in _OPERATIONS)
    if s.task == "pop_min":
        s.require(s.a)
        s.rest, s.a.child = s.a.child, None
        s.goto("take_two")
    else:
        s.goto("link")


@pairing_heap.phase("rest.sibling.sibling")
def take_two(s: State) -> None:
    s.a, s.b, s.rest = s.rest, s.rest.sibling, s.rest.sibling.sibling
    s.rest.sibling = s.rest.sibling.sibling = None
    s.task = "pairing" if s.rest else "gathering"
    s.goto("link")


@pairing_heap.phase("task a.child b.child", compares="a b")
def link(s: State) -> None:
    s.require(s.task != "pop_min" and (s.a != s.b or not s.a))
    s.require(not (s.a and s.b) or (s.a != s.b.child and s.b != s.a.child))
    winner = s.a or s.b
    if s.a and s.b:
        winner, loser = sorted([s.a, s.b])
        winner.child, loser.sibling = loser, winner.child
    if s.task in ("push", "meld"):
        s.halt(winner)
    else:
        s.a = winner
        s.goto("set_aside" if s.task == "pairing" else "gather")


@pairing_heap.phase("a")
def set_aside(s: State) -> None:
    s.require(s.a)
    s.a.sibling, s.paired = s.paired, s.a
    s.goto("take_two")


@pairing_heap.phase("paired.sibling")
def gather(s: State) -> None:
    if s.paired:
        s.b, s.paired, s.paired.sibling = s.paired, s.paired.sibling, None
        s.goto("link")
    else:
        s.halt(s.a)
