from classical.runtime.operations cimport Operation
from classical.runtime.structure cimport PointerStructure

cdef Operation _FIND, _UNION, _CONNECTED

cdef class SetCalls(PointerStructure):
    pass
