from classical.runtime.block cimport Block
from classical.runtime.engine cimport Engine
from classical.runtime.native cimport check_signals

cdef class ProgramEngine(Engine):
    cdef readonly object program
    cdef readonly Block paused
    cdef public Py_ssize_t fuel

    cpdef Py_ssize_t resume(self, Py_ssize_t fuel) except -1
    cpdef Py_ssize_t finish(self) except -1
