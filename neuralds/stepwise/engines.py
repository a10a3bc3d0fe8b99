"""The two ways to run a stepwise model: ask its network, or run the program extracted from it."""

from functools import cache, lru_cache
from typing import Any

from classical.machine.declaration import Declaration, RuleError
from classical.machine.running import Policy
from classical.machine.window import Edit, Step, Window
from classical.runtime.heap_backend import KernelBackend, MachineBackend, heap_for
from classical.runtime.priorities import Priorities
from neuralds.checkpoint import Checkpoint
from neuralds.device import pick_device
from neuralds.errors import ModelError
from neuralds.stepwise.program import Program


@lru_cache(maxsize=16)
def network_policy(checkpoint: Checkpoint, device: str) -> Policy:
    """The network's edit for a window, remembered once asked for."""
    from neuralds.stepwise.network import StepwisePGN

    network = StepwisePGN.restore(checkpoint).to(pick_device(device))

    @cache
    def decide(window: Window) -> Edit:
        return network.decide([window])[0]

    return decide


@lru_cache(maxsize=16)
def program_of(checkpoint: Checkpoint) -> Program:
    assert checkpoint.declaration is not None
    assert checkpoint.trees is not None
    return Program(checkpoint.declaration, checkpoint.trees)


class NetworkBackend(MachineBackend):
    def __init__(
        self,
        checkpoint: Checkpoint,
        declaration: Declaration,
        priorities: Priorities | None,
        device: str,
    ) -> None:
        self._checkpoint, self._device = checkpoint, device
        self._stuck = False
        super().__init__(declaration, network_policy(checkpoint, device), priorities)

    def run_on(
        self, words: Any, name: str, first: int, second: int, steps: list[Step] | None
    ) -> int:
        if self._stuck:
            raise ModelError
        try:
            return super().run_on(words, name, first, second, steps)
        except RuleError as error:
            self._stuck = True
            raise ModelError(f"{self._checkpoint.name} is wrong: {error}") from None

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_policy": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._policy = network_policy(self._checkpoint, self._device)


class CompiledBackend(KernelBackend):
    def __init__(
        self, checkpoint: Checkpoint, declaration: Declaration, priorities: Priorities | None
    ) -> None:
        self._checkpoint, self.declaration = checkpoint, declaration
        self.operations = tuple(declaration.operations)
        super().__init__(heap_for(declaration, priorities))

    def source(self) -> str:
        return program_of(self._checkpoint).source

    def policy(self) -> Policy:
        return program_of(self._checkpoint).edit
