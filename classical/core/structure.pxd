from classical.core.core cimport Core

cdef class Structure:
    cdef readonly Core _core

cdef class PointerStructure(Structure):
    pass
