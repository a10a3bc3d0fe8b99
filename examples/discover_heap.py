"""Discover a meldable heap: say what is allowed, and let training on cost make the choices.

Melding takes the lesser root, and goes on down one of its two subtrees. Which one, and whether
the two change sides, does not matter to the answers. The skew heap always goes right and swaps.

python examples/discover_heap.py [ROUNDS]
"""

import sys
from random import Random

from classical import Rule, fits_forest
from neuralds import NeuralStructure, discover, explain, verify


def workload(heap, random):
    """Push and pop on two heaps, then meld and empty them. Keys are random, rising or falling."""
    roots, drift = [None, None], random.choice([0, 0, 1, -1])
    for x in heap:
        heap.set_key(x, random.random() + drift * x)
        side = random.randrange(2)
        roots[side] = heap.call("push", roots[side], x)
        if random.random() < 0.25:
            roots[side] = heap.call("pop_min", roots[side])
    root = heap.call("meld", *roots)
    while root is not None:
        root = heap.call("pop_min", root)


def meldable_heap(name, decide):
    """`decide(s)` gives the side to go down, and the side that the meld's result goes to."""
    rule = Rule(
        name,
        slots="left right",
        registers="a b tail root",
        operations={"push": (2, "node"), "pop_min": (1, "node"), "meld": (2, "node")},
        tasks="hang_left hang_right",  # which of the tail's sides is open
        invariant=fits_forest(children="left right"),
        workload=workload,
    )

    @rule.phase("task a.left a.right")
    def start(s):
        s.require(not s.task.startswith("hang"))
        if s.task == "pop_min":
            s.require(s.a)
            s.a, s.b = s.a.left, s.a.right
            s.a.left = s.a.right = None
        s.task = "hang_left"
        s.goto("order")

    @rule.phase(compares="a b")
    def order(s):
        s.require(s.a != s.b or not s.a)
        if not s.a or (s.b and s.b < s.a):
            s.a, s.b = s.b, s.a
        s.goto("attach")

    @rule.phase("task a b tail")
    def attach(s):
        s.require(s.task.startswith("hang") and (s.a != s.tail or not s.a))
        setattr(s.tail, s.task.removeprefix("hang_"), s.a)
        s.root = root = s.root if s.tail else s.a
        if s.b:
            s.goto("descend")
        else:
            s.halt(root)

    @rule.phase("a.left a.right")
    def descend(s):
        s.require(s.a)
        down, side = decide(s)
        if side != down:  # the other subtree moves over, to make room
            setattr(s.a, down, getattr(s.a, side))
        s.tail, s.a, s.task = s.a, getattr(s.a, down), f"hang_{side}"
        s.goto("order")

    return rule


SIDES = ["left", "right"]
any_heap = meldable_heap("any-heap", lambda s: (s.choose(SIDES), s.choose(SIDES)))
skew_heap = meldable_heap("skew-heap", lambda s: ("right", "left"))


def sorts(model, n=1000):
    keys = Random(0).sample(range(n), n)
    heap, root, popped = NeuralStructure.load(model, n), None, []
    for x, key in enumerate(keys):
        heap.set_key(x, key)
        root = heap.call("push", root, x)
    while root is not None:
        popped.append(keys[root])
        root = heap.call("pop_min", root)
    return popped == sorted(keys)


def main(rounds=60):
    model = discover(
        any_heap, known={"skew heap": skew_heap}, rounds=int(rounds), n=200, progress=True
    )
    certificate = verify(model, any_heap)
    print(f"certified against the {certificate.kind} on {certificate.windows} windows")
    print("it sorts:", sorts(model))
    source = explain(model)
    first, last = source.rindex("if phase == AT_DESCEND"), source.index("if phase == HALTED")
    print(" " * 8 + source[first:last].rstrip())
    for name, cost in model.training["costs"]["the workload"].items():
        print(f"{name}: {cost:.2f} accesses a call")


if __name__ == "__main__":
    main(*sys.argv[1:])
