cimport cython

@cython.final
cdef class NumberRange:
    cdef public bint summed
    cdef readonly bint scaled, has_floats, has_infinities
    cdef readonly Py_ssize_t scale
    cdef object _largest, _total

    cpdef int note(self, value) except -1
    cpdef int note_addition(self, value, count) except -1
    cpdef int note_places(self, Py_ssize_t places) except -1
    cdef _size(self, value)
    cpdef int kind(self) except -1
    cpdef int check_summable(self, value) except -1
