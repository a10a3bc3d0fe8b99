cimport cython

from classical.ids.hash_table cimport HashTable
from classical.ids.missing cimport is_missing
from classical.memory.native cimport check_signals, small_integer

cdef const Py_ssize_t _LIMIT

@cython.final
cdef class Elements:
    cdef readonly Py_ssize_t dense, count
    cdef HashTable _others
    cdef bint _all_int64

    cpdef Py_ssize_t lookup(self, element) except -1
    cpdef Py_ssize_t node(self, element) except -1
    cpdef element(self, Py_ssize_t node)
    cdef Py_ssize_t _find(self, element, Py_ssize_t code) except -1
    cpdef bint add(self, element, Py_ssize_t room) except -1

cpdef Elements collect(source)
