from classical.graphs.spanning cimport SpanningState, spanning_state
from classical.link_cut.edge_elements cimport checked_edge

cdef _offer(SpanningState state, tuple edge)
cdef int _offer_all(SpanningState state, graph) except -1
cdef _added_elements(SpanningState state, graph)
