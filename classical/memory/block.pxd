from libc.stdint cimport int64_t, uint32_t

from classical.memory.native cimport enlarged, floats_in, integers_in, words_in

cdef class Block:
    cdef readonly Py_ssize_t row_bytes, rows
    cdef readonly bytearray memory
    cdef uint32_t* words
    cdef int64_t* integers
    cdef double* floats

    cpdef int reserve(self, Py_ssize_t rows) except -1
    cpdef Py_ssize_t rows_for(self, Py_ssize_t n) except -1
    cdef int _adopt(self, bytearray memory) except -1

cpdef Py_ssize_t grown_rows(Py_ssize_t rows, Py_ssize_t n) except -1
