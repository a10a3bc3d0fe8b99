cimport cython

from classical.runtime.block cimport Block
from classical.runtime.node_pointers cimport Heap

@cython.locals(order=Block, waiting_for=Block, count=Py_ssize_t, done=Py_ssize_t)
cpdef tuple bottom_up(Heap heap)
