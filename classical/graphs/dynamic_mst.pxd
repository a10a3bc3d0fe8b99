# Compiled so that no Python runs between the calls that replace an edge.
cimport cython

@cython.final
cdef class _Link:
    cdef public object u, v, w
    cdef public Py_ssize_t a, b, element, slot
