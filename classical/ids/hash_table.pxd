cimport cython
from libc.stdint cimport uint32_t, uint64_t

from classical.memory.block cimport Block

cdef const uint64_t _GOLDEN_RATIO, _LOW_HALF

@cython.final
cdef class HashTable:
    cdef readonly list items
    cdef Block _slots

    cpdef Py_ssize_t find(self, item, Py_ssize_t code) except -1
    cpdef int add(self, item, Py_ssize_t code) except -1
    cdef int _double(self) except -1

cdef uint32_t _tag_of(uint64_t code) noexcept
cdef int _insert(Block slots, uint32_t tag, uint32_t place) except -1
