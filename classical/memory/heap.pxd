cimport cython

from classical.memory.block cimport Block

cdef class Heap(Block):
    cdef readonly Py_ssize_t width
    cdef readonly tuple loops

    @cython.locals(loop=Py_ssize_t)
    cpdef int reserve(self, Py_ssize_t rows) except -1
