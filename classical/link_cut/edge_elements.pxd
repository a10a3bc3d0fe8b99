cimport cython

from classical.memory.block cimport Block
from classical.core.core cimport Core
from classical.ids.missing cimport is_missing
from classical.memory.native cimport small_integer
from classical.memory.values cimport Values, as_number

@cython.final
cdef class EdgeElements:
    cdef readonly object forest, guard
    cdef readonly dict nodes
    cdef Core _core
    cdef list _ends, _unused
    cdef Values _values
    cdef Block _by_integer

    cpdef bint hold(self) except -1
    cpdef int release(self, bint held) except -1
    cpdef Py_ssize_t element_of(self, node) except -1
    cpdef Py_ssize_t new_node(self, value) except -1
    cpdef value(self, Py_ssize_t element)
    cpdef int set_value(self, Py_ssize_t element, value) except -1
    cpdef join(self, a, b, value)
    cpdef int split(self, element) except -1
    @cython.locals(element=Py_ssize_t)
    cpdef Py_ssize_t highest(self, a, b) except -1
