"""The distinct steps in traces: what the first stage of training sees."""

from collections.abc import Iterable, Iterator
from random import Random

from classical import Rule, RuleError, Stepped, Trace
from classical.machine.engine import RuleEngine
from classical.machine.listing import Table
from classical.machine.window import Sight, Step

TRACE_SIZE = 20
TRACE_COUNT = 75


def workload_traces(rule: Rule, seed: int) -> Iterator[Trace]:
    if rule.workload is None:
        raise RuleError(f"{rule.declaration.name} has no workload: give it one, or pass traces")
    random = Random(seed)
    for _ in range(TRACE_COUNT):
        structure = Stepped(rule, TRACE_SIZE)
        with structure.trace(steps=True) as trace:
            rule.workload(structure, random)
        yield trace


def traced_steps(rule: Rule, traces: Iterable[Trace]) -> Table:
    table: Table = {}
    for number, trace in enumerate(traces, 1):
        if trace.declaration == rule.declaration:
            steps = {step: None for operation in trace for step in operation.steps}
        else:
            steps = dict.fromkeys(_replay(rule, trace, number))
        for window, edit in steps:
            if rule.edit(window) != edit:
                raise ValueError(
                    f"trace {number} does not follow the rule of {rule.declaration.name} "
                    f"({Sight(rule.declaration, window)})"
                )
            table[window] = edit
    if not table:
        raise ValueError("the traces hold no operations to learn from")
    return table


def _replay(rule: Rule, trace: Trace, number: int) -> Iterator[Step]:
    """The steps of a trace that was recorded without them."""
    name = rule.declaration.name
    if not trace.fresh:
        raise ValueError(
            f"trace {number} began on a structure in use and has no steps of {name}: "
            "record it with trace(steps=True)"
        )
    engine = RuleEngine(rule, trace.link_priorities)
    engine.reserve(trace.n)
    for operation in trace:
        if operation.name not in engine.operations:
            raise ValueError(f"trace {number} calls {operation.name}, which {name} does not have")
        first, second, *_ = (0 if x is None else x + 1 for x in (*operation.arguments, None, None))
        steps: list[Step] = []
        code = engine.operations.index(operation.name)
        if engine.record(code, first, second, steps)[1] != operation.changes:
            if rule.declaration.keyed and not trace.link_priorities and trace.structure == name:
                raise ValueError(
                    f"trace {number} holds no keys, so its steps cannot be replayed: "
                    "record it with trace(steps=True)"
                )
            raise ValueError(
                f"trace {number}, of a {trace.structure}, does not follow the rule of {name}"
            )
        yield from steps
