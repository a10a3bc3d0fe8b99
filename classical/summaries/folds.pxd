cimport cython

from classical.runtime.block cimport Block
from classical.runtime.heap cimport Heap

ctypedef Py_ssize_t number

cdef const number _LEFT, _RIGHT, _FLIP
cdef object _NOTHING

@cython.final
cdef class Plan:
    cdef list items, cells, waiting
    cdef unsigned long long version

@cython.final
cdef class Folds:
    cdef object _combine
    cdef list _values, _folds
    cdef Block _known
    cdef unsigned long long _version

    cpdef get(self, number x)
    cpdef int set(self, number x, value) except -1
    cpdef int forget(self, number x) except -1
    @cython.locals(cell=number, x=number, backwards=number)
    cpdef int plan(self, Plan plan, Heap heap, number top, number towards_u, number towards_v) except -1
    @cython.locals(cell=number)
    cpdef carry_out(self, Plan plan)
    cdef _join(self, first, second)
