"""The classical link/cut tree. Its calls are in calls.py, its algorithm in kernel.py."""

from classical.ids.elements import ElementSource, collect
from classical.link_cut.calls import ForestCalls
from classical.link_cut.folds import Combine
from classical.link_cut.kernel import LinkCutKernel


class LinkCutTree(ForestCalls):
    """A forest of rooted trees: Sleator and Tarjan's splay version, with lazy reversal.

    `elements` is a count n, meaning 0..n-1, or an iterable of hashables. None and NaN are refused,
    as missing ids. With `combine(a, b)`, which must be associative, values may be any objects, and
    `path_fold` combines them along a path.

    >>> forest = LinkCutTree("abc")
    >>> forest.link("a", "b"); forest.link("b", "c"); forest.evert("a")
    >>> forest.find("c"), forest.parent("c"), forest.path("c", "a")
    ('a', 'b', ['c', 'b', 'a'])
    """

    def __init__(self, elements: ElementSource = (), *, combine: Combine | None = None) -> None:
        super().__init__(collect(elements), LinkCutKernel(), combine)
