from classical.runtime.column cimport Column
from classical.runtime.keys cimport Keys

cdef class Values(Keys):
    cdef readonly Column column
    cdef Py_ssize_t _rows, _calls_until_recount
    cdef bint _summed, _has_floats, _has_infinities
    cdef object _largest, _total

    cpdef bint below(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef int reserve(self, Py_ssize_t rows) except -1
    cpdef get(self, Py_ssize_t node)
    cpdef int set(self, Py_ssize_t node, value) except -1
    cpdef int keep_sums(self) except -1
    cpdef int narrow_in_time(self) except -1
    cdef int _recount(self) except -1
    cdef int _note(self, value) except -1
    cdef int _narrowest(self) except -1
    cdef int _widen(self) except -1
    cdef int _check_summable(self, value) except -1

cpdef as_number(value, str what, owner)
