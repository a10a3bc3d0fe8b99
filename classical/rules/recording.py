"""Traces of the shipped structures on the seeded workloads."""

from random import Random

from classical.dsu import DSU
from classical.link_cut import LinkCutTree
from classical.machine.workloads import pairs
from classical.memory.keys import Priorities
from classical.rules import RULES, STUDY_RULES
from classical.rules.stepped import Stepped
from classical.trace import Trace

MAX_OPERATIONS = 10_000_000


def record(
    structure: str, workload: str, n: int, ops: int | None, *, seed: int = 0, steps: bool = False
) -> Trace:
    """A `union` of each pair; on a forest a `toggle`, and with values a query after it."""
    rules = RULES | STUDY_RULES
    if structure not in rules:
        raise ValueError(f"unknown structure {structure!r}; choose from {', '.join(rules)}")
    if structure in STUDY_RULES and (workload, ops) != ("random", None):
        raise ValueError(f"{structure} has a workload of its own; leave --workload and --ops out")
    ops = 3 * n // 2 if ops is None else ops
    if max(n, ops) > MAX_OPERATIONS:
        raise ValueError(f"a workload's trace has at most {MAX_OPERATIONS:,} elements and pairs")
    us, vs = pairs(workload, n, ops, seed)
    if structure == "dsu":
        sets = DSU(n, seed=seed)
        with sets.trace(steps=steps) as trace:
            sets.union_many(us, vs)
    elif structure == "lct":
        forest = LinkCutTree(n)
        with forest.trace(steps=steps) as trace:
            forest.toggle_many(us, vs)
    elif structure in STUDY_RULES:
        stepped, own_workload = Stepped(rules[structure], n), rules[structure].workload
        assert own_workload is not None
        with stepped.trace(steps=steps) as trace:
            own_workload(stepped, Random(seed))
    elif structure == "lct-full":
        stepped = Stepped(RULES[structure], n)
        with stepped.trace(steps=steps) as trace:
            for u, v in zip(us.tolist(), vs.tolist(), strict=True):
                stepped.call("toggle", u, v)
                stepped.call("path_sum", u, v)
    else:
        stepped = Stepped(RULES[structure], n)
        for x, value in enumerate(Priorities(seed).first(n).tolist()):
            stepped.set_key(x, value)
        with stepped.trace(steps=steps) as trace:
            for u, v in zip(us.tolist(), vs.tolist(), strict=True):
                stepped.call("toggle", u, v)
                stepped.call("path_max", u, v)
    return trace
