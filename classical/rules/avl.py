"""Insertion into an AVL tree, for the study. `insert(root, x)` answers the new root.

A node's two bits say which of its subtrees is the taller, if either is.
"""

from random import Random
from typing import Any

from classical.machine.invariant import fits_forest
from classical.machine.rule import Rule
from classical.machine.state import Node, State

_OTHER = {"left": "right", "right": "left"}
_ROTATION = "x.left x.right x.parent.left x.parent.right x.parent.parent.left x.parent.parent.right"


def _workload(tree: Any, random: Random) -> None:
    """Keys come at random, or drift up or down."""
    root, drift = None, random.choice([0, 0, 0.3, -0.3])
    for x in tree:
        tree.set_key(x, random.random() + drift * x)
        root = tree.call("insert", root, x)


avl = Rule(
    "avl",
    slots="parent left right",
    bits="tall_left tall_right",
    registers="root new x",
    operations={"insert": (2, "node")},
    invariant=fits_forest(parent="parent", children="left right"),
    workload=_workload,
)


def _side_of(s: State, node: Node) -> str:
    s.require(node and node in (node.parent.left, node.parent.right))
    return "left" if node == node.parent.left else "right"


def _taller(s: State, node: Node) -> str | None:
    s.require(not (node.tall_left and node.tall_right))
    return "left" if node.tall_left else "right" if node.tall_right else None


def _lean(node: Node, side: str | None) -> None:
    node.tall_left, node.tall_right = side == "left", side == "right"


def _rotate(s: State) -> None:
    """Lift x over its parent."""
    x, p, g, side = s.x, s.x.parent, s.x.parent.parent, _side_of(s, s.x)
    inner = getattr(x, _OTHER[side])
    setattr(p, side, inner)
    setattr(x, _OTHER[side], p)
    inner.parent, p.parent, x.parent = p, x, g
    if g:
        setattr(g, _side_of(s, p), x)


@avl.phase("root")
def start(s: State) -> None:
    s.x = s.root
    s.goto("descend") if s.root else s.halt(s.new)


@avl.phase("x.left x.right", compares="x new")
def descend(s: State) -> None:
    s.require(s.x and s.new and s.new not in (s.x, s.x.left, s.x.right))
    side = "left" if s.new < s.x else "right"
    if child := getattr(s.x, side):
        s.x = child
    else:
        setattr(s.x, side, s.new)
        s.new.parent, s.x = s.x, s.new
        s.goto("retrace")


@avl.phase(
    "x.tall_left x.tall_right x.parent.left x.parent.right x.parent.tall_left x.parent.tall_right"
)
def retrace(s: State) -> None:
    """x's subtree has grown."""
    x, p = s.x, s.x.parent
    s.require(x)
    if not p:
        s.halt(x)
        return
    side, leans = _side_of(s, x), _taller(s, p)
    if leans is None:
        _lean(p, side)
        s.x = p
    elif leans != side:
        _lean(p, None)
        s.halt(s.root)
    elif _taller(s, x) == side:
        _lean(p, None)
        _lean(x, None)
        s.goto("rotate")
    else:
        s.require(_taller(s, x))
        s.goto("turn")


@avl.phase("x.left x.right x.tall_left")
def turn(s: State) -> None:
    """x leans inwards, so its taller child goes up two levels."""
    s.x = child = s.x.left if s.x.tall_left else s.x.right
    s.require(child)
    s.goto("rebalance")


@avl.phase(
    "x.tall_left x.tall_right x.parent.left x.parent.right x.parent.tall_left x.parent.tall_right "
    "x.parent.parent.tall_left x.parent.parent.tall_right"
)
def rebalance(s: State) -> None:
    x, p, g = s.x, s.x.parent, s.x.parent.parent
    inner, leans = _side_of(s, x), _taller(s, x)
    s.require(g and _taller(s, p) == inner and _taller(s, g) == _OTHER[inner])
    _lean(p, _OTHER[inner] if leans == inner else None)
    _lean(g, inner if leans == _OTHER[inner] else None)
    _lean(x, None)
    s.goto("rotate_first")


@avl.phase(_ROTATION)
def rotate_first(s: State) -> None:
    s.require(s.x.parent.parent)
    _rotate(s)
    s.goto("rotate")


@avl.phase(_ROTATION)
def rotate(s: State) -> None:
    _rotate(s)
    s.halt(s.root if s.x.parent.parent else s.x)
