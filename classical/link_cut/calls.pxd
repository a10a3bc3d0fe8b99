from classical.runtime.core cimport Core
from classical.runtime.operations cimport Operation
from classical.runtime.set_calls cimport SetCalls
from classical.runtime.values cimport as_number

cdef Operation UNION, LINK, CUT, CUT_EDGE, EVERT, PARENT, TOGGLE, SET_VALUE, DEPTH, LCA
cdef Operation PATH_SUM, PATH_MIN, PATH_MAX

cdef class ForestCalls(SetCalls):
    cdef Py_ssize_t _query(self, Operation operation, Py_ssize_t a, Py_ssize_t b) except -1
    cdef _element_on_path(self, Operation operation, u, v)
