from classical.runtime.elements cimport collect
from classical.runtime.operations cimport Operation
from classical.runtime.structure cimport PointerStructure

cdef class DeclaredCalls(PointerStructure):
    cdef Operation _operation(self, name)
    cdef Py_ssize_t _keyed_node(self, x) except -1
