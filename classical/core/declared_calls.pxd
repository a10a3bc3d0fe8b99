from classical.core.core cimport Core
from classical.core.structure cimport Structure
from classical.ids.elements cimport collect
from classical.memory.numbers cimport as_number

cdef class DeclaredCalls(Structure):
    pass

cdef Py_ssize_t _keyed_node(Core core, x) except -1
