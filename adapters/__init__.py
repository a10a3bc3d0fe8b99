"""The outside world: graph files, networkx, scipy, pictures and the command line.

Names load on first use, because networkx imports this package whenever it starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from adapters.components import label_components
    from adapters.drop_in import DisjointSet, UnionFind, use_in_networkx
    from adapters.files.reading import read_graph
    from adapters.graphs import kruskal
    from adapters.pictures.showing import show

__all__ = [
    "DisjointSet",
    "UnionFind",
    "kruskal",
    "label_components",
    "read_graph",
    "show",
    "use_in_networkx",
]

_MODULES = {
    "DisjointSet": "adapters.drop_in",
    "UnionFind": "adapters.drop_in",
    "kruskal": "adapters.graphs",
    "label_components": "adapters.components",
    "read_graph": "adapters.files.reading",
    "show": "adapters.pictures.showing",
    "use_in_networkx": "adapters.drop_in",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'adapters' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
