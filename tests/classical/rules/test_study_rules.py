"""The three rules that have no hand-written twin, against what they are meant to do."""

import heapq
from random import Random

import pytest

from classical import Stepped
from classical.rules import STUDY_RULES


@pytest.mark.parametrize("name", ["skew-heap", "pairing-heap"])
def test_a_heap_pops_what_heapq_does(name):
    random, heap = Random(0), Stepped(STUDY_RULES[name], 400, checked=True)
    roots, plain = [None] * 3, [[], [], []]
    for x in heap:
        i, j = random.sample(range(3), 2)
        heap.set_key(x, key := random.randrange(50))
        roots[i] = heap.call("push", roots[i], x)
        heapq.heappush(plain[i], (key, x))
        if random.random() < 0.1:
            roots[i], roots[j] = heap.call("meld", roots[i], roots[j]), None
            plain[i], plain[j] = sorted(plain[i] + plain[j]), []
        while plain[i] and (random.random() < 0.3 or x == 399):
            assert roots[i] == heapq.heappop(plain[i])[1]
            roots[i] = heap.call("pop_min", roots[i])
        assert (roots[i] is None) == (not plain[i])


@pytest.mark.parametrize("seed", range(4))
def test_an_avl_tree_stays_sorted_and_balanced(seed):
    random, tree, root = Random(seed), Stepped(STUDY_RULES["avl"], 150, checked=True), None

    def walk(x):
        """The subtree's elements in order, and its height."""
        children = left[x], right[x]
        (before, a), (after, b) = (([], 0) if y == x else walk(y) for y in children)
        assert abs(a - b) <= 1
        assert all(parent[y] == x for y in children if y != x)
        return [*before, x, *after], 1 + max(a, b)

    for x in tree:
        tree.set_key(x, random.randrange(40) + (seed - 1) * x)
        root = tree.call("insert", root, x)
        parent, left, right = map(tree.pointers, ("parent", "left", "right"))
        assert walk(root)[0] == sorted(range(x + 1), key=tree.key)
        assert parent[root] == root
    with pytest.raises(ValueError, match="choose from parent, left, right"):
        tree.pointers(slot="tall_left")
