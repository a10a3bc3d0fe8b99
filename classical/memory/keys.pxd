cdef class Keys:
    cpdef bint below(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef get(self, Py_ssize_t node)
    cpdef int reserve(self, Py_ssize_t rows) except -1

cdef class Seniority(Keys):
    cpdef bint below(self, Py_ssize_t a, Py_ssize_t b) except -1
    cpdef get(self, Py_ssize_t node)
