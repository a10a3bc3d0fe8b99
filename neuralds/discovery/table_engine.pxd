cimport cython
from libc.stdint cimport int64_t, uint64_t

from classical.memory.block cimport Block
from classical.core.engine cimport Engine
from classical.memory.native cimport check_signals, integers_in

ctypedef Py_ssize_t number

cdef const number _ROOM
cdef number _HALT, _KEEP, _TRUE

cdef class TableEngine(Engine):
    cdef readonly object visits
    cdef readonly number cost, calls
    cdef object _arrays, _name
    cdef int64_t* _layouts
    cdef int64_t* _edits
    cdef int64_t* _trie
    cdef int64_t* _picks
    cdef int64_t* _visits
    cdef Block _scratch, _read_in
    cdef number _registers, _budget

    @cython.locals(i=number, operations=number)
    cpdef int play(self, calls, number limit) except -1
    @cython.locals(phase=number, task=number, row=number)
    cpdef number run(self, number code, number first, number second) except -1
    @cython.final
    @cython.locals(
        at=number, seen=number, value=number, digit=number, position=number, branch=number,
        ranked=number, rank=number, done=uint64_t, one=uint64_t,
    )
    cdef number _look(self, int64_t* scratch, number phase, number task) except -1
    @cython.final
    @cython.locals(at=number, position=number)
    cdef void _apply(self, int64_t* scratch, number row) noexcept
    cdef int _refuse(self, number phase, number task) except -1
