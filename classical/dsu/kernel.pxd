from libc.stdint cimport uint32_t

from classical.core.engine cimport Engine
from classical.memory.keys cimport Keys
from classical.memory.native cimport fetch_ahead

cdef const Py_ssize_t FIND, CONNECTED

cdef Py_ssize_t _find(uint32_t* parent, Py_ssize_t x) noexcept
cdef Py_ssize_t run(uint32_t* parent, Keys priorities, Py_ssize_t operation, Py_ssize_t u, Py_ssize_t v) except -1

cdef class DSUKernel(Engine):
    cpdef Py_ssize_t run(self, Py_ssize_t code, Py_ssize_t first, Py_ssize_t second) except -1
    cdef int run_many(self, Py_ssize_t code, uint32_t* pairs, Py_ssize_t count) except -1
