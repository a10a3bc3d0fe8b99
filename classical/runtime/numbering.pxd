cimport cython

from classical.runtime.hash_table cimport HashTable
from classical.runtime.missing cimport first_missing
from classical.runtime.native cimport check_signals, integers_in

@cython.locals(table=HashTable)
cdef tuple _number_objects(list us, list vs, str where)
@cython.locals(count=Py_ssize_t)
cpdef renumber(codes)
