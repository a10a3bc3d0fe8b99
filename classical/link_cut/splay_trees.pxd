cimport cython

from classical.memory.block cimport Block
from classical.memory.heap cimport Heap

@cython.locals(order=Block, waiting_for=Block, count=Py_ssize_t, done=Py_ssize_t)
cpdef tuple bottom_up(Heap heap)
