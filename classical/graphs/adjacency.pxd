cimport cython

from classical.memory.block cimport Block
from classical.memory.column cimport Values

ctypedef Py_ssize_t number

cdef const number _NEXT, _PREVIOUS, _FAR, _END_WORDS, _FOREST, _SPARE, _MARK, _NODE_WORDS

@cython.final
cdef class Adjacency:
    cdef Block _ends, _nodes, _queue

    cdef int reserve(self, number node, number slot) except -1
    @cython.locals(side=number, end=number, head=number)
    cdef int add(self, number slot, number a, number b, bint in_forest) except -1
    @cython.locals(end=number, following=number, previous=number)
    cdef int remove(self, number slot) except -1
    @cython.locals(first=number, last=number, i=number, end=number)
    cdef number lightest_across(self, number a, number b, Values weights, least, number best) except -1
    @cython.locals(
        size=number, opened=number, newest=number, step=number, end=number, other_opened=number,
        other_newest=number, other_end=number, far=number,
    )
    cdef (Py_ssize_t, Py_ssize_t) _mark_smaller_side(self, number a, number b)
    @cython.locals(i=number)
    cdef int _unmark(self, number first, number last) except -1
