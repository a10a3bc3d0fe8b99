cimport cython

@cython.final
cdef class Operation:
    cdef readonly Py_ssize_t number, joins_if_false, joins_if_true
    cdef readonly str name, action
    cdef readonly object signature
