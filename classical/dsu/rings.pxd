cimport cython

from classical.memory.block cimport Block
from classical.ids.elements cimport Elements
from classical.memory.native cimport integers_in

cdef const Py_ssize_t _NEXT, _SIZE

@cython.final
cdef class Rings:
    cdef public Py_ssize_t merges
    cdef Block _block

    cpdef int reserve(self, Py_ssize_t n) except -1
    cpdef Py_ssize_t size(self, Py_ssize_t root) except -1
    cpdef int set_size(self, Py_ssize_t root, Py_ssize_t size) except -1
    cpdef int splice(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef set members(self, Py_ssize_t node, Elements elements)

@cython.locals(rings=Rings, latest=Block)
cpdef Rings rings_of(roots, Py_ssize_t n)
