"""Bring your own network: train it, list its mistakes, certify it and run Kruskal on it.

python examples/own_network.py
"""

import networkx as nx
import torch
from torch import nn

from adapters import kruskal
from neuralds import NeuralDSU, mistakes, train, verify


class GatedNetwork(nn.Module):
    """Passes messages along each type of edge, into one GRU that every round shares."""

    def __init__(self, sizes):
        super().__init__()
        self.rounds = sizes.layers
        self.encoder = nn.Linear(sizes.features, sizes.width)
        self.messages = nn.Linear((sizes.edge_types + 1) * sizes.width, sizes.width)
        self.cell = nn.GRUCell(sizes.width, sizes.width)

    def forward(self, features, edges, present):
        h = self.encoder(features)  # [batch, tokens, width]
        for _ in range(self.rounds):
            heard = torch.einsum("bies,bsw->biew", edges, h).flatten(2)
            overall = (h * present[..., None]).sum(1, keepdim=True).expand_as(h)
            inputs = self.messages(torch.cat([heard, overall], dim=2))
            h = self.cell(inputs.flatten(0, 1), h.flatten(0, 1)).view_as(h)
        return h


# From traces alone, it gets windows wrong that no traced run has met.
options = {"network": GatedNetwork, "width": 32, "layers": 3, "learning_rate": 0.01}
wrong = mistakes(train("dsu", certify=False, **options))
print(f"from traces alone: {len(wrong)} wrong, {sum(x.traced for x in wrong)} of them in traces")
for mistake in wrong:
    print(mistake)

# Trained on until none is wrong, it is certified and its program is extracted.
train("dsu", **options).save("gated.safetensors")
certificate = verify("gated.safetensors", network=GatedNetwork)
print(f"certified on {certificate.windows} windows, margin {certificate.margin:.1f}")

graph = nx.les_miserables_graph()
asking = NeuralDSU.load("gated.safetensors", engine="network", network=GatedNetwork)
compiled = NeuralDSU.load("gated.safetensors")  # the program needs no network
for sets in (asking, compiled):
    print(f"Kruskal on the {sets.engine} engine: weight {kruskal(graph, sets).weight}")
