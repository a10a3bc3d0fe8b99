cimport cython

from classical.link_cut.folds cimport Folds, Plan
from classical.link_cut.rows cimport Rows
from classical.memory.scaled cimport infinite, places, rescaled, scaled, unscaled
from classical.link_cut.splay_trees cimport bottom_up
from classical.core.actions cimport Actions
from classical.memory.block cimport Block
from classical.memory.heap cimport Heap
from classical.memory.number_range cimport NumberRange

ctypedef Py_ssize_t whole

cdef const whole _HAND_DOWN, _HANG, _UNHANG, _REFRESH, _ADD_ALONG, _ADD_UP, _FIND_HIGHEST
cdef const whole _FIND_LOWEST, _MARK, _VISIT, _COUNT, _COUNT_ALL, _COUNT_BELOW
cdef int _SUMMED, _TOTAL

cdef class Summaries(Actions):
    cdef readonly Rows rows
    cdef readonly Folds folds
    cdef public list visited
    cdef Heap _heap
    cdef NumberRange _bounds
    cdef Py_ssize_t _scale, _calls_until_recount, _found, _top, _towards_u, _towards_v

    cpdef call(self, whole action, whole a, whole b, whole c)
    cpdef whole found(self, whole node) except -1
    cpdef number(self, whole node)
    cpdef int keep(self, int needed) except -1
    cpdef bint keeps_totals(self) except -1
    cpdef value(self, whole x)
    cpdef int admit(self, number) except -1
    cpdef int store(self, whole x, number) except -1
    cpdef int set_aside(self, number) except -1
    cpdef bint plan_fold(self, Plan plan) except -1
    cdef _load(self, Py_ssize_t cell)
    cdef int _store(self, Py_ssize_t cell, number) except -1
    cdef int _widen(self) except -1
    cdef int _narrow_in_time(self) except -1
    @cython.locals(bounds=NumberRange, x=whole)
    cdef NumberRange _recounted(self, bint exact)
    cdef _restored(self, whole x)
    @cython.locals(
        heap=Heap, old=Rows, rows=Rows, order=Block, scale=whole, count=whole, x=whole, i=whole,
        parent=whole, above=whole, same_bits=bint,
    )
    cdef int _lay_out(self, int kept, NumberRange bounds) except -1
    cdef int _note_infinities(self) except -1
    @cython.locals(heap=Heap, order=Block, count=whole, x=whole, i=whole, at=whole)
    cdef int _hand_all_down(self) except -1
