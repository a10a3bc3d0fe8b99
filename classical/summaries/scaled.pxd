cimport cython

from classical.runtime.reach cimport Reach

# A scale is left a Python integer, so that the shifts are Python's.
cpdef infinite(scale)
@cython.locals(one=object)
cpdef scaled(number, scale)
cpdef unscaled(whole, scale, Reach reach)
cpdef places(whole, scale)
cpdef rescaled(whole, old, new_scale)
