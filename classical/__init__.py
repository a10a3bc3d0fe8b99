"""Classical pointer structures that record traces, and the algorithms built on them."""

import warnings

from classical.dsu import DSU
from classical.dsu.rollback import RollbackDSU
from classical.link_cut import LinkCutTree
from classical.link_cut.weighted import WeightedForest
from classical.machine.declaration import RuleError
from classical.machine.invariant import fits_forest
from classical.machine.rule import Rule
from classical.machine.stepped import Stepped
from classical.protocols import DisjointSets, DynamicForest
from classical.runtime import core
from classical.runtime.elements import MAX_ELEMENTS
from classical.spanning import boruvka, kruskal
from classical.spanning.clustering import connected_components, single_linkage
from classical.spanning.dynamic_mst import DynamicMST
from classical.spanning.edge_list import EdgeList
from classical.spanning.online_mst import OnlineMST
from classical.trace import Trace
from classical.trace.recorder import Recorder

if not core.COMPILED:
    warnings.warn(
        "neuralds was installed without a C compiler, so its structures run as plain Python, "
        "dozens of times slower. To compile them, get a compiler and Python's headers, then "
        "install neuralds again with pip's --force-reinstall --no-deps --no-cache-dir",
        RuntimeWarning,
        stacklevel=2,
    )

__all__ = [
    "DSU",
    "MAX_ELEMENTS",
    "DisjointSets",
    "DynamicForest",
    "DynamicMST",
    "EdgeList",
    "LinkCutTree",
    "OnlineMST",
    "Recorder",
    "RollbackDSU",
    "Rule",
    "RuleError",
    "Stepped",
    "Trace",
    "WeightedForest",
    "boruvka",
    "connected_components",
    "fits_forest",
    "kruskal",
    "single_linkage",
]
