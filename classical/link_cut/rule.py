"""The link/cut tree, one step at a time: a rotation, a push of a flip, or a move of the cursor.

u and v are the arguments and x is the cursor. While x climbs from path to path, `target` is the
node being accessed and `below` is the splay tree to splice in. z is the node to rotate. The task
says how to go on when a splay or an access ends.
"""

from classical.machine.invariant import Shape, fits_forest
from classical.machine.rule import Rule
from classical.machine.state import Node, State
from classical.machine.workloads import mixed_calls

_OPERATIONS = {
    "find": (1, "node"),
    "evert": (1, "node"),
    "parent": (1, "node"),
    "cut": (1, "bool"),
    "cut_edge": (2, "bool"),
    "link": (2, "node"),  # nil, or the argument that breaks the precondition
    "union": (2, "bool"),
    "toggle": (2, "bool"),
    "connected": (2, "bool"),
}
_VALUE_OPERATIONS = {"set_value": (1, "node"), "path_max": (2, "node")}
TASKS = (
    "report cut_edge_second cut_swapped cut_swapped_second "
    "link_second union_second toggle_second connected_second"
)
SPLAY = "x.parent.left x.parent.right x.parent.flip x.parent.parent.left x.parent.parent.right"
ROTATION = "z.flip z.left z.right z.parent.flip z.parent.left z.parent.right"
ROTATION += " z.parent.parent.left z.parent.parent.right"
_fits_splay_forest = fits_forest(parent="parent", children="left right")


def _fits_with_maxima(shape: Shape) -> bool:
    return _fits_splay_forest(shape) and all(shape.slots["highest"].values())


def _is_child(node: Node) -> bool:
    """Whether the parent is in the same splay tree, and not just the parent of the path."""
    return node in (node.parent.left, node.parent.right)


def access(s: State, node: Node) -> None:
    s.x = s.target = node
    s.below = None
    s.goto("splay")


def _push_flip(x: Node) -> None:
    x.left, x.right, x.flip = x.right, x.left, False
    x.left.toggle("flip")
    x.right.toggle("flip")


def rotate_z(s: State) -> None:
    """Lift z over its parent, carrying their pending flips along."""
    z, p, g = s.z, s.z.parent, s.z.parent.parent
    s.require(z and _is_child(z))
    side = "left" if z == p.left else "right"
    inner_side = "right" if (z == p.left) != z.flip else "left"
    inner = getattr(z, inner_side)
    setattr(p, side, inner)
    setattr(z, inner_side, p)
    inner.parent, p.parent, z.parent = p, z, g
    if g.left == p:
        g.left = z
    elif g.right == p:
        g.right = z
    if z.flip:
        inner.toggle("flip")
    z.flip, p.flip = z.flip != p.flip, z.flip


def _descend(s: State, side: str) -> None:
    s.require(s.x)
    if s.x.flip:
        _push_flip(s.x)
    elif child := getattr(s.x, side):
        s.x = child
    else:
        s.task = "report"
        s.goto("splay")


def _refresh(x: Node) -> None:
    x.highest = max(node for node in (x, x.left.highest, x.right.highest) if node)


def _forest(name: str, *, maxima: bool) -> Rule:
    """With `maxima`, a further slot names the highest node of each splay subtree.

    It is right everywhere but at a splay tree's root, where nothing reads it.
    """
    rule = Rule(
        name,
        slots="parent left right" + " highest" * maxima,
        bits="flip",
        loops="highest" * maxima,
        registers="u v x z target below" + " stale" * maxima,
        operations=_OPERATIONS | (_VALUE_OPERATIONS if maxima else {}),
        tasks=TASKS + " path_max_second" * maxima,
        invariant=_fits_with_maxima if maxima else _fits_splay_forest,
        workload=mixed_calls,
    )

    def go_on(s: State, changed: Node, phase: str) -> None:
        """Go to `phase`, by way of refreshing the node whose children changed."""
        if maxima:
            s.stale = changed
        s.goto(f"refresh_for_{phase}" if maxima else phase)

    @rule.phase("task")
    def start(s: State) -> None:
        s.require(s.task in rule.declaration.operations)
        if maxima and s.task == "set_value":  # a root is in no maximum: its value may change
            s.x = s.u
            s.goto("splay")
        else:
            access(s, s.u)

    @rule.phase(SPLAY)
    def splay(s: State) -> None:
        s.require(s.x)
        x, p, g = s.x, s.x.parent, s.x.parent.parent
        if not _is_child(x):
            s.goto("push")
        elif not _is_child(p):
            s.z = x
            s.goto("rotate")
        else:
            zig_zig = ((x == p.left) != p.flip) == (p == g.left)
            s.z = p if zig_zig else x
            s.goto("rotate_first")

    @rule.phase(ROTATION)
    def rotate_first(s: State) -> None:
        rotate_z(s)
        s.z = s.x
        go_on(s, s.z.parent, "rotate")

    @rule.phase(ROTATION)
    def rotate(s: State) -> None:
        rotate_z(s)
        go_on(s, s.z.parent, "splay")

    @rule.phase("x.flip x.left x.right target")
    def push(s: State) -> None:
        s.require(s.x)
        if s.x.flip:
            _push_flip(s.x)
        s.goto("splice" if s.target else "resume")

    @rule.phase("x.parent" + " x.right task" * maxima)
    def splice(s: State) -> None:
        s.require(s.x)
        s.x.right = s.below
        if s.x.parent:
            s.below, s.x = s.x, s.x.parent
        elif maxima and s.task == "path_max_second":
            s.z = s.x.right  # x is the lowest common ancestor, and z the way down to u
            s.goto("join")
            return
        else:
            s.x, s.target = s.target, None
        go_on(s, s.x, "splay")

    @rule.phase("task x.left")
    def resume(s: State) -> None:
        """x is at the top of its splay tree; after an access, its ancestors are on its left."""
        s.require(s.x)
        x, task = s.x, s.task
        if task == "find":
            s.goto("leftmost")
        elif task == "parent" and x.left:
            s.x = x.left
            s.goto("rightmost")
        elif task == "parent" or (maxima and task == "set_value"):
            s.halt(None)
        elif task == "evert":
            x.toggle("flip")
            s.halt(None)
        elif task == "cut":
            x.left.parent = x.left = None
            s.halt(bool(x.left))
        elif task == "report" or (task == "link" and x.left):
            s.halt(x)
        elif task in ("cut_edge", "cut_swapped"):
            s.x, s.task = s.v, f"{task}_second"
            s.goto("splay")
        elif task.endswith("_second"):
            s.goto("sever" if task.startswith("cut") else "join")
        else:
            if task == "toggle":
                x.toggle("flip")
            s.task = f"{task}_second"
            access(s, s.v)

    @rule.phase("task u.parent x")
    def join(s: State) -> None:
        """u was at the top before v's access. If it no longer is, they are in one tree."""
        s.require(s.u and s.x and s.task.endswith("_second") and not s.task.startswith("cut"))
        together = s.u == s.x or bool(s.u.parent)
        if s.task == "connected_second":
            s.halt(together)
        elif maxima and s.task == "path_max_second":
            s.goto("path_highest") if together else s.halt(None)
        elif not together:
            if s.task == "union_second":
                s.u.toggle("flip")
            s.u.parent = s.x
            s.halt(s.task == "union_second")
        elif s.task == "toggle_second":
            s.task = "cut"
            s.goto("resume")
        else:
            s.halt(s.x if s.task == "link_second" else False)

    @rule.phase("task x.parent x.left u")
    def sever(s: State) -> None:
        """With u accessed, a child of u heads a path of its own that hangs on u."""
        s.require(s.x and s.u and s.task in ("cut_edge_second", "cut_swapped_second"))
        if s.x.parent == s.u and not s.x.left:
            s.x.parent = None
            s.halt(True)
        elif s.task == "cut_edge_second":
            s.u, s.v, s.task = s.x, s.u, "cut_swapped"
            access(s, s.x)
        else:
            s.halt(False)

    @rule.phase("x.flip x.left x.right")
    def leftmost(s: State) -> None:
        _descend(s, "left")

    @rule.phase("x.flip x.left x.right")
    def rightmost(s: State) -> None:
        _descend(s, "right")

    if maxima:
        _add_maxima(rule)
    return rule


def _add_maxima(rule: Rule) -> None:
    compares = "stale stale.left.highest stale.right.highest"

    @rule.phase(compares=compares)
    def refresh_for_rotate(s: State) -> None:
        s.require(s.stale)
        _refresh(s.stale)
        s.goto("rotate")

    @rule.phase(compares=compares)
    def refresh_for_splay(s: State) -> None:
        s.require(s.stale)
        _refresh(s.stale)
        s.goto("splay")

    @rule.phase(compares="x z.highest below.highest")
    def path_highest(s: State) -> None:
        s.require(s.x)
        s.halt(max(node for node in (s.x, s.z.highest, s.below.highest) if node))


lct = _forest("lct", maxima=False)
lct_max = _forest("lct-max", maxima=True)
