cimport cython
from libc.stdint cimport int64_t, uint32_t

from classical.memory.block cimport Block
from classical.core.core cimport Core
from classical.memory.native cimport flags_in, integers_in
from classical.core.operations cimport Operation

cdef const Py_ssize_t _PIECE, _PADDING

@cython.locals(done=Py_ssize_t, size=Py_ssize_t, binary=bint, boolean=bint)
cpdef run_batch(Core core, Operation operation, firsts, seconds)
@cython.locals(true=Py_ssize_t)
cdef int _run_piece(Core core, Operation operation, uint32_t* pairs, Py_ssize_t size) except -1
