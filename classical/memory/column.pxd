from libc.stdint cimport int64_t

from classical.memory.block cimport Block

cdef const int _INTEGERS, _FLOATS, _OBJECTS
cdef const int64_t _INFINITE

cdef class Column(Block):
    cdef readonly int kind
    cdef list objects

    cpdef int reserve(self, Py_ssize_t rows) except -1
    cpdef load(self, Py_ssize_t row)
    cpdef int store(self, Py_ssize_t row, number) except -1
    cpdef Column converted(self, int kind)
    cpdef bint below(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef restored(self, Py_ssize_t row)
