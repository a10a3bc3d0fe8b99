cimport cython
from libc.stdint cimport uint32_t

from classical.core.core cimport Core
from classical.core.operations cimport Operation
from classical.core.structure cimport SetCalls
from classical.ids.elements cimport Elements
from classical.memory.block cimport Block
from classical.memory.native cimport integers_in

ctypedef Py_ssize_t number

cdef Operation _FIND
cdef const number _NEXT, _SIZE

@cython.final
cdef class Rings:
    cdef Block _block

    cdef int reserve(self, number n) except -1
    cdef number size(self, number root) except -1
    cdef int set_size(self, number root, number size) except -1
    cdef int splice(self, number a, number b) except -1
    cdef list members(self, number node, Elements elements)

cdef class UnionFindCore(Core):
    cdef Rings _rings
    cdef number _unasked

    cdef number follow_join(self, Operation operation, number first, number second) except -1
    cdef operate_piece(self, Operation operation, uint32_t* pairs, number size)
    @cython.locals(rings=Rings)
    cdef Rings rings(self)
    @cython.locals(rings=Rings, latest=Block)
    cdef Rings _built_rings(self)

cdef class UnionFindCalls(SetCalls):
    pass

cdef UnionFindCore _core_of(SetCalls structure)
