"""Union-finds as people write them, which know nothing of this library: code to imitate."""

from random import Random

from classical import Recorder, Trace


class Halving:
    """The root of lower index goes under the other."""

    def __init__(self, n: int) -> None:
        self.parent = list(range(n))

    def find(self, x: int) -> int:
        parent = self.parent
        while parent[x] != x:
            parent[x] = parent[parent[x]]
            x = parent[x]
        return x

    def union(self, u: int, v: int) -> None:
        lower, higher = sorted((self.find(u), self.find(v)))
        self.parent[lower] = higher


class Splitting(Halving):
    def find(self, x: int) -> int:
        parent = self.parent
        while parent[x] != x:
            above = parent[x]
            parent[x] = parent[above]
            x = above
        return x


class Compression(Halving):
    def find(self, x: int) -> int:
        if self.parent[x] != x:
            self.parent[x] = self.find(self.parent[x])
        return self.parent[x]


class Rem(Splitting):
    def union(self, u: int, v: int) -> None:
        parent = self.parent
        while parent[u] != parent[v]:
            if parent[u] > parent[v]:
                u, v = v, u
            above = parent[u]
            parent[u] = parent[v]
            if above == u:
                return
            u = above


class BySize(Halving):
    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = [1] * n

    def union(self, u: int, v: int) -> None:
        smaller, larger = sorted((self.find(u), self.find(v)), key=self.size.__getitem__)
        if smaller != larger:
            self.parent[smaller] = larger
            self.size[larger] += self.size[smaller]


def traced(kind: type[Halving], n: int, seed: int) -> Trace:
    """3n calls on random elements: half are `union`s, and the rest `connected`s and `find`s."""
    random, mine = Random(seed), kind(n)
    recorder = Recorder(mine, pointers=lambda: mine.parent)
    for name in random.choices(("union", "connected", "find"), (2, 1, 1), k=3 * n):
        getattr(recorder, name)(*(random.randrange(n) for _ in range(1 + (name != "find"))))
    return recorder.trace
