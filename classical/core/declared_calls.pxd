from classical.ids.elements cimport collect
from classical.core.operations cimport Operation
from classical.core.structure cimport PointerStructure

cdef class DeclaredCalls(PointerStructure):
    cdef Operation _operation(self, name)
    cdef Py_ssize_t _keyed_node(self, x) except -1
