cimport cython
from libc.stdint cimport uint64_t

from classical.core.actions cimport Actions
from classical.core.guard cimport Guard
from classical.link_cut.folds cimport Folds, Plan
from classical.link_cut.rows cimport Rows
from classical.memory.block cimport Heap
from classical.memory.column cimport Column, Values, refuse_overflow
from classical.memory.numbers cimport Bounds

ctypedef Py_ssize_t whole

cdef whole _HAND_DOWN_FIRST, _HAND_DOWN, _HANG, _UNHANG, _REFRESH, _VISIT, _ADD_UP, _ADD_UP_BELOW
cdef whole _ADD_ALONG, _FIND_HIGHEST, _FIND_LOWEST, _COUNT, _COUNT_ALL, _COUNT_BELOW
cdef bytes _NEEDS
cdef int _SUMMED, _TOTAL

cdef class ForestValues(Values):
    cdef Heap _heap
    cdef Rows kept

    cdef int keep(self, int parts, added) except -1
    cdef int lay_out(self, Bounds bounds, whole node, value) except -1
    @cython.locals(rows=Rows)
    cdef int _lay_out_with(self, int parts, Bounds bounds, whole node, value) except -1
    cdef Column settled(self)

cdef Bounds _including(Bounds bounds, list numbers)

cdef class Summaries(Actions):
    cdef readonly ForestValues values
    cdef readonly Folds folds
    cdef Heap _heap
    cdef whole _query, _top, _towards_u, _towards_v
    cdef list _visited
    cdef bint _out_of_memory

    cpdef call(self, whole action, whole a, whole b, whole c)
    cpdef result(self, whole node)
    cdef int add_along(self, number, Guard guard) except -1
    cdef bint plan_fold(self, Plan plan) except -1
    cdef bint has_pending(self) except -1
    cdef bint keeps_totals(self) except -1
    @cython.locals(wanted=uint64_t)
    cdef _keep(self, int parts, added)
    cdef int _visit(self, whole node) except -1
    cdef _take_visited(self)
