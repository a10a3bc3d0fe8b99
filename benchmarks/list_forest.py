"""A link/cut tree with path sums as one would write it for Python alone: lists, and no checks."""


class ListForest:
    def __init__(self, n: int) -> None:
        self.up, self.left, self.right, self.values, self.sums = ([0] * (n + 1) for _ in range(5))
        self.flip = [False] * (n + 1)

    def link(self, u: int, v: int) -> None:
        self._access(u + 1)
        self._access(v + 1)
        self.up[u + 1] = v + 1

    def cut(self, u: int) -> None:
        self._access(u + 1)
        self.up[self.left[u + 1]] = self.left[u + 1] = 0

    def set_value(self, u: int, value: int) -> None:
        self._splay(u + 1)
        self.values[u + 1] = value

    def path_sum(self, u: int, v: int) -> int:
        self._access(u + 1)
        lca, towards_u = self._expose(v + 1)
        return self.sums[towards_u] + self.values[lca] + self.sums[self.right[lca]]

    def _access(self, x: int) -> None:
        self._expose(x)
        self._splay(x)

    def _expose(self, x: int) -> tuple[int, int]:
        left, right, sums = self.left, self.right, self.sums
        below = cut_off = 0
        while x:
            self._splay(x)
            cut_off, right[x] = right[x], below
            sums[x] = sums[left[x]] + self.values[x] + sums[below]
            below, x = x, self.up[x]
        return below, cut_off

    def _splay(self, x: int) -> None:
        up, left, right, flip = self.up, self.left, self.right, self.flip
        p = up[x]
        while left[p] == x or right[p] == x:
            g = up[p]
            if flip[g] or flip[p] or flip[x]:
                self._push(g, p, x)
            if left[g] == p or right[g] == p:
                self._rotate(p if (left[g] == p) == (left[p] == x) else x)
            self._rotate(x)
            p = up[x]
        if flip[x]:
            self._push(x)

    def _push(self, *nodes: int) -> None:
        left, right, flip = self.left, self.right, self.flip
        for x in nodes:
            if flip[x]:
                left[x], right[x], flip[x] = right[x], left[x], False
                flip[left[x]] ^= True
                flip[right[x]] ^= True

    def _rotate(self, x: int) -> None:
        up, left, right, sums = self.up, self.left, self.right, self.sums
        p = up[x]
        g = up[p]
        if left[p] == x:
            left[p] = inner = right[x]
            right[x] = p
        else:
            right[p] = inner = left[x]
            left[x] = p
        up[inner], up[p], up[x] = p, x, g
        if left[g] == p:
            left[g] = x
        elif right[g] == p:
            right[g] = x
        sums[p] = sums[left[p]] + self.values[p] + sums[right[p]]


class SubtreeListForest(ListForest):
    """With subtree sums too. `totals` are of a splay subtree and all that hangs on it."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.hanging, self.totals = [0] * (n + 1), [0] * (n + 1)

    def link(self, u: int, v: int) -> None:
        super().link(u, v)
        self._refresh(u + 1)
        self.hanging[v + 1] += self.totals[u + 1]

    def set_value(self, u: int, value: int) -> None:
        self._access(u + 1)
        self.values[u + 1] = value

    def subtree_sum(self, u: int) -> int:
        self._access(u + 1)
        return self.values[u + 1] + self.hanging[u + 1]

    def _expose(self, x: int) -> tuple[int, int]:
        right, totals = self.right, self.totals
        below = cut_off = 0
        while x:
            self._splay(x)
            cut_off, right[x] = right[x], below
            self.hanging[x] += totals[cut_off] - totals[below]
            self._refresh(x)
            below, x = x, self.up[x]
        return below, cut_off

    def _rotate(self, x: int) -> None:
        up, left, right, sums, totals = self.up, self.left, self.right, self.sums, self.totals
        p = up[x]
        g = up[p]
        if left[p] == x:
            left[p] = inner = right[x]
            right[x], other = p, right[p]
        else:
            right[p] = inner = left[x]
            left[x], other = p, left[p]
        up[inner], up[p], up[x] = p, x, g
        if left[g] == p:
            left[g] = x
        elif right[g] == p:
            right[g] = x
        value = self.values[p]
        sums[p] = sums[inner] + value + sums[other]
        totals[p] = totals[inner] + value + self.hanging[p] + totals[other]

    def _refresh(self, x: int) -> None:
        left, right, value = self.left[x], self.right[x], self.values[x]
        self.sums[x] = self.sums[left] + value + self.sums[right]
        self.totals[x] = self.totals[left] + value + self.hanging[x] + self.totals[right]
