from libc.stdint cimport uint64_t

cdef class Actions:
    cdef public uint64_t wanted

    cpdef call(self, Py_ssize_t action, Py_ssize_t a, Py_ssize_t b, Py_ssize_t c)
    cpdef result(self, Py_ssize_t node)
