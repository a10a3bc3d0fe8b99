cimport cython
from libc.stdint cimport int64_t

from classical.memory.block cimport Block
from classical.memory.exact cimport places, scaled, unscaled
from classical.memory.keys cimport Keys
from classical.memory.numbers cimport Bounds

cdef int _INTEGERS, _FLOATS, _OBJECTS
cdef int64_t _INFINITE

cdef class Column(Block):
    cdef readonly int kind, width
    cdef Bounds bounds
    cdef list objects

    cdef int reserve(self, Py_ssize_t rows) except -1
    cdef load(self, Py_ssize_t cell)
    cdef int store(self, Py_ssize_t cell, stored) except -1
    cdef as_stored(self, number)
    cdef as_number(self, stored)
    cdef int take_values(self, Column old, Py_ssize_t skipped) except -1
    cdef Bounds recounted(self, Bounds bounds, Py_ssize_t skipped)
    cdef _exact_value(self, Py_ssize_t node)

cdef class Values(Keys):
    cdef readonly Column column
    cdef readonly Py_ssize_t rows
    cdef Py_ssize_t _calls_until_recount

    cpdef bint below(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef int reserve(self, Py_ssize_t rows) except -1
    cpdef get(self, Py_ssize_t node)
    cpdef int set(self, Py_ssize_t node, value) except -1
    cdef Bounds bounds(self)
    cdef Bounds recounted(self, bint scaled, Py_ssize_t skipped=*)
    cdef count_call(self)
    cdef int lay_out(self, Bounds bounds, Py_ssize_t node, value) except -1
    cdef int fill(self, Column column, Py_ssize_t node, value) except -1
    cdef Column settled(self)

cdef int refuse_overflow(Bounds bounds) except -1
