cimport cython

from classical.ids.elements cimport Elements, collect
from classical.core.engine cimport Engine
from classical.memory.native cimport fetch, small_integer
from classical.core.operations cimport Operation

cdef const Py_ssize_t _UNLEARNED

@cython.final
cdef class Core:
    cdef readonly str kind
    cdef readonly dict table
    cdef readonly Elements elements
    cdef readonly Engine engine
    cdef readonly Py_ssize_t merges
    cdef readonly object trace
    cdef readonly bint guarded
    cdef bytes _codes

    cpdef Py_ssize_t node(self, element) except -1
    cpdef Py_ssize_t ask(self, Operation operation, u, v) except -1
    cpdef Py_ssize_t operate(self, Operation operation, Py_ssize_t first, Py_ssize_t second) except -1
    cdef inline Py_ssize_t _run(self, Operation operation, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
    cdef inline int begin(self) except -1
    cdef inline int _require_idle(self) except -1
    cdef Py_ssize_t _record(self, Operation operation, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
    cdef inline Py_ssize_t _final(self, Operation operation, Py_ssize_t answer) except -1
    cpdef int note_key(self, Py_ssize_t node, key) except -1
    cpdef int set_trace(self, trace) except -1
    cpdef bint knows(self, Operation operation) except -1
    cpdef Py_ssize_t code(self, Operation operation) except -1
    cpdef bint hold(self) except -1
    cpdef int release(self, bint held) except -1
    cpdef int add(self, element) except -1
    cdef int _reserve(self, Py_ssize_t n) except -1
