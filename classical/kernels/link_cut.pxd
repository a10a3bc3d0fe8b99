cimport cython
from libc.stdint cimport uint32_t

from classical.kernels.kernel cimport Kernel
from classical.link_cut.summaries cimport Summaries

ctypedef Py_ssize_t node

cdef const Py_ssize_t FIND, EVERT, PARENT_OF, CUT, CUT_EDGE, LINK, UNION, TOGGLE, CONNECTED
cdef const Py_ssize_t SET_VALUE, DEPTH, LCA, PATH_SUM, PATH_MIN, PATH_MAX
cdef const Py_ssize_t PARENT, LEFT, RIGHT, FLIP, W

cdef int _refresh(uint32_t* heap, Summaries summaries, node x) except -1
cdef void _push(uint32_t* heap, node x) noexcept
cdef int _rotate(uint32_t* heap, Summaries summaries, node x, node p, Py_ssize_t side) except -1
@cython.locals(side=Py_ssize_t, p_side=Py_ssize_t)
cdef int _splay(uint32_t* heap, Summaries summaries, node x) except -1
@cython.locals(below=node, cut_off=node)
cdef (Py_ssize_t, Py_ssize_t) _expose(uint32_t* heap, Summaries summaries, node x)
cdef int _access(uint32_t* heap, Summaries summaries, node x) except -1
cdef node _splay_outermost(uint32_t* heap, Summaries summaries, node x, Py_ssize_t side) except -1
cdef node _cut_above(uint32_t* heap, node x) noexcept
cdef node _cut_child(uint32_t* heap, Summaries summaries, node x, node child) except -1
cdef node _join(uint32_t* heap, Summaries summaries, Py_ssize_t operation, node u, node v) except -1
@cython.locals(lca=node, towards_u=node)
cdef node _query_path(uint32_t* heap, Summaries summaries, Py_ssize_t operation, node u, node v) except -1
@cython.locals(x=node, came_from=node)
cdef int _summarise(uint32_t* heap, Summaries summaries, Py_ssize_t rows) except -1
cdef node run(uint32_t* heap, Summaries summaries, Py_ssize_t operation, node u, node v) except -1
cdef int _append_in_order(uint32_t* heap, node x, Py_ssize_t mirrored, list nodes) except -1

cdef class LinkCutKernel(Kernel):
    cdef Summaries _summaries

    cpdef Py_ssize_t run(self, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
    cpdef int prepare(self, Py_ssize_t code) except -1
    cpdef int set_value(self, Py_ssize_t node, value) except -1
    cpdef latest_sum(self)
    @cython.locals(towards_u=node)
    cpdef read_path(self, node u, node lca, list nodes)
