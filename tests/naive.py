"""Slow and obviously right structures, which the real ones are held against."""

from functools import reduce


class NaiveForest:
    def __init__(self, elements=(), combine=None):
        self.up, self.values, self.combine = {}, {}, combine
        for x in elements:
            self.add(x)

    def add(self, x):
        self.up.setdefault(x, None)
        self.values.setdefault(x, None if self.combine else 0)

    def ancestors(self, u):
        chain = [u]
        while self.up[chain[-1]] is not None:
            chain.append(self.up[chain[-1]])
        return chain

    def find(self, u):
        return self.ancestors(u)[-1]

    def parent(self, u):
        return self.up[u]

    def depth(self, u):
        return len(self.ancestors(u)) - 1

    def connected(self, u, v):
        return self.find(u) == self.find(v)

    def evert(self, u):
        chain = self.ancestors(u)
        self.up.update(zip(chain, [None, *chain], strict=False))

    def link(self, u, v):
        if self.up[u] is not None or self.connected(u, v):
            raise ValueError
        self.up[u] = v

    def cut(self, u, v=None):
        if v is not None and self.up[v] == u:
            u, v = v, u
        if self.up[u] is None or v not in (None, self.up[u]):
            raise ValueError
        self.up[u] = None

    def union(self, u, v):
        if self.connected(u, v):
            return False
        self.evert(u)
        self.link(u, v)
        return True

    def toggle(self, u, v):
        if u == v:
            raise ValueError
        self.evert(u)
        if self.connected(u, v):
            self.cut(v)
            return True
        self.link(u, v)
        return False

    def lca(self, u, v):
        if not self.connected(u, v):
            raise ValueError
        return next(x for x in self.ancestors(u) if x in self.ancestors(v))

    def path(self, u, v):
        top, from_u, from_v = self.lca(u, v), self.ancestors(u), self.ancestors(v)
        return [*from_u[: from_u.index(top)], top, *reversed(from_v[: from_v.index(top)])]

    def set_value(self, u, value):
        self.values[u] = value

    def value(self, u):
        return self.values[u]

    def path_sum(self, u, v):
        return sum(self.values[x] for x in self.path(u, v))

    def path_add(self, u, v, amount):
        for x in self.path(u, v):
            self.values[x] += amount

    def path_fold(self, u, v):
        values = [self.values[x] for x in self.path(u, v) if self.values[x] is not None]
        return reduce(self.combine, values) if values else None

    def below(self, u):
        return [x for x in self.up if u in self.ancestors(x)]

    def subtree_sum(self, u):
        return sum(self.values[x] for x in self.below(u))

    def subtree_size(self, u):
        return len(self.below(u))

    def size(self, u):
        return self.subtree_size(self.find(u))

    def path_min(self, u, v):
        return min(self.path(u, v), key=self._rank)

    def path_max(self, u, v):
        return max(self.path(u, v), key=self._rank)

    def _rank(self, x):
        return self.values[x], list(self.up).index(x)

    def sets(self):
        roots = dict.fromkeys(map(self.find, self.up))
        return [{x for x in self.up if self.find(x) == root} for root in roots]


class NaiveSets:
    """Every element holds its set's name: the member of highest priority."""

    def __init__(self, priorities):
        self.priorities = list(priorities)
        self.names = list(range(len(self.priorities)))

    def find(self, u):
        return self.names[u]

    def connected(self, u, v):
        return self.names[u] == self.names[v]

    def union(self, u, v):
        low, high = sorted([self.names[u], self.names[v]], key=self._rank)
        self.names = [high if name == low else name for name in self.names]
        return low != high

    def members(self, u):
        return {x for x, name in enumerate(self.names) if name == self.names[u]}

    def size(self, u):
        return len(self.members(u))

    def _rank(self, x):
        return self.priorities[x], x


def outcome(structure, name, *arguments):
    """A call's answer, or the type of its refusal."""
    try:
        answer = getattr(structure, name)(*arguments)
    except (KeyError, ValueError) as error:
        return type(error)
    return answer.tolist() if hasattr(answer, "tolist") else answer
