from classical.core.core cimport Core
from classical.core.operations cimport Operation
from classical.core.structure cimport SetCalls
from classical.link_cut.folds cimport Plan
from classical.link_cut.summaries cimport Summaries
from classical.memory.numbers cimport as_number

cdef Operation SET_VALUE, VALUE, ACCESS, DEPTH, SIZE, LCA, SUBTREE_SIZE, SUBTREE_SUM
cdef Operation PATH, PATH_ADD, PATH_FOLD, PATH_SUM, PATH_MIN, PATH_MAX
cdef bytes _IS_ON_NUMBERS

cdef class ValueCalls(SetCalls):
    pass

cdef Summaries _summaries(Core core)
cdef _checked(Core core, value, u)
cdef int _set_value(Core core, Py_ssize_t node, value) except -1
cdef int _check(Core core, Operation operation) except -1
cdef _result(Core core, Operation operation, Py_ssize_t a, Py_ssize_t b)
cdef _whole_result(Core core, Operation operation, Py_ssize_t a, Py_ssize_t b)
cdef _of_node(Core core, Operation operation, u)
cdef _of_path(Core core, Operation operation, u, v)
cdef _element_on_path(Core core, Operation operation, u, v)
cdef list _of_paths(Core core, Operation operation, us, vs)
cdef _elements_on_paths(Core core, Operation operation, us, vs)
