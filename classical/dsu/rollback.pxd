from classical.dsu.rings cimport Rings
from classical.memory.block cimport Block
from classical.core.engine cimport Engine
from classical.core.operations cimport Operation
from classical.core.structure cimport Structure

cdef Operation FIND, UNION, CONNECTED, UNDO

cdef class RollbackKernel(Engine):
    cdef readonly Rings rings
    cdef readonly Py_ssize_t depth, unions_made
    cdef readonly object identity
    cdef Block _parents, _history

    cpdef Py_ssize_t run(self, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
    cpdef Py_ssize_t serial(self, Py_ssize_t depth) except -1
    cdef Py_ssize_t _root(self, Py_ssize_t node) except -1
    cdef int _undo(self) except -1

cdef class RollbackCalls(Structure):
    cdef RollbackKernel _kernel(self)
