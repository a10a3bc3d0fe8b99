"""The numbers that a column's text spells, whichever decimal mark it has."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from adapters.files.rows import Column, shown

_GROUPING = " '\u2019\u00a0\u202f"  # marks that can only separate thousands
_MINUS = "\u2212"


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GROUPING}]\d{{3}})+)"
    return rf"[-+{_MINUS}]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


_SPELLINGS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_NUMBER = "|".join(_SPELLINGS.values())
_EITHER_WAY = r"[-+]?[1-9]\d{0,2}\.\d{3}"
_ADVICE = "name the decimal mark with --decimal . or --decimal ,"

SPREADSHEET_ERROR = r"#(?:N/A|REF!|VALUE!|NAME\?|NUM!|DIV/0!|NULL!)"
NO_VALUE = rf"(?i:|--?|\?|\\N|<?n/?a>?|nan|none|null|[-+]?inf(?:inity)?|∞|{SPREADSHEET_ERROR})"


def is_number(text: str) -> bool:
    return re.fullmatch(_NUMBER, text, re.ASCII) is not None


def is_unset(text: str) -> bool:
    """Whether a cell is empty, or holds a word such as NA that stands for no value."""
    return re.fullmatch(NO_VALUE, text) is not None


def is_text(text: str) -> bool:
    return not is_number(text) and not is_unset(text)


def is_count(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,99}", text) is not None


def is_numeric(column: Column) -> bool:
    """Whether most filled cells are numbers; the others are then faults, to report by line."""
    sample = column.select(~column.empty()).head(1000)
    return len(sample) > 0 and bool(sample.matches(_NUMBER).mean() >= 0.5)


def is_row_numbering(column: Column) -> bool:
    """Whether a column counts from 0 as pandas' index does, or from 1 as R's does."""
    cells = column.head(100).cells.to_pylist()
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def default_to_one(column: Column, missing: NDArray[np.bool_]) -> Column:
    """Give weight 1 to the edges that have none, and say so if others have one."""
    if not missing.any():
        return column
    if not missing.all() and not column.source.options.unweighted:
        count = f"{missing.sum():,} of {len(column):,}"
        line = int(column.lines[missing.argmax()])
        column.source.notice(line, f"an edge without a weight counts as 1 ({count} edges)")
    return replace(
        column, cells=pc.if_else(missing, pa.scalar("1", column.cells.type), column.cells)
    )


def parse_weights(column: Column | None, count: int, separator: str = "") -> NDArray[Any]:
    if column is None or column.source.options.unweighted:
        return np.ones(count, dtype=np.int64)
    return parse_numbers(column, separator)


def parse_numbers(column: Column, separator: str) -> NDArray[Any]:
    """int64 if every cell spells an integer, else float64; objects where either would round."""
    column.source.report("reading weights")
    column.refuse(column.empty(), lambda _: "the weight is empty")
    decimal = column.source.options.decimal
    try:
        values = None if decimal == "," else np.asarray(column.cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        values = None
    if values is None:
        column = _respell(column, decimal, separator)
        values = np.asarray(column.cells.cast(pa.float64()))
    elif separator in (";", "\t") and decimal is None:
        _question_points(column, separator)
    column.refuse(~np.isfinite(values), lambda cell: f"the weight {cell} is not a finite number")
    large = np.abs(values) >= 2**53
    if not large.any() and (values != np.floor(values)).any():
        return values
    whole = column.matches(r"[-+]?\d+")
    if not (large & whole).any():
        return values.astype(np.int64) if whole.all() else values
    cells = column.cells.to_pylist()
    exact = [int(cell) if w else float(cell) for cell, w in zip(cells, whole, strict=True)]
    fits = whole.all() and np.abs(values).max() < 2**63
    return np.array(exact, dtype=np.int64 if fits else object)


def _respell(column: Column, decimal: str | None, separator: str) -> Column:
    """Rewrite numbers that have decimal commas or thousands marks in the plain way."""
    fits = {mark: column.matches(pattern) for mark, pattern in _SPELLINGS.items()}
    column.refuse(~(fits["."] | fits[","]), lambda cell: f"the weight {cell} is not a number")
    if decimal is None:
        telling = fits["."] != fits[","]
        if telling.any():
            decimal = "." if fits["."][telling.argmax()] else ","
        elif separator == ";":  # spreadsheets separate with ";" where the comma is the decimal mark
            decimal = "," if column.matches(".*,.*").any() else "."
        else:
            column.refuse(
                column.matches(".*,.*"),
                lambda cell: f"the comma in {cell} may mark decimals or thousands; {_ADVICE}",
            )
            decimal = "."
    column.refuse(
        ~fits[decimal],
        lambda cell: f"the weight {cell} does not fit {decimal!r}, this file's decimal mark",
    )
    thousands = "," if decimal == "." else "."
    cells = pc.replace_substring_regex(column.cells, f"[{thousands}{_GROUPING}]", "")
    cells = pc.replace_substring(pc.replace_substring(cells, ",", "."), _MINUS, "-")
    return replace(column, cells=cells)


def _question_points(column: Column, separator: str) -> None:
    """Spreadsheets that separate with ";" or tabs may write a thousand as 1.000."""
    small = r"[-+]?\d{1,3}"
    if not all(part.matches(f"{small}|{_EITHER_WAY}").all() for part in (column.head(100), column)):
        return
    dotted = column.select(~column.matches(small))
    if not len(dotted):
        return
    line, cell = int(dotted.lines[0]), shown(dotted.text(0))
    # Among whole numbers below a thousand, three digits after every point look like thousands.
    among_integers = len(dotted) < len(column)
    if among_integers and separator == ";":
        cause = f"the point in {cell} may mark decimals or thousands; {_ADVICE}"
        raise column.source.error(line, cause)
    if among_integers or separator == ";":
        message = f"the point in {cell} is read as a decimal mark; for thousands, pass --decimal ,"
        column.source.notice(line, message)
