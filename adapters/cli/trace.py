"""`neuralds trace`."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import Ops, Seed, Size, Workload
from classical.trace.recording import record


def trace(
    structure: Annotated[str, typer.Argument(help="A shipped rule, such as dsu or lct.")],
    output: Annotated[Path, typer.Option(help="A .npz file, or a folder for several sequences.")],
    workload: Workload = "random",
    n: Size = 20,
    ops: Ops = None,
    sequences: Annotated[int, typer.Option(min=1, help="Each takes the next seed.")] = 1,
    steps: Annotated[bool, typer.Option("--steps", help="Record windows and edits too.")] = False,
    seed: Seed = 0,
) -> None:
    """Record a classical structure on a seeded workload."""
    for number in range(sequences):
        recorded = record(structure, workload, n, ops, seed=seed + number, steps=steps)
        if sequences == 1:
            recorded.save(output)
        else:
            output.mkdir(exist_ok=True)
            recorded.save(output / f"{structure}-{workload}-{seed + number:04}.npz")
    typer.echo(f"wrote {sequences} x {len(recorded)} operations on {n} elements to {output}")
