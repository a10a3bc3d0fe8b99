cimport cython
from libc.stdint cimport uint32_t, uint64_t

from classical.ids.missing cimport is_missing
from classical.memory.block cimport Block
from classical.memory.native cimport check_signals, small_integer

cdef const Py_ssize_t _LIMIT
cdef const uint64_t _GOLDEN_RATIO, _LOW_HALF

@cython.final
cdef class HashTable:
    cdef readonly list items
    cdef Block _slots

    cdef Py_ssize_t find(self, item, Py_ssize_t code) except -1
    cdef int add(self, item, Py_ssize_t code) except -1
    cdef int _double(self) except -1
    @cython.locals(free=Py_ssize_t)
    cdef int truncate(self, Py_ssize_t count) except -1
    cdef HashTable copy(self)

cdef uint32_t _tag_of(uint64_t code) noexcept
cdef int _insert(Block slots, uint32_t tag, uint32_t place) except -1

@cython.final
cdef class Elements:
    cdef readonly Py_ssize_t dense, count
    cdef HashTable _others
    cdef bint _all_int64

    cdef Py_ssize_t lookup(self, element) except -1
    cdef Py_ssize_t find(self, element, Py_ssize_t code) except -1
    cdef Py_ssize_t node(self, element) except -1
    cpdef element(self, Py_ssize_t node)
    cdef list listed(self, list nodes)
    cdef Py_ssize_t add(self, element) except -1
    cdef Py_ssize_t append(self, element, Py_ssize_t code) except -1
    cdef int truncate(self, Py_ssize_t count) except -1
    cdef int fill_from(self, Elements other) except -1
    cdef Elements copy(self)

cdef Py_ssize_t checked_hash(element) except -1
cpdef Elements collect(source)
