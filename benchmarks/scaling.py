"""Memory, steps per operation as n grows, and start-up."""

import math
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
from classical.kernels.loading import Kernel
from classical.runtime.heap_backend import heap_for
from classical.runtime.priorities import Priorities
from classical.trace.workloads import pairs
from neuralds import NeuralDSU, NeuralLinkCutTree, explain
from neuralds.checkpoint import Checkpoint

LARGE = 10**7


def memory() -> Iterator[Row]:
    us, vs = pairs("random", LARGE, LARGE)
    graph = EdgeList(us, vs, np.arange(LARGE), LARGE)
    makers = {
        "DSU": (DSU, 16),
        "NeuralDSU": (NeuralDSU.load, 16),
        "LinkCutTree": (LinkCutTree, 32),
        "NeuralLinkCutTree": (NeuralLinkCutTree.load, 32),
    }
    weights = set()
    for name, (make, limit) in makers.items():
        make(elements=2).union_many([0] * 10**5, [1] * 10**5)  # numba's own memory is not ours
        tracemalloc.start()
        ds = make()
        weights.add(int(graph.w[kruskal(graph, ds).chosen].sum()))
        size = tracemalloc.get_traced_memory()[0] / len(ds)
        tracemalloc.stop()
        work = f"bytes an element after `kruskal`, n = 10^7: `{name}`"
        yield Row(work, f"{size:.1f}", f"at most {limit}", size <= limit)
    if len(weights) > 1:
        raise AssertionError(f"the structures disagree: {weights}")


def steps() -> Iterator[Row]:
    """Half of the pairs build the shape, and the other half are random."""
    for model, operation in (("dsu", "union"), ("lct", "toggle")):
        declaration = Checkpoint.load(model).declaration
        # The extracted program, answering with its count of steps.
        source = explain(model).replace("return state[2]", "return fuel - state[0]")
        count = Kernel(source, "float64").compiled_run_many
        for workload in ("random", "chain", "star", "sorted"):
            means = []
            for n in (10**5, 10**6):
                heap = heap_for(declaration, Priorities())
                heap.grow(n)
                us, vs = pairs(workload, n, 2 * n)
                taken = np.empty(len(us), dtype=np.int64)
                count(
                    heap.words, heap.keys, declaration.tasks.index(operation), us + 1, vs + 1, taken
                )
                means.append(taken.mean())
            growth, limit = means[1] / means[0], math.log(10**6) / math.log(10**5)
            yield Row(
                f"steps a `{operation}`, {workload}: n = 10^6 / n = 10^5",
                f"{growth:.2f}x ({means[1]:.1f}, {means[0]:.1f})",
                f"at most {limit:.2f}x",
                bool(growth <= limit),
            )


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
    yield Row(f"`neuralds mst {path.name}`, warm", f"{seconds:.2f} s", "under 2 s", seconds < 2)


def run() -> list[Row]:
    return [*memory(), *steps(), *start_up()]
