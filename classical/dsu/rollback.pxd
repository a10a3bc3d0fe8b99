from classical.core.core cimport Core
from classical.core.engine cimport Engine
from classical.core.operations cimport Operation
from classical.dsu.calls cimport Rings, UnionFindCalls, UnionFindCore
from classical.memory.block cimport Block

cdef Operation _FIND, _CONNECTED, _UNDO

cdef class RollbackKernel(Engine):
    cdef Rings rings
    cdef Py_ssize_t depth, unions_made
    cdef object identity
    cdef Block _history

    cpdef Py_ssize_t run(self, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
    cdef Py_ssize_t serial(self, Py_ssize_t depth) except -1
    cdef Py_ssize_t _root(self, Py_ssize_t node) except -1
    cdef int _undo(self) except -1

cdef RollbackKernel _kernel_of(Core core)

cdef class RollbackCore(UnionFindCore):
    cdef Rings rings(self)

cdef class RollbackCalls(UnionFindCalls):
    pass
