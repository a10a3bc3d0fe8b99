cimport cython
from libc.stdint cimport uint32_t

from classical.core.actions cimport Actions
from classical.core.engine cimport Engine

ctypedef Py_ssize_t node

cdef Py_ssize_t FIND, EVERT, PARENT_OF, CUT, CUT_EDGE, LINK, UNION, TOGGLE, CONNECTED
cdef Py_ssize_t SET_VALUE, VALUE, DEPTH, PATH
cdef Py_ssize_t HANG, UNHANG, VISIT
cdef const Py_ssize_t HAND_DOWN, REFRESH
cdef bytes FINAL_ACTION
cdef const Py_ssize_t PARENT, LEFT, RIGHT, FLIP, W

cdef int _act(Actions summaries, Py_ssize_t action, node a, node b, node c) except -1
cdef int _hand_down(uint32_t* heap, Actions summaries, node x) except -1
cdef int _refresh(uint32_t* heap, Actions summaries, node x) except -1
cdef void _push(uint32_t* heap, node x) noexcept
cdef int _rotate(uint32_t* heap, Actions summaries, node x, node p, Py_ssize_t side) except -1
@cython.locals(side=Py_ssize_t, p_side=Py_ssize_t)
cdef int _splay(uint32_t* heap, Actions summaries, node x) except -1
@cython.locals(below=node, cut_off=node)
cdef (Py_ssize_t, Py_ssize_t) _expose(uint32_t* heap, Actions summaries, node x)
cdef int _access(uint32_t* heap, Actions summaries, node x) except -1
cdef node _splay_outermost(uint32_t* heap, Actions summaries, node x, Py_ssize_t side) except -1
cdef node _cut_above(uint32_t* heap, node x) noexcept
cdef node _cut_child(uint32_t* heap, Actions summaries, node x, node child) except -1
cdef node _join(uint32_t* heap, Actions summaries, Py_ssize_t operation, node u, node v) except -1
@cython.locals(lca=node, towards_u=node)
cdef node _query_path(uint32_t* heap, Actions summaries, Py_ssize_t operation, node u, node v) except -1
cdef node run(uint32_t* heap, Actions summaries, Py_ssize_t operation, node u, node v) except -1
@cython.locals(above=node, came_from=node, first=node, second=node)
cdef int _visit_in_order(uint32_t* heap, Actions summaries, node x, Py_ssize_t mirrored) except -1

cdef class LinkCutKernel(Engine):
    cpdef Py_ssize_t run(self, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
