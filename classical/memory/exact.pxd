cimport cython

# A scale is left a Python integer, so that the shifts are Python's.
cdef infinite(scale)
@cython.locals(one=object)
cdef scaled(number, scale)
cdef places(whole, scale)
cdef unscaled(whole, scale, bint has_infinities)
cdef _nearest_float(whole, scale)

@cython.final
cdef class ExactSum:
    cdef object _finite, _infinite
    cdef Py_ssize_t _floats

    @cython.locals(other=ExactSum)
    cdef ExactSum exchanged(self, old, new_term)
    cdef int _add(self, term, Py_ssize_t sign) except -1
