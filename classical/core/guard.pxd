cimport cython

from classical.memory.native cimport thread_id

cdef const Py_ssize_t _BETWEEN_LOOKS

@cython.final
cdef class Guard:
    cdef public bint in_python, half_done
    cdef bint _locked
    cdef unsigned long _holder
    cdef Py_ssize_t _waiting
    cdef object _lock, _error

    cdef int hold(self) except -1
    cdef int release(self) except -1
    cdef int require_whole(self) except -1
    cdef int between_operations(self, Py_ssize_t done) except -1
    cdef int _hold_with_lock(self) except -1
