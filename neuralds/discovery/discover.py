"""Discovery from start to end: search, choose, simplify, fit, certify and report."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.random import Generator

from classical import Rule, RuleError, Trace
from classical.dsu.specification import dsu_spec
from classical.machine.listing import has_choices
from classical.memory.keys import INDEX_ORDERS
from neuralds.checkpoint import Checkpoint
from neuralds.device import pick_device
from neuralds.discovery.arena import Arena, Episodes, Script
from neuralds.discovery.log import Log
from neuralds.discovery.options import Options, Picks
from neuralds.discovery.policy_model import policy_model
from neuralds.discovery.scorer import Features, Scorer
from neuralds.discovery.search import learn_from_cost
from neuralds.discovery.simplifying import groups_of, simplify
from neuralds.discovery.tables import Tables
from neuralds.discovery.union_find.known import known_costs
from neuralds.discovery.union_find.problem import SetWorkload, worst_growth
from neuralds.numerics import one_thread, plain_torch

SEARCHES = 4
SWEEPS = 4  # of simplifying


@one_thread()
@plain_torch()
def discover_model(
    rule: Rule,
    *,
    traces: Sequence[Trace] | None,
    known: Mapping[str, Rule],
    rounds: int,
    n: int,
    log: str | os.PathLike[str] | None,
    device: str,
    seed: int,
    progress: bool,
) -> Checkpoint:
    target, random = pick_device(device), np.random.default_rng(seed)
    if rule is dsu_spec and known:
        raise ValueError("`known` is for your own specification; dsu-spec has its own rivals")
    sets = SetWorkload(traces, n) if rule is dsu_spec else None
    draw = sets.draw if sets else _own_workload(rule, traces)
    options = Options(rule)
    if not has_choices(options.allowed):
        raise ValueError(
            f"{rule.declaration.name} has one edit for each window, which leaves nothing to "
            "discover: leave choices open with s.choose, or use `train`"
        )
    arena = Arena(Tables(options), draw, n)
    # A rival that cannot run the workload should show before the search, not after it.
    fresh = [] if sets else [x for _ in range(3) for x in draw(10 * n, random)]
    rivals = {name: _rule_cost(rival, arena, fresh) for name, rival in known.items()}

    orders: Sequence[str | None] = list(INDEX_ORDERS) if sets else [None]
    with open(os.devnull if log is None else log, "w", encoding="utf-8") as file:
        arena, picks, findings = _best_policy(
            arena, orders, rounds, target, random, Log(file, progress)
        )

    if sets:
        findings["costs"] = {
            name: {**known_costs(calls), "discovered": arena.play(picks, [calls]).cost}
            for name, calls in sets.named(50 * n, random).items()
        }
        findings["growth"] = worst_growth(arena, picks, (n, 30 * n))
    else:
        findings["costs"] = {
            "the workload": {**rivals, "discovered": arena.play(picks, fresh).cost}
        }
    outcome = arena.play(picks, draw(10 * n, random))
    visits = outcome.weights @ outcome.visits
    model = policy_model(
        options, picks, visits, arena.highest, target=target, seed=seed, progress=progress
    )
    return replace(model, training=model.training | findings)


def _best_policy(
    arena: Arena,
    orders: Sequence[str | None],
    rounds: int,
    target: torch.device,
    random: Generator,
    log: Log,
) -> tuple[Arena, Picks, dict[str, Any]]:
    """Search once in each order of the elements, and from then on in the best one so far."""
    options = arena.tables.options
    features = Features(options, target)
    validation = [x for _ in range(3) for x in arena.draw(10 * arena.size, random)]
    searches, found = [], []
    for number in range(SEARCHES):
        if number < len(orders):
            arena = replace(arena, highest=orders[number])
        scorer = Scorer(features, int(random.integers(2**32)))
        with log.stage(f"search {number + 1} of {SEARCHES}", rounds) as note:
            learn_from_cost(scorer, arena, rounds, random, note)
        cost = arena.play(scorer.policy(), validation).cost
        searches.append({"highest": arena.highest, "cost": cost})
        found.append((cost, arena, scorer.policy()))
        _, arena, picks = min(found, key=lambda entry: entry[0])
    groups = SWEEPS * list(groups_of(options))
    with log.stage("simplifying", len(groups)) as note:
        picks = simplify(picks, arena, groups, random, note)
    return arena, picks, {"searches": searches, "cost": arena.play(picks, validation).cost}


def _own_workload(
    rule: Rule, traces: Sequence[Trace] | None
) -> Callable[[int, Generator], Episodes]:
    name, workload = rule.declaration.name, rule.workload
    if traces is not None:
        raise ValueError(f"traces are for dsu-spec; {name} is played on its own `workload`")
    if workload is None:
        raise RuleError(f"{name} has no workload, so it has no cost: give it one")
    return lambda n, random: [Script(n, workload, int(random.integers(2**62)))]


def _rule_cost(rule: Rule, arena: Arena, episodes: Episodes) -> float:
    options = Options(rule)
    return replace(arena, tables=Tables(options)).play(options.starts, episodes).cost
