from classical.core.operations cimport Operation
from classical.core.structure cimport PointerStructure

cdef Operation _FIND, _UNION, _CONNECTED

cdef class SetCalls(PointerStructure):
    pass
