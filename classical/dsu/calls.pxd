cimport cython

from classical.dsu.rings cimport Rings
from classical.core.core cimport Core
from classical.core.operations cimport Operation
from classical.core.set_calls cimport SetCalls

cdef Operation FIND, UNION, CONNECTED

cdef class UnionFindCalls(SetCalls):
    cdef Rings _rings

    cdef bint _union_with_rings(self, Py_ssize_t a, Py_ssize_t b) except -1
    @cython.locals(rings=Rings)
    cdef Rings _current_rings(self)
