cimport cython

from classical.link_cut.folds cimport Plan
from classical.link_cut.summaries cimport Summaries
from classical.core.core cimport Core
from classical.core.engine cimport Engine
from classical.core.operations cimport Operation
from classical.core.set_calls cimport SetCalls
from classical.memory.values cimport as_number

cdef Operation SET_VALUE, VALUE, ACCESS, DEPTH, SIZE, LCA, SUBTREE_SIZE, SUBTREE_SUM
cdef Operation PATH, PATH_ADD, PATH_FOLD, PATH_SUM, PATH_MIN, PATH_MAX
cdef bytes _NEEDS, _NUMERIC
cdef const Py_ssize_t _BETWEEN_LOOKS

cdef class ValueCalls(SetCalls):
    cdef _elements_on_paths(self, Operation operation, us, vs)
    cdef list _on_paths(self, Operation operation, us, vs)
    cdef int _look_up_from_batch(self, Py_ssize_t done) except -1
    cdef inline Summaries _summaries(self)
    cdef inline int _check(self, Operation operation) except -1
    cdef inline Summaries _ready(self, Operation operation)
    cdef inline _checked(self, value, u)
    cdef int _set_value(self, Py_ssize_t node, value) except -1
    cdef _number(self, Operation operation, Py_ssize_t a, Py_ssize_t b)
    cdef Py_ssize_t _node_on_path(self, Operation operation, Py_ssize_t a, Py_ssize_t b) except -1
    cdef _element_on_path(self, Operation operation, u, v)
