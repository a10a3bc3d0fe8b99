"""A baseline with no pointers and no graph: each node has a state, and only u's and v's change."""

import torch
from torch import Tensor, nn

from neuralds.paper.model import PGN, State, Step
from neuralds.paper.variants import variant_named


class NodeGRU(PGN):
    """A GRU updates each argument's state from the other's. The answer reads both, before that."""

    def __init__(
        self, variant: str, processor: object = "mpnn", *, width: int = 16, layers: int = 1
    ) -> None:
        if processor != "mpnn" or layers != 1:
            raise ValueError("node-gru passes no messages, so it takes no processor and no layers")
        nn.Module.__init__(self)
        self.variant, self.guide, self.width = variant_named(variant), None, width
        self.encoder = nn.Linear(2 * (1 + width), 2 * width)
        self.cell = nn.GRUCell(2 + width, width)
        self.decoder = nn.Linear(2 * width, 1)

    def forward(self, features: Tensor, state: State, forced: Tensor | None = None) -> Step:
        priorities, marked = features.unbind(-1)
        pair = (priorities + 2 * marked).topk(2).indices  # [B, 2], the higher priority first
        rows = pair[..., None].expand(-1, -1, self.width)
        own, ranks = state.latents.gather(1, rows), priorities.gather(1, pair)[..., None]
        encoded = self.encoder(torch.cat([ranks, own], dim=-1).flatten(1)).relu()
        heard = torch.cat([ranks, ranks.flip(1), own.flip(1)], dim=-1)
        updated = self.cell(heard.flatten(0, 1), own.flatten(0, 1)).view_as(own)
        return Step(
            encoded[:, None], State(state.latents.scatter(1, rows, updated), state.pointers)
        )

    def answer_logits(self, z: Tensor, h: Tensor) -> Tensor:
        logits: Tensor = self.decoder(z)
        return logits.squeeze(-1).squeeze(-1)
