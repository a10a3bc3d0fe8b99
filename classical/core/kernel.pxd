from classical.core.engine cimport Engine

cdef class Kernel(Engine):
    pass
