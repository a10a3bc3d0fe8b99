"""Timing, and the rows of the benchmark's table."""

import gc
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

Work = Callable[[Any], object]
Setup = Callable[[], Any]


class Row(NamedTuple):
    work: str
    measured: str
    target: str = ""
    met: bool | None = None  # None where there is no target


def best_seconds(work: Work, setup: Setup = lambda: None, repeats: int = 3) -> float:
    """The least time of `work(setup())`, without the setup and without garbage collection."""
    times = []
    for _ in range(repeats):
        subject = setup()
        gc.collect()
        gc.disable()
        start = perf_counter()
        work(subject)
        times.append(perf_counter() - start)
        gc.enable()
    return min(times)


def race(entries: dict[str, tuple[Work, Setup]], repeats: int) -> dict[str, float]:
    """The median time of each. They take turns, so that a slow spell hits them all.

    The least times would compare whichever lucky moments each of them happened to get.
    """
    times: dict[str, list[float]] = {name: [] for name in entries}
    for _ in range(repeats):
        for name, (work, setup) in entries.items():
            times[name].append(best_seconds(work, setup, 1))
    return {name: median(taken) for name, taken in times.items()}


def uncompiled_seconds(module: str, call: str) -> float:
    """What a call in a benchmark's module returns on a copy of the library that is not compiled."""
    with TemporaryDirectory() as folder:
        for package in ("classical", "neuralds", "benchmarks"):
            built = shutil.ignore_patterns("*.so", "*.pyd")
            shutil.copytree(
                Path(__file__).parents[1] / package, Path(folder, package), ignore=built
            )
        script = f"from {module} import *; print({call})"
        command = [sys.executable, "-W", "ignore::RuntimeWarning", "-c", script]
        return float(subprocess.check_output(command, cwd=folder))


def nanoseconds(seconds: float, count: int) -> str:
    return f"{seconds / count * 1e9:,.0f} ns"


def at_most(work: str, ratio: float, limit: float, detail: str = "") -> Row:
    return Row(work, _times(ratio, detail), f"at most {limit:g}x", ratio <= limit)


def at_least(work: str, ratio: float, limit: float, detail: str = "") -> Row:
    return Row(work, _times(ratio, detail), f"at least {limit:g}x", ratio >= limit)


def reported(work: str, ratio: float, detail: str = "") -> Row:
    return Row(work, _times(ratio, detail))


def _times(ratio: float, detail: str) -> str:
    return f"{ratio:.{2 if ratio < 10 else 0}f}x" + (f" ({detail})" if detail else "")


def power(n: int) -> str:
    return f"10^{len(str(n)) - 1}"
