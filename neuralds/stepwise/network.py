"""The stepwise Pointer Graph Network: one window in, one edit out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from classical.machine.declaration import Declaration
from classical.machine.window import TRUE, Edit, Window
from neuralds.checkpoint import Checkpoint
from neuralds.stepwise.tokens import Decisions, Inputs, Tokens

INFERENCE_BATCH = 512
_ATTENTION_WIDTH = 16
_MAX_LAYERS = 64


class StepwisePGN(nn.Module):
    """Shapes: B windows, T tokens, W width, S slots, F slots and bits, A attention.

    R counts the registers and the actions' arguments.
    """

    def __init__(self, declaration: Declaration, *, width: int = 48, layers: int = 4) -> None:
        super().__init__()
        if not 0 < layers <= _MAX_LAYERS:
            raise ValueError(f"a network has 1 to {_MAX_LAYERS} layers, not {layers}")
        self.config = {"width": width, "layers": layers}
        self.tokens = tokens = Tokens(declaration)
        self.encoder = nn.Linear(tokens.features, width)
        self.processor = nn.ModuleList(_Layer(width, tokens.edge_types) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.readout = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU())
        self.cell_masks = nn.Linear(width, tokens.fields)
        self.register_masks = nn.Linear(2 * width, tokens.registers + tokens.actions)
        self.keys = nn.Linear(width, _ATTENTION_WIDTH)
        self.cell_queries = nn.Linear(width, tokens.slots * _ATTENTION_WIDTH)
        targets = tokens.registers + tokens.arguments + 1
        self.register_queries = nn.Linear(2 * width, targets * _ATTENTION_WIDTH)
        self.task_decoder = nn.Linear(2 * width, 1 + len(declaration.tasks))
        self.phase_decoder = nn.Linear(2 * width, 1 + len(declaration.phases))

    def forward(self, inputs: Inputs) -> Decisions:
        edges, absent = inputs.edges.float(), ~inputs.present
        h = self.encoder(inputs.features.float())  # [B, T, W]
        for layer in self.processor:
            h = layer(h, edges, absent)
        h = self.norm(h)
        whole = self.readout(_largest(h, absent))  # [B, 2W]

        # What changes, and which actions are called. Only a node in view can be written through.
        cells = self.cell_masks(h).masked_fill(~inputs.is_node[..., None], -torch.inf)  # [B, T, F]
        masks = torch.cat([cells.flatten(1), self.register_masks(whole)], dim=1)

        # Where they go, and the answer, which alone may be TRUE.
        queries = torch.cat([self.cell_queries(h).flatten(1), self.register_queries(whole)], dim=1)
        queries = queries.view(len(h), -1, _ATTENTION_WIDTH)  # [B, T S + R + 1, A]
        attention = (queries @ self.keys(h).mT).nan_to_num()  # [B, T S + R + 1, T]
        barred = absent[:, None].repeat(1, attention.shape[1], 1)
        barred[:, :-1, TRUE] = True
        pointers = attention.masked_fill(barred, -torch.inf)
        return Decisions(masks, pointers, self.task_decoder(whole), self.phase_decoder(whole))

    def infer(self, windows: Sequence[Window]) -> Decisions:
        device = self.encoder.weight.device
        with torch.no_grad(), _full_float32():
            logits: Decisions = self(Inputs(*(x.to(device) for x in self.tokens.inputs(windows))))
        return logits

    def decide(self, windows: Sequence[Window]) -> list[Edit]:
        return self.tokens.edits(windows, self.infer(windows))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    @staticmethod
    def restore(checkpoint: Checkpoint) -> "StepwisePGN":
        """The checkpoint's network, on the CPU."""
        if checkpoint.declaration is None:
            raise ValueError(f"{checkpoint.name} is a model of the paper's family: it has no steps")
        try:
            with torch.device("meta"):  # no memory until the shapes have matched the weights'
                network = StepwisePGN(checkpoint.declaration, **checkpoint.config)
            state = {name: torch.tensor(x).float() for name, x in checkpoint.weights.items()}
            network.load_state_dict(state, assign=True)
        except (RuntimeError, TypeError, ValueError) as error:
            raise ValueError(f"the weights of {checkpoint.name} fit no network: {error}") from None
        return network.eval()


class _Layer(nn.Module):
    """Messages along each type of edge, and a maximum over all tokens."""

    def __init__(self, width: int, edge_types: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.own = nn.Linear(width, width)
        self.messages = nn.Linear(edge_types * width, width, bias=False)
        self.whole = nn.Linear(width, width, bias=False)
        self.update = nn.Linear(width, width)

    def forward(self, h: Tensor, edges: Tensor, absent: Tensor) -> Tensor:
        z = self.norm(h)
        received = (edges.flatten(1, 2) @ z).view(*z.shape[:2], -1)  # [B, T, edge types * W]
        mixed = self.own(z) + self.messages(received) + self.whole(_largest(z, absent))[:, None]
        updated: Tensor = h + self.update(mixed.relu())
        return updated


def _largest(h: Tensor, absent: Tensor) -> Tensor:
    return h.masked_fill(absent[..., None], -torch.inf).max(dim=1).values


@contextmanager
def _full_float32() -> Iterator[None]:
    """The certified margin allows for float32's rounding, not for TF32's or bfloat16's."""
    backends: Any = torch.backends
    settings = backends.cuda.matmul, backends.mkldnn.matmul
    before = [setting.fp32_precision for setting in settings]
    for setting in settings:
        setting.fp32_precision = "ieee"
    try:
        with torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
            yield
    finally:
        for setting, precision in zip(settings, before, strict=True):
            setting.fp32_precision = precision
