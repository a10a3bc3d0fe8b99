cimport cython

from classical.runtime.core cimport Core

@cython.final
cdef class EdgeElements:
    cdef readonly object forest, guard
    cdef Core _core
    cdef list _ends, _unused

    cpdef bint hold(self) except -1
    cpdef int release(self, bint held) except -1
    cpdef new_node(self, value)
    cpdef join(self, a, b, value)
    cpdef int split(self, element) except -1
    cpdef highest(self, a, b)
