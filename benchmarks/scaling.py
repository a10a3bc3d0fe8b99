"""Memory and start-up."""

import os
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import Row, best_seconds
from classical import DSU, EdgeList, LinkCutTree, kruskal
from classical.machine.workloads import pairs
from neuralds import NeuralDSU, NeuralLinkCutTree

LARGE = 10**7


def memory() -> Iterator[Row]:
    us, vs = pairs("random", LARGE, LARGE)
    graph = EdgeList(us, vs, np.arange(LARGE), LARGE)
    makers = {
        "DSU": (DSU, 12),
        "NeuralDSU": (NeuralDSU.load, 12),
        "LinkCutTree": (LinkCutTree, 16),
        "NeuralLinkCutTree": (NeuralLinkCutTree.load, 16),
    }
    weights = set()
    for name, (make, limit) in makers.items():
        make()  # loading the model is not the structure's memory
        tracemalloc.start()
        ds = make()
        weights.add(int(graph.w[kruskal(graph, ds).chosen].sum()))
        size = tracemalloc.get_traced_memory()[0] / len(ds)
        tracemalloc.stop()
        work = f"bytes an element after `kruskal`, n = 10^7: `{name}`"
        yield Row(work, f"{size:.1f}", f"at most {limit}", round(size, 1) <= limit)
    if len(weights) > 1:
        raise AssertionError(f"the structures disagree: {weights}")


def start_up() -> Iterator[Row]:
    """On rome99.gr where the data sets are at hand, and otherwise on a graph of its size."""
    with TemporaryDirectory() as folder:
        if "NEURALDS_DATA" in os.environ:
            path = Path(os.environ["NEURALDS_DATA"], "graphs", "rome99.gr")
        else:
            path = Path(folder, "random.gr")
            arcs = zip(*pairs("random", 3353, 8870), strict=True)
            path.write_text(
                "p sp 3353 8870\n" + "".join(f"a {u + 1} {v + 1} {u}\n" for u, v in arcs)
            )
        command = [Path(sys.executable).with_name("neuralds"), "mst", path]
        seconds = best_seconds(lambda _: subprocess.run(command, check=True, capture_output=True))
    yield Row(f"`neuralds mst {path.name}`", f"{seconds:.2f} s", "under 2 s", seconds < 2)


def run() -> list[Row]:
    return [*memory(), *start_up()]
