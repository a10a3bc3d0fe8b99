cimport cython

from classical.runtime.block cimport Block
from classical.runtime.column cimport Column
from classical.runtime.values cimport Values

@cython.final
cdef class Summaries:
    cdef Values _values
    cdef Block _highest, _lowest, _sizes
    cdef Column _sums, _terms
    cdef readonly object total

    cpdef bint keep(self, str query, Py_ssize_t rows) except -1
    cpdef int follow_values(self) except -1
    cpdef int refresh(self, Py_ssize_t x, Py_ssize_t left, Py_ssize_t right) except -1
    cpdef Py_ssize_t highest(self, Py_ssize_t x, Py_ssize_t left, Py_ssize_t right) except -1
    cpdef Py_ssize_t lowest(self, Py_ssize_t x, Py_ssize_t left, Py_ssize_t right) except -1
    cpdef Py_ssize_t size(self, Py_ssize_t x) except -1
    cpdef int add_up(self, Py_ssize_t x, Py_ssize_t left, Py_ssize_t right) except -1
