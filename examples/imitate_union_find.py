"""Record an ordinary union-find, and train a certified network to leave the same pointers.

python examples/imitate_union_find.py
"""

from random import Random

from classical import Recorder
from neuralds import NeuralDSU, train


class MyUnionFind:
    """Path halving, where the root of lower index wins. It knows nothing of neuralds."""

    def __init__(self, n):
        self.parent = list(range(n))

    def find(self, x):
        while self.parent[x] != x:
            self.parent[x] = self.parent[self.parent[x]]
            x = self.parent[x]
        return x

    def union(self, u, v):
        winner, loser = sorted([self.find(u), self.find(v)])
        self.parent[loser] = winner


def recorded(random, n=20):
    mine = MyUnionFind(n)
    recorder = Recorder(mine, pointers=lambda: mine.parent)
    for _ in range(n):
        recorder.union(random.randrange(n), random.randrange(n))
        recorder.connected(random.randrange(n), random.randrange(n))
        recorder.find(random.randrange(n))
    return recorder.trace


if __name__ == "__main__":
    random = Random(0)
    model = train("dsu-spec", traces=[recorded(random) for _ in range(300)], progress=True)
    print(model.training["explanation"])

    mine, learned = MyUnionFind(500), NeuralDSU.load(model, 500)
    for _ in range(500):
        pair = random.randrange(500), random.randrange(500)
        mine.union(*pair)
        learned.union(*pair)
    print("certified:", learned.certified)
    print("the same pointers on 500 elements:", learned.pointers().tolist() == mine.parent)
