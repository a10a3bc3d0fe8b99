from classical.link_cut.value_calls cimport ValueCalls
from classical.core.operations cimport Operation

cdef Operation LINK, CUT, CUT_EDGE, EVERT, PARENT, TOGGLE

cdef class ForestCalls(ValueCalls):
    pass
