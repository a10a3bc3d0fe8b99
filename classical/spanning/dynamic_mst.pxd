# Compiled also so that no Python runs between the calls that replace an edge.
cimport cython

@cython.final
cdef class _Link:
    cdef public object number, u, v, w, a, b, element

cdef int _note(dict adjacent, _Link link) except -1
cdef int _forget(dict adjacent, _Link link) except -1
@cython.locals(seen=set, other_seen=set, waiting=list, other_waiting=list, neighbours=dict)
cdef set _smaller_side(dict adjacent, a, b)
@cython.locals(edges=dict, link=_Link)
cdef _Link _lightest_out(set side, dict spare, dict links, least, _Link best)
