"""The link/cut tree with every call: the steps of rule.py, and actions for the arithmetic.

The rule says where and when each action runs, and the same steps serve every kind of summary.
`stale` is the node that a rotation has lowered. `path` walks with `target` as its cursor, and its
task says whether the cursor's subtree is mirrored.
"""

from classical.link_cut import rule as plain
from classical.link_cut.summaries import Summaries
from classical.machine.rule import Rule
from classical.machine.state import Node, State
from classical.machine.workloads import mixed_calls

_LIFTS = ("set_value", "value")  # which only splay
_NODE_ACTIONS = {
    "depth": "count",
    "size": "count_all",
    "subtree_size": "count_below",
    "subtree_sum": "add_up_below",
}
_PATH_ACTIONS = {
    "path_add": "add_along",
    "path_sum": "add_up",
    "path_max": "find_highest",
    "path_min": "find_lowest",
    "path_fold": "mark",
}
_ON_PATHS = ("lca", "path", *_PATH_ACTIONS)
_NUMBERS = (*_NODE_ACTIONS, "path_sum", "path_max", "path_min")
_WALKS = ("forwards", "backwards")

lct_full = Rule(
    "lct-full",
    slots="parent left right",
    bits="flip",
    registers="u v x z target below stale",
    operations={
        **plain.lct.declaration.operations,
        **{
            name: (1 + (name in _ON_PATHS), "number" if name in _NUMBERS else "node")
            for name in (*_LIFTS, "access", *_NODE_ACTIONS, *_ON_PATHS)
        },
    },
    tasks=" ".join([plain.TASKS, *(f"{name}_second" for name in _ON_PATHS), *_WALKS]),
    invariant=plain.lct.invariant,
    workload=mixed_calls,
    actions=Summaries,
)


def _as_plain(s: State, phase: str) -> None:
    plain.lct.functions[phase](s)


def _ends_on_path(s: State) -> bool:
    return s.task.endswith("_second") and s.task.removesuffix("_second") in _ON_PATHS


def _rotate(s: State) -> None:
    z, p = s.z, s.z.parent
    s.act("hand_down_first", p, p.left, p.right)
    s.act("hand_down", z, z.left, z.right)
    plain.rotate_z(s)
    s.stale = p


def _refresh(s: State, x: Node) -> None:
    s.require(x)
    s.act("refresh", x, x.left, x.right)


@lct_full.phase("task")
def start(s: State) -> None:
    s.require(str(s.task) in lct_full.declaration.operations)
    if s.task in _LIFTS:
        s.x = s.u
        s.goto("splay")
    else:
        plain.access(s, s.u)


lct_full.phase(plain.SPLAY)(plain.lct.functions["splay"])


@lct_full.phase(plain.ROTATION)
def rotate_first(s: State) -> None:
    _rotate(s)
    s.z = s.x
    s.goto("refresh_for_rotate")


@lct_full.phase("stale.left stale.right")
def refresh_for_rotate(s: State) -> None:
    _refresh(s, s.stale)
    s.goto("rotate")


@lct_full.phase(plain.ROTATION)
def rotate(s: State) -> None:
    _rotate(s)
    s.goto("refresh_for_splay")


@lct_full.phase("stale.left stale.right")
def refresh_for_splay(s: State) -> None:
    _refresh(s, s.stale)
    s.goto("splay")


@lct_full.phase("x.flip x.left x.right target")
def push(s: State) -> None:
    s.act("hand_down", s.x, s.x.left, s.x.right)
    if not s.target:  # otherwise the splice refreshes it
        _refresh(s, s.x)
    _as_plain(s, "push")


@lct_full.phase("task x.parent x.left x.right")
def splice(s: State) -> None:
    x = s.x
    s.require(x and s.task not in _WALKS)
    s.act("hang", x.right, x)
    s.act("unhang", s.below, x)
    s.act("refresh", x, x.left, s.below)
    if x.parent or not _ends_on_path(s):
        _as_plain(s, "splice")
    else:  # x is the lowest common ancestor, z the way down to u, and `below` the way to v
        x.right, s.z = s.below, x.right
        s.goto("join")


@lct_full.phase("task x.left")
def resume(s: State) -> None:
    s.require(s.x and s.task not in _WALKS and not _ends_on_path(s))
    if s.task in (*_LIFTS, "access"):
        s.halt(None)
    elif action := _NODE_ACTIONS.get(str(s.task)):
        s.act(action, s.x.left if s.task == "depth" else s.x)
        s.halt(s.x)
    else:
        _as_plain(s, "resume")


@lct_full.phase("task u.parent x")
def join(s: State) -> None:
    together = s.u == s.x or bool(s.u.parent)
    if not _ends_on_path(s):
        if not together and s.task != "connected_second":
            s.act("hang", s.u, s.x)
        _as_plain(s, "join")
        return
    s.require(s.u and s.x)
    if together and s.task == "path_second":
        s.target = s.z
        s.goto("set_out")
        return
    if together and (action := _PATH_ACTIONS.get(s.task.removesuffix("_second"))):
        s.act(action, s.x, s.z, s.below)
    s.halt(s.x if together else None)


@lct_full.phase("task x.parent x.left u")
def sever(s: State) -> None:
    if s.x.parent == s.u and not s.x.left:
        s.act("unhang", s.x, s.u)
    _as_plain(s, "sever")


lct_full.phase("x.flip x.left x.right")(plain.lct.functions["leftmost"])
lct_full.phase("x.flip x.left x.right")(plain.lct.functions["rightmost"])


def _children(node: Node, mirrored: bool) -> tuple[Node, Node]:
    return (node.right, node.left) if mirrored else (node.left, node.right)


def _mirrored(s: State) -> bool:
    s.require(s.target and s.task in _WALKS)
    return bool(s.task == "backwards")


@lct_full.phase("target")
def set_out(s: State) -> None:
    """The way down to u is walked backwards, and then come x and the way down to v."""
    if s.target:
        s.task = "backwards"
        s.goto("enter")
    else:
        s.target, s.task = s.x, "forwards"
        s.goto("visit")


@lct_full.phase("task target.flip target.left target.right")
def enter(s: State) -> None:
    mirrored = _mirrored(s) != s.target.flip
    s.task = _WALKS[mirrored]
    if first := _children(s.target, mirrored)[0]:
        s.target = first
    else:
        s.goto("visit")


@lct_full.phase("task target.left target.right")
def visit(s: State) -> None:
    s.act("visit", s.target)
    if second := _children(s.target, _mirrored(s))[1]:
        s.target = second
        s.goto("enter")
    else:
        s.goto("leave")


@lct_full.phase("task target.flip target.parent.left target.parent.right x")
def leave(s: State) -> None:
    mirrored = _mirrored(s) != s.target.flip
    if s.target == s.x:
        s.halt(s.x)
        return
    parent = s.target.parent
    s.require(parent)
    s.target = parent
    if s.target not in (parent.left, parent.right):  # the way down to u is done
        s.task = "forwards"
        s.goto("visit")
        return
    s.task = _WALKS[mirrored]
    if s.target == _children(parent, mirrored)[0]:
        s.goto("visit")
