from classical.runtime.engine cimport Engine

cdef class Kernel(Engine):
    pass
