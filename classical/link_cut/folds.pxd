cimport cython

from classical.memory.block cimport Block, Heap
from classical.memory.native cimport fetch

ctypedef Py_ssize_t number

cdef const number _LEFT, _FLIP
cdef object _NOTHING

@cython.final
cdef class Plan:
    cdef list items, done
    cdef Block steps
    cdef long long version

@cython.final
cdef class Folds:
    cdef object _combine
    cdef list _objects
    cdef Block _known
    cdef long long _version

    cdef get(self, number x)
    cdef int set(self, number x, value) except -1
    cdef int forget(self, number x) except -1
    @cython.locals(
        cell=number, row=number, backwards=number, count=number, waiting=number, child=number,
        side=number, i=number, node=number,
    )
    cdef bint plan(self, Plan plan, Heap heap, number top, number towards_u, number towards_v) except -1
    @cython.locals(cell=number, i=number)
    cdef carry_out(self, Plan plan)
    cdef _join(self, first, second)

cdef number _place(number cell) noexcept
