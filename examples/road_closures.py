"""Close roads and open them again, and see what is cut off and what the cheapest network costs.

It runs on the classical forest and on the learned one side by side. Without a file, the roads are
a grid of streets with some missing.

python examples/road_closures.py [GRAPH_FILE]
"""

import sys
from random import Random

import networkx as nx

from adapters import read_graph
from classical import DynamicMST
from neuralds import NeuralLinkCutTree

random = Random(0)
if len(sys.argv) > 1:
    edges = list(read_graph(sys.argv[1]))
else:
    streets = nx.grid_2d_graph(20, 20).edges
    edges = [(u, v, random.randint(1, 9)) for u, v in streets if random.random() < 0.8]

# A file may list a road once for each direction. Closing it closes them all.
roads = {}
for number, (u, v, w) in enumerate(edges):
    roads.setdefault(frozenset((u, v)), {})[number] = u, v, w
places = list(dict.fromkeys(place for edge in edges for place in edge[:2]))
networks = DynamicMST(edges), DynamicMST(edges, NeuralLinkCutTree.load("lct-full"))
centre = places[len(places) // 2]
reachable = [place for place in places if networks[0].connected(centre, place)]
normal, agree = networks[0].weight, True


def report(what):
    global agree
    classical, learned = (
        (mst.weight, [place for place in reachable if not mst.connected(centre, place)])
        for mst in networks
    )
    agree &= classical == learned
    weight, cut_off = learned
    names = ", ".join(map(str, cut_off[:3])) + ", ..." * (len(cut_off) > 3)
    print(f"{what:<22}{weight:>12.10g}{weight - normal:>+12.6g}{len(cut_off):>9}  {names}")


print(f"{len(places):,} places and {len(roads):,} roads; what can be reached from {centre}?")
print(f"{'':<22}{'cheapest':>12}{'change':>12}{'cut off':>9}")
report("all open")
closed = random.sample(list(roads.values()), len(roads) // 8)
batches = [closed[start::4] for start in range(4)]
for batch in batches:
    for mst in networks:
        for number in (number for road in batch for number in road):
            mst.remove_edge(number)
    report(f"{len(batch):,} roads closed")
for batch in batches:
    for mst in networks:
        for edge in (edge for road in batch for edge in road.values()):
            mst.add_edge(*edge)
    report(f"{len(batch):,} roads reopened")
print("both forests agree:", agree)
print("back to the first weight:", networks[1].weight == normal)
