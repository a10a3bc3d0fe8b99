import math
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classical import DSU, LinkCutTree
from classical.core.structure import core_of
from classical.drawing.forest import MAX_DRAWN, draw_forest
from classical.drawing.layout import place
from classical.drawing.shapes import Box
from neuralds import NeuralDSU, NeuralLinkCutTree


def read_back(svg):
    """Each label's parent, going by where the arrows start and point."""
    picture = ElementTree.fromstring(svg)
    centres = {
        text.text: (float(text.get("x")), float(text.get("y")))
        for text in picture.iterfind("{*}text")
    }
    parents = dict.fromkeys(centres)
    for shaft in picture.iterfind("{*}polyline[@fill='none']"):
        points = [tuple(map(float, point.split(","))) for point in shaft.get("points").split()]
        child, parent = (
            min(centres, key=lambda name: math.dist(centres[name], points[end])) for end in (0, -1)
        )
        parents[child] = parent
    return parents


@pytest.mark.parametrize("make", [LinkCutTree, lambda names: NeuralLinkCutTree.load("lct", names)])
def test_a_forest_draws_the_users_trees_and_stays_as_it_was(make):
    forest = make("abcde")
    for child, parent in ("ab", "bc", "cd"):
        forest.link(child, parent)
    forest.evert("b")
    forest.connected("d", "e")
    before = forest.pointers().tolist()
    with forest.trace() as trace:
        drawn = read_back(forest._repr_svg_())
    assert drawn == {"a": "b", "b": None, "c": "b", "d": "c", "e": None}
    assert before != [1, 1, 1, 2, 4]  # the splay trees are something else
    assert forest.pointers().tolist() == before
    assert len(trace) == 0


@pytest.mark.parametrize("make", [DSU, lambda n: NeuralDSU.load("dsu-paper", n)])
def test_a_union_find_draws_its_pointers(make):
    sets = make(6)
    sets.union_many([0, 2, 0], [1, 3, 2])
    pointers = enumerate(sets.pointers())
    assert read_back(sets._repr_svg_()) == {str(x): None if x == p else str(p) for x, p in pointers}


def test_drawing_does_not_break_a_model_that_never_halts(untrained):
    forest = NeuralLinkCutTree.load(untrained(halts=False), "ab")
    assert read_back(forest._repr_svg_()) == {"a": None, "b": None}
    assert not core_of(forest).guard.half_done


def test_names_stay_text():
    drawn = read_back(DSU(["<b>&", '"$x$"', "nul\0", "x" * 99])._repr_svg_())
    assert list(drawn) == ["<b>&", '"$x$"', "nul ", "x" * 11 + "…"]


def test_empty_and_large_structures_keep_the_plain_repr():
    assert [DSU(n)._repr_svg_() is None for n in (0, MAX_DRAWN, MAX_DRAWN + 1)] == [1, 0, 1]


@given(
    st.integers(1, 30).flatmap(lambda n: st.lists(st.integers(0, n - 1), min_size=n, max_size=n))
)
def test_any_pointers_fit_without_overlap(parents):
    placement = centres, radius = place(parents, range(len(parents)), Box(0, 0, 500, 300, ""))
    assert all(radius <= x <= 500 - radius and radius <= y <= 300 - radius for x, y in centres)
    assert all(math.dist(*pair) > 2 * radius for pair in combinations(centres, 2))
    pointers = sum(node != parent for node, parent in enumerate(parents))
    shapes = draw_forest(parents, placement, ["x"] * len(parents), {})
    assert len(shapes) == 2 * len(parents) + 2 * pointers
