"""Union-find with link priorities and full path compression, one step at a time."""

from classical.machine.invariant import fits_forest
from classical.machine.rule import Rule
from classical.machine.state import State
from classical.machine.workloads import mixed_calls

dsu = Rule(
    "dsu",
    slots="parent",
    loops="parent",
    registers="u v root first_root",
    operations={"find": (1, "node"), "union": (2, "bool"), "connected": (2, "bool")},
    tasks="union_second connected_second",
    invariant=fits_forest(parent="parent", roots_loop=True),
    workload=mixed_calls,
)


@dsu.phase()
def start(s: State) -> None:
    s.root = s.u
    s.goto("climb")


@dsu.phase("root.parent.parent")
def climb(s: State) -> None:
    s.require(s.root)
    s.root = s.root.parent.parent
    if s.root.parent.parent == s.root.parent:
        s.goto("compress")


@dsu.phase("u.parent root")
def compress(s: State) -> None:
    s.require(s.u and s.root)
    if s.u.parent == s.root:
        s.goto("found")
    else:
        s.u.parent = s.root
        s.u = s.u.parent


@dsu.phase("task")
def found(s: State) -> None:
    if s.task == "find":
        s.halt(s.root)
    elif s.task in ("union", "connected"):
        s.first_root, s.u, s.root = s.root, s.v, s.v
        s.task = f"{s.task}_second"
        s.goto("climb")
    else:
        s.goto("compare")


@dsu.phase("task first_root root")
def compare(s: State) -> None:
    s.require(s.task.endswith("_second") and s.first_root and s.root)
    if s.task == "connected_second":
        s.halt(s.first_root == s.root)
    elif s.first_root == s.root:
        s.halt(False)
    else:
        s.goto("link")


@dsu.phase(compares="first_root root")
def link(s: State) -> None:
    s.require(s.first_root and s.root and s.first_root != s.root)
    lower, higher = sorted([s.first_root, s.root])
    lower.parent = higher
    s.halt(True)
