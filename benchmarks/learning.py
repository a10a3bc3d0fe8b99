"""What learning adds: discovery over five seeds beside two baselines, and imitation.

python -m benchmarks.learning [FOLDER]

It takes half an hour. FOLDER keeps the discovered models, and one that is there is not made again.
"""

import sys
from pathlib import Path

import numpy as np
import torch

from benchmarks import foreign
from benchmarks.discovered import SEEDS, arena_and_policy
from classical.memory.keys import INDEX_ORDERS
from neuralds import discover, train
from neuralds.discovery.arena import Arena
from neuralds.discovery.discover import SEARCHES
from neuralds.discovery.options import Picks
from neuralds.discovery.paths import leaves_same_pointers, traced_calls
from neuralds.discovery.scorer import Features, Scorer
from neuralds.discovery.search import POLICIES
from neuralds.discovery.union_find.workloads import WORKLOADS
from neuralds.paper.reproduction.tables import markdown
from neuralds.stepwise.engines import program_of
from neuralds.training import ROUNDS

RUNS = range(5)
IMITATED = [foreign.Rem, foreign.Halving, foreign.Splitting, foreign.Compression, foreign.BySize]


def table_search(arena: Arena, seed: int, rounds: int = SEARCHES * ROUNDS) -> Picks:
    """Hill climbing from a random table, with as many plays as all of a discovery's searches.

    A round plays the table and 15 others, each with up to three changes in windows that were met.
    """
    options, random = arena.tables.options, np.random.default_rng(seed)
    picks = options.starts + random.integers(options.counts)
    for _ in range(rounds):
        episodes = arena.draw(arena.size, random)
        best = arena.play(picks, episodes)
        for _ in range(POLICIES - 1):
            windows = random.choice(np.flatnonzero(best.visits.any(axis=0)), random.integers(1, 4))
            tried = picks.copy()
            tried[windows] = options.starts[windows] + random.integers(options.counts[windows])
            if (outcome := arena.play(tried, episodes)).cost <= best.cost:
                picks, best = tried, outcome
    return picks


def discovery(folder: Path) -> str:
    found = []
    for seed in RUNS:
        if not (path := folder / f"dsu-discovered-{seed}.safetensors").exists():
            discover("dsu-spec", seed=seed, progress=True).save(path)
        found.append(arena_and_policy(path))
    arena = found[0][0]  # the baselines are given the order that discovery chose
    features = Features(arena.tables.options, torch.device("cpu"))
    policies = {
        "untrained": [(arena, Scorer(features, seed).policy()) for seed in RUNS],
        "table search": [(arena, table_search(arena, seed)) for seed in RUNS],
        "discovered": found,
    }
    rows = []
    for workload in WORKLOADS.values():
        episodes = [workload(250_000, np.random.default_rng(seed)) for seed in SEEDS]
        rows.append([workload.description])
        for runs in policies.values():
            costs = [own.play(picks, episodes).costs.mean() for own, picks in runs]
            rows[-1].append(f"{np.median(costs):.2f} ({min(costs):.2f} to {max(costs):.2f})")
    return markdown(["accesses a call", *policies], rows)


def _share(same: np.ndarray) -> str:
    return f"{same.mean():.2%} ({np.count_nonzero(~same):,} of {len(same):,} differ)"


def imitation() -> str:
    rows = []
    for kind in IMITATED:
        model = train("dsu-spec", traces=[foreign.traced(kind, 20, seed) for seed in range(300)])
        program, keys = program_of(model), INDEX_ORDERS[model.highest]()
        scored = [
            (leaves_same_pointers(program.declaration, program.edit, call), bool(call.after))
            for seed in range(1000, 1020)
            for call in traced_calls(foreign.traced(kind, 500, seed), keys)
        ]
        held_out = f"{model.training['same_pointers']:.2%}"
        same, changes = np.array(scored).T
        rows.append([kind.__name__, held_out, *map(_share, (same, same[changes]))])
    return markdown(["code", "held out, n = 20", "n = 500", "those that change a pointer"], rows)


if __name__ == "__main__":
    torch.set_num_threads(1)
    (folder := Path(sys.argv[1] if sys.argv[1:] else "build/discovered")).mkdir(
        parents=True, exist_ok=True
    )
    print(imitation(), flush=True)
    print(discovery(folder))
