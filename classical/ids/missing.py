"""The values that stand for a missing id. As an element, one would join unrelated records."""

import sys
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np

# Each of these types has a value that differs from itself. pandas' NaT is a datetime.
_MAY_BE_NAN = (float, np.floating, Decimal, datetime, np.datetime64, np.timedelta64)


def is_missing(x: Any) -> bool:
    """Whether x is None, NaN, NaT, pandas' NA or an Arrow null."""
    if type(x) is int or type(x) is str or type(x) is tuple:
        return False
    if x is None:
        return True
    if isinstance(x, _MAY_BE_NAN):
        return bool(x != x)
    # A value of either library means that the library is loaded, so neither is imported here.
    if x is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    arrow_scalar: Any = getattr(sys.modules.get("pyarrow"), "Scalar", ())
    return isinstance(x, arrow_scalar) and not x.is_valid


def first_missing(items: list[Any]) -> int:
    """The position of the first missing id, or -1."""
    for position in range(len(items)):
        if is_missing(items[position]):
            return position
    return -1


def missing_error(x: object, where: str = "") -> ValueError:
    name = "NaN" if isinstance(x, (float, np.floating)) else repr(x)
    cause = f"{name} cannot be an element or a node, because it stands for a missing id"
    return ValueError(f"{where}: {cause}; drop or fill such entries first" if where else cause)
