"""A model and its classical twin on one sequence of operations, frame by frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from classical import DSU, LinkCutTree
from classical.machine.running import apply_edit, look
from classical.machine.stepped import Stepped
from classical.machine.window import Step
from classical.rules import RULES
from classical.runtime.priorities import Priorities
from classical.runtime.structure import PointerStructure, core_of
from classical.trace.workloads import pairs
from neuralds import ModelError, NeuralDSU, NeuralLinkCutTree
from neuralds.checkpoint import Checkpoint, Model
from neuralds.structures import kind_of

if TYPE_CHECKING:
    from adapters.pictures.attention import Reading

MAX_ELEMENTS = 50
MAX_PAIRS = 100
STUCK_STEPS = 40  # shown of an operation that never halts
NO_ANSWER = "no answer"


class Forest(NamedTuple):
    """Stored pointers, as indices. The sets are empty where the heap has no splay trees."""

    parents: tuple[int, ...]
    lefts: frozenset[int] = frozenset()  # the left children
    path_tops: frozenset[int] = frozenset()  # whose parent is that of their path
    flipped: frozenset[int] = frozenset()


class Frame(NamedTuple):
    """Both forests after one step of the model."""

    classical: Forest
    learned: Forest
    reading: "Reading"
    comparable: bool  # whether the twin has come equally far, and should have the same pointers


class Call(NamedTuple):
    name: str
    pair: tuple[int, int]
    expected: str
    answer: str
    frames: list[Frame]

    @property
    def wrong(self) -> bool:
        return self.answer != self.expected

    def __str__(self) -> str:
        return f"{self.name}{self.pair}"


@dataclass(frozen=True)
class Replay:
    model: str
    engine: str
    certified: bool
    calls: list[Call]

    @property
    def first_wrong(self) -> int | None:
        return next((number for number, call in enumerate(self.calls) if call.wrong), None)

    @property
    def moments(self) -> list[tuple[int, int]]:
        """Every frame, as the numbers of its call and of its step."""
        return [(i, step) for i, call in enumerate(self.calls) for step in range(len(call.frames))]

    def describe_model(self) -> str:
        state = "certified" if self.certified else "not certified"
        return f"{self.model} ({state}) on the {self.engine} engine"

    def describe_score(self) -> str:
        right, first = sum(not call.wrong for call in self.calls), self.first_wrong
        score = f"{right} of {len(self.calls)} answers right"
        return score if first is None else f"{score}; the first wrong one is operation {first + 1}"


class _Run(NamedTuple):
    """One operation on one structure."""

    answer: str
    steps: list[Step]
    nodes: list[list[int]]  # behind each window's numbers
    forests: list[Forest]  # before it, and after each step


def replay(
    model: Model,
    *,
    n: int = 12,
    ops: int | None = None,
    workload: str = "random",
    seed: int = 0,
    engine: str = "auto",
) -> Replay:
    """A union of each pair, or on a forest a toggle. It ends early where the model never halts."""
    ops = 3 * n // 2 if ops is None else ops
    if n > MAX_ELEMENTS or not 0 < ops <= MAX_PAIRS:
        raise ValueError(
            f"a picture holds at most {MAX_ELEMENTS} elements and {MAX_PAIRS} pairs, "
            f"not {n:,} and {ops:,}; lower --n or --ops"
        )
    us, vs = pairs(workload, n, ops, seed)
    sequence = list(zip(us.tolist(), vs.tolist(), strict=True))
    checkpoint = Checkpoint.load(model)
    learned, twin, names = _twins(checkpoint, n, seed, engine)
    if checkpoint.family == "stepwise":
        calls = _stepwise_calls(checkpoint, learned, twin, names, sequence)
    else:
        calls = _paper_calls(checkpoint, learned, twin, names[0], sequence, seed)
    return Replay(checkpoint.name, learned.engine, checkpoint.certified, list(calls))


def _twins(
    checkpoint: Checkpoint, n: int, seed: int, engine: str
) -> tuple[NeuralDSU | NeuralLinkCutTree, PointerStructure, list[str]]:
    """The learned structure, the classical one, and the operations to run on each pair."""
    kind = kind_of(checkpoint)
    if kind is None:
        raise ValueError(
            f"{checkpoint.name} is a model of {checkpoint.structure}, which has no classical twin "
            "to draw beside it: show takes union-finds and forests; try explain"
        )
    if kind == "dsu":
        sets = NeuralDSU.load(checkpoint, n, seed=seed, engine=engine, device="cpu")
        # A twin that ranks the elements alike has the same roots, which makes the two easy to read.
        keys = core_of(sets).engine.keys
        ranks = [keys[node] for node in range(1, n + 1)] if checkpoint.highest else None
        return sets, DSU(n, seed=seed, priorities=ranks), ["union"]
    forest = NeuralLinkCutTree.load(checkpoint, n, seed=seed, engine=engine, device="cpu")
    forest.toggle_many([], [])  # refuses a forest that never learned it
    if checkpoint.declaration == RULES["lct-full"].declaration:
        return forest, Stepped(RULES["lct-full"], n), ["toggle"]
    if checkpoint.declaration and "path_max" in checkpoint.declaration.operations:
        # Equal values go by index, so a path's maximum is the highest number drawn on it.
        return forest, Stepped(RULES["lct-max"], n), ["path_max", "toggle"]
    return forest, LinkCutTree(n), ["toggle"]


def _paper_calls(
    checkpoint: Checkpoint,
    learned: PointerStructure,
    twin: PointerStructure,
    name: str,
    sequence: list[tuple[int, int]],
    seed: int,
) -> Iterator[Call]:
    from adapters.pictures.attention import read_paper

    if name == "toggle":  # the model cannot tell u from v, and everts the higher
        priorities = Priorities(seed).first(len(twin))
        sequence = [(u, v) if priorities[u] > priorities[v] else (v, u) for u, v in sequence]
    readings = read_paper(checkpoint, len(twin), sequence, seed)
    for pair, reading in zip(sequence, readings, strict=True):
        expected, answer = (str(getattr(side, name)(*pair)) for side in (twin, learned))
        right, own = (Forest(tuple(side.pointers().tolist())) for side in (twin, learned))
        yield Call(name, pair, expected, answer, [Frame(right, own, reading, comparable=True)])


def _stepwise_calls(
    checkpoint: Checkpoint,
    learned: PointerStructure,
    twin: PointerStructure,
    names: Sequence[str],
    sequence: list[tuple[int, int]],
) -> Iterator[Call]:
    from adapters.pictures.attention import StepwiseReader

    reader = StepwiseReader(checkpoint)
    in_step = checkpoint.declaration == core_of(twin).engine.declaration
    for pair in sequence:
        for name in names:
            right, own = _run(twin, name, pair), _run(learned, name, pair)
            frames = []
            for taken, reading in enumerate(reader.read(own.steps, own.nodes), 1):
                ended = taken == len(own.steps)
                beside = -1 if ended else min(taken, len(right.steps)) * in_step
                comparable = (ended or in_step) and not checkpoint.chose_its_edits
                frames.append(Frame(right.forests[beside], own.forests[taken], reading, comparable))
            yield Call(name, pair, right.answer, own.answer, frames)
            if own.answer == NO_ANSWER:
                return


def _run(structure: PointerStructure, name: str, pair: tuple[int, int]) -> _Run:
    """Run an operation, then go over its recorded edits on a copy of the heap from before."""
    core = core_of(structure)
    engine, operation, declaration = core.engine, core.table[name], core.engine.declaration
    assert declaration is not None
    columns = engine.heap.table(len(structure)).T.tolist()
    registers = [pair[0] + 1, pair[1] + 1] + [0] * (len(declaration.registers) - 2)
    steps: list[Step] = []
    try:
        outcome, _ = engine.record(core.code(operation), registers[0], registers[1], steps)
        answer = str(operation.signature.decode(outcome))
    except ModelError:
        answer, steps = NO_ANSWER, steps[:STUCK_STEPS]

    by_name = dict(zip(declaration.fields, columns, strict=True))
    run = _Run(answer, steps, [], [_forest(by_name)])
    for window, edit in steps:
        _, nodes = look(declaration, window.phase, window.task, registers, columns, engine.keys)
        apply_edit(edit, nodes, registers, columns)
        run.nodes.append(nodes)
        run.forests.append(_forest(by_name))
    return run


def _forest(columns: dict[str, list[int]]) -> Forest:
    parent = next(iter(columns.values()))
    nodes = range(1, len(parent))
    parents = tuple((parent[node] or node) - 1 for node in nodes)
    if not {"left", "right", "flip"} <= columns.keys():
        return Forest(parents)
    left, right, flip = columns["left"], columns["right"], columns["flip"]
    return Forest(
        parents,
        frozenset(x - 1 for x in nodes if left[parent[x]] == x),
        frozenset(x - 1 for x in nodes if x not in (left[parent[x]], right[parent[x]])),
        frozenset(x - 1 for x in nodes if flip[x]),
    )
