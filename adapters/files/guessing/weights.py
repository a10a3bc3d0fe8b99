"""Which column holds the weights, and the numbers that its text spells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from adapters.files.rows import Column, shown
from adapters.files.source import Source

_GROUPING = " '\u2019\u00a0\u202f"  # marks that can only separate thousands
_MINUS = "\u2212"


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GROUPING}]\d{{3}})+)"
    return rf"[-+{_MINUS}]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


_SPELLINGS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_NUMBER = "|".join(_SPELLINGS.values())
_EITHER_WAY = r"[-+]?[1-9]\d{0,2}\.\d{3}"
_ADVICE = "name the decimal mark with --decimal . or --decimal ,"

# Columns that number the rows, as spreadsheets, pandas and Gephi write them.
ROW_LABELS = frozenset({"", "#", "id", "edgeid", "index", "key", "row", "unnamed0"})


def is_number(text: str) -> bool:
    return re.fullmatch(_NUMBER, text, re.ASCII) is not None


def is_count(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,99}", text) is not None


def is_numeric(column: Column) -> bool:
    """Whether most filled cells are numbers; the others are then faults, to report by line."""
    sample = column.select(~column.empty()).head(1000)
    return len(sample) > 0 and bool(sample.matches(_NUMBER).mean() >= 0.5)


def plain_name(name: str) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold()) or name


def find_column(source: Source, line: int | None, names: Sequence[str], wanted: str) -> int | None:
    found = [j for j, name in enumerate(names) if name == wanted]
    found = found or [j for j, name in enumerate(names) if plain_name(name) == plain_name(wanted)]
    if len(found) > 1:
        raise source.error(line, f"{len(found)} columns are named {wanted!r}; rename all but one")
    return found[0] if found else None


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(shown, names[:20])) + (", ..." if len(names) > 20 else "") or "none"


def choose_weights(
    source: Source, line: int | None, columns: Sequence[tuple[str, Column]], kind: str
) -> Column | None:
    """Pick among the columns or attributes besides the endpoints; None means no weights."""
    if source.options.unweighted:
        return None
    names = [name for name, _ in columns]
    wanted = source.options.weight
    named = find_column(source, line, names, "weight" if wanted is None else wanted)
    if named is not None:
        return columns[named][1]
    if wanted is not None:
        cause = f"no {kind} {wanted!r} for --weight; besides the endpoints there are: "
        raise source.error(line, cause + listed(names))
    others = [(name, column) for name, column in columns if plain_name(name) not in ROW_LABELS]
    if not others:
        return None
    numeric = [(name, column) for name, column in others if is_numeric(column)]
    if len(numeric) != 1:
        raise source.error(
            line,
            f"no {kind} is named 'weight', and {'several are' if numeric else 'none is'} numeric "
            f"among {listed(names)}; choose one with --weight, or pass --unweighted",
        )
    source.notice(None, f"the weights are {shown(numeric[0][0])}, the only numeric {kind}")
    return numeric[0][1]


def default_to_one(column: Column, missing: NDArray[np.bool_]) -> Column:
    """Give weight 1 to the edges that have none, and say so if others have one."""
    if not missing.any():
        return column
    if not missing.all():
        count = f"{missing.sum():,} of {len(column):,}"
        line = int(column.lines[missing.argmax()])
        column.source.notice(line, f"an edge without a weight counts as 1 ({count} edges)")
    return replace(
        column, cells=pc.if_else(missing, pa.scalar("1", column.cells.type), column.cells)
    )


def parse_weights(column: Column | None, count: int, separator: str = "") -> NDArray[Any]:
    """int64 if every cell spells an integer, else float64; objects where either would round."""
    if column is None or column.source.options.unweighted:
        return np.ones(count, dtype=np.int64)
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
