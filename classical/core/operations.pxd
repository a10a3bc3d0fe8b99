cimport cython

@cython.final
cdef class Operation:
    cdef readonly Py_ssize_t number, joins_if_false, joins_if_true
    cdef readonly bint by_actions
    cdef readonly str name
    cdef readonly object signature
