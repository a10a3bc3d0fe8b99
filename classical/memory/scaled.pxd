cimport cython

from classical.memory.number_range cimport NumberRange

# A scale is left a Python integer, so that the shifts are Python's.
cpdef infinite(scale)
@cython.locals(one=object)
cpdef scaled(number, scale)
cpdef unscaled(whole, scale, NumberRange bounds)
cpdef places(whole, scale)
cpdef rescaled(whole, old, new_scale)
