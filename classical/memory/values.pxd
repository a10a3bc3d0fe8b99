from classical.memory.column cimport Column
from classical.memory.keys cimport Keys
from classical.memory.number_range cimport NumberRange

cdef class Values(Keys):
    cdef readonly Column column
    cdef readonly Py_ssize_t rows
    cdef Py_ssize_t _calls_until_recount
    cdef NumberRange _bounds

    cpdef bint below(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef int reserve(self, Py_ssize_t rows) except -1
    cpdef int make_room(self, Py_ssize_t node) except -1
    cpdef get(self, Py_ssize_t node)
    cpdef int set(self, Py_ssize_t node, value) except -1
    cpdef int narrow_in_time(self) except -1

cpdef as_number(value, str what, owner)
