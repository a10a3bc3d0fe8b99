# Compiled so that no Python runs between the calls that replace an edge.
from classical.link_cut.edge_elements cimport EdgeElements

cdef _offer(EdgeElements parts, dict edges, total, tuple edge)
