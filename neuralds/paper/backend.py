"""A trained PGN behind `NeuralDSU` or `NeuralLinkCutTree`. Every answer is the network's own."""

import numpy as np
import torch

from classical.runtime.backend import Backend
from classical.runtime.elements import Nodes
from classical.runtime.priorities import Priorities
from neuralds.checkpoint import Checkpoint
from neuralds.device import pick_device
from neuralds.paper.model import PGN, State, node_features
from neuralds.paper.sequences import OPERATIONS, check_priorities, check_structure


class PaperBackend(Backend):
    """Offers the one operation that the model learned, at O(n) a call.

    A union-find also gets `find`, which only follows the model's pointers.
    """

    priorities: Priorities

    def __init__(self, checkpoint: Checkpoint, priorities: Priorities, device: str) -> None:
        super().__init__()
        check_structure(checkpoint.structure)
        check_priorities(priorities.given)
        self._structure = checkpoint.structure
        self._model = PGN.from_checkpoint(checkpoint).to(pick_device(device))
        if self._model.variant.graph == "true":
            raise ValueError("oracle-ptrs reads the true pointers, so it cannot run on its own")
        self.priorities = priorities
        self._n = 0
        self._state = self._model.start(1, 0)
        self._node_priorities = self._state.latents.new_empty(1, 0)
        self.bind()

    def bind(self) -> None:
        self.calls[OPERATIONS[self._structure]] = self._operate
        if self._structure == "dsu" and self._model.variant.graph in ("learned", "guide"):
            self.calls["find"] = self._find

    def grow(self, n: int) -> None:
        self._n = n  # the tensors follow at the next call, so that many adds cost one copy

    def pointers(self) -> Nodes:
        return self._parents().copy()

    @torch.no_grad()
    def _operate(self, first: int, second: int) -> int:
        self._catch_up()
        pair = self._state.pointers.new_tensor([[first - 1, second - 1]])
        z, self._state = self._model(node_features(self._node_priorities, pair), self._state)
        return int(self._model.answer_logits(z, self._state.latents) > 0)

    def _find(self, node: int, _: int) -> int:
        """The lowest node of the cycle that the pointers lead to; a root is a cycle of one."""
        parents = self._parents()
        place: dict[int, int] = {}
        index = node - 1
        while index not in place:
            place[index] = len(place)
            index = int(parents[index])
        return min(list(place)[place[index] :]) + 1

    def _parents(self) -> Nodes:
        self._catch_up()
        return np.asarray(self._state.pointers[0].cpu())

    def _catch_up(self) -> None:
        if self._node_priorities.size(1) < self._n:
            self._state = _extended(self._state, self._model.start(1, self._n))
            self._node_priorities = self._state.latents.new_tensor(
                self.priorities.first(self._n)[None]
            )


def _extended(state: State, start: State) -> State:
    """`state` for its own nodes, and `start` for the further ones."""
    known = state.pointers.size(1)
    return State(
        torch.cat([state.latents, start.latents[:, known:]], dim=1),
        torch.cat([state.pointers, start.pointers[:, known:]], dim=1),
        _extended(state.guide, start.guide) if state.guide and start.guide else None,
    )
