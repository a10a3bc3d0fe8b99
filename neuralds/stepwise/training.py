"""Training on traces, then on the whole list of windows until none is wrong."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from tqdm import tqdm

from classical import Rule, Trace
from classical.machine.declaration import Declaration
from classical.machine.listing import Table, TooManyWindows, list_windows, listed_only
from neuralds.checkpoint import Checkpoint
from neuralds.device import pick_device
from neuralds.errors import VerificationError
from neuralds.stepwise.certificate import REQUIRED_MARGIN, certify_checkpoint
from neuralds.stepwise.examples import traced_steps, workload_traces
from neuralds.stepwise.fitting import balanced, fit, margins
from neuralds.stepwise.network import StepwisePGN

MAX_ROUNDS = 12
_RATE = 3e-3


def train_stepwise(
    rule: Rule,
    *,
    traces: Iterable[Trace] | None,
    certify: bool,
    device: str,
    seed: int,
    progress: bool,
) -> Checkpoint:
    target = pick_device(device)
    listed: Table = {}
    try:
        listed = list_windows(rule)
    except TooManyWindows:
        if certify:
            raise
    traced = traced_steps(rule, workload_traces(rule, seed) if traces is None else traces)
    for window in traced if listed else ():
        listed_only(rule, listed)(window)
    checkpoint = fit_network(
        rule.declaration, traced, listed, exact=certify, target=target, seed=seed, progress=progress
    )
    if not certify:
        return checkpoint
    certificate, trees = certify_checkpoint(checkpoint, {x: (edit,) for x, edit in listed.items()})
    return replace(checkpoint, certificate=certificate, trees=trees)


def fit_network(
    declaration: Declaration,
    traced: Table,
    listed: Table,
    *,
    exact: bool,
    target: torch.device,
    seed: int,
    progress: bool,
) -> Checkpoint:
    """Fit a new network to `traced`, if there is any, and then with `exact` to all of `listed`."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = StepwisePGN(declaration).to(target)
    generator = torch.Generator().manual_seed(seed)
    stages: list[dict[str, Any]] = []

    def stage(name: str, table: Table, weights: torch.Tensor, rate: float) -> torch.Tensor:
        """Fit; return which listed windows are not yet decided by the required margin."""
        batches = min(max(3 * len(table), 400), 3000) * (1 + len(stages) // 3)
        with tqdm(total=batches, desc=name, unit="batch", disable=not progress) as bar:
            fit(
                network,
                table,
                weights,
                batches=batches,
                rate=rate,
                generator=generator,
                advance=bar.update,
            )
        gaps = margins(deepcopy(network).cpu(), listed or traced)
        stages.append({"stage": name, "batches": batches, "wrong": int((gaps <= 0).sum())})
        return gaps < REQUIRED_MARGIN

    first = traced or listed
    failing = stage("traces" if traced else "the chosen edits", first, balanced(first), _RATE)
    while exact and failing.any():
        if len(stages) > MAX_ROUNDS:
            raise VerificationError(
                f"after {MAX_ROUNDS} rounds the network still fails on {int(failing.sum())} of "
                f"{len(listed):,} windows; try another seed or narrower windows"
            )
        weights = 0.8 * balanced(listed) + 0.2 * failing / failing.sum()
        failing = stage(f"round {len(stages)}", listed, weights, _RATE / 2)

    training = {
        "seed": seed,
        "device": torch.cuda.get_device_name(target) if target.type == "cuda" else target.type,
        "traced_windows": len(traced),
        "checked_windows": len(listed or traced),
        "stages": stages,
    }
    return Checkpoint(
        "stepwise", declaration.name, network.config, training, network.arrays(), declaration
    )
