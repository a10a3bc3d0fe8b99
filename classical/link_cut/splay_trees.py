"""How a forest's heap holds its splay trees, for the code that reads them as a whole."""

from classical.memory.block import Block
from classical.memory.heap import Heap

FIELDS = ("parent", "left", "right", "flip")


def bottom_up(heap: Heap) -> tuple[Block, int]:
    """The nodes, each before its stored parent, and their number.

    Only a wrong model's pointers have cycles, and the nodes on those are left out.
    """
    order, waiting_for = Block(4), Block(4)
    order.reserve(heap.rows)
    waiting_for.reserve(heap.rows)
    nodes, children, count = order.words, waiting_for.words, 0
    for x in range(1, heap.rows):
        children[heap.words[heap.width * x]] += 1
    for x in range(1, heap.rows):
        if not children[x]:
            nodes[count] = x
            count += 1
    done = 0
    while done < count:
        parent = heap.words[heap.width * nodes[done]]
        children[parent] -= 1
        if parent and not children[parent]:
            nodes[count] = parent
            count += 1
        done += 1
    return order, count
