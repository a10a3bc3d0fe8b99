cimport cython

from classical.ids.elements cimport HashTable
from classical.ids.missing cimport first_missing
from classical.memory.native cimport check_signals, integers_in

@cython.locals(table=HashTable)
cdef tuple _number_objects(list us, list vs, str where)
@cython.locals(count=Py_ssize_t)
cpdef renumber(codes)
