cimport cython

from classical.link_cut.edge_elements cimport EdgeElements, GraphState, Link
from classical.memory.exact cimport ExactSum

cdef class SpanningState(GraphState):
    cdef EdgeElements elements
    cdef ExactSum total
    cdef Py_ssize_t n_edges
    cdef long long _arrivals

    @cython.locals(rival=Link)
    cdef Link offer(self, Link link)
    @cython.locals(old=object)
    cdef int exchange(self, Link leaving, Link coming) except -1

cdef SpanningState spanning_state(graph)
