"""A table's columns, and which of them holds the weights."""

import numpy as np

from adapters.files.guessing.counts import Top
from adapters.files.guessing.endpoints import settled_endpoints
from adapters.files.guessing.names import (
    ROW_LABELS,
    find_column,
    listed,
    plain_name,
)
from adapters.files.guessing.numbers import is_numeric, is_row_numbering
from adapters.files.rows import Column, NamedColumns, Rows, shown
from adapters.files.source import Source


def name_columns(rows: Rows, top: Top, separator: str) -> tuple[Rows, NamedColumns]:
    """The rows that are edges, and their columns. Without a header those are "1", "2" and so on."""
    source, names = rows.source, top.names
    if names is not None:
        rows = _without_repeated_headers(rows, names)
    widest = int(rows.widths.max(initial=0))
    usual = max(3, int(np.median(rows.widths))) if names is None else len(names) + 1
    cells = [rows.column(j) for j in range(max(min(usual, widest), len(names or ())))]
    overhang = names is not None and len(cells) > len(names) and not cells[-1].empty().all()
    if names and overhang and is_row_numbering(cells[0]):
        source.notice(top.line, "the header is a cell short; the first column is read as an index")
        names = ["", *names]
    width = len(names) if names is not None else _usual_width(cells)
    mark = "spaces" if separator == " " else "the separator"
    cause = f"expected at most {width} cells; a name or a number that holds {mark} needs quotes"
    wide = rows
    for j in range(width, widest):
        wide = wide[wide.widths > j]
        wide.refuse(~wide.column(j).empty(), cause)
    labels = names or [str(j + 1) for j in range(width)]
    # A column with no name and no cells is a margin, or comes from a doubled separator.
    used = [j for j in range(width) if (names and names[j]) or not cells[j].empty().all()]
    if len(used) < 2:
        raise source.error(rows.line(0), "expected two nodes in each row")
    return rows, [(labels[j], cells[j]) for j in used]


def needed_columns(source: Source, names: list[str]) -> list[int]:
    """The columns to unpack: all of them, unless their names settle what is an edge."""
    options = source.options
    ends = None if options.matrix else settled_endpoints(source, None, names)
    if ends is not None and options.unweighted:
        return sorted(ends)
    weights = find_column(source, None, names, options.weight or "weight")
    return list(range(len(names))) if ends is None or weights is None else sorted({*ends, weights})


def choose_weights(
    source: Source, line: int | None, columns: NamedColumns, kind: str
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


def _usual_width(cells: list[Column]) -> int:
    """The columns up to the last that most rows fill; a weight may be rare, though."""
    common = [j for j, column in enumerate(cells) if column.empty().mean() < 0.5]
    return min(len(cells), max(3, max(common, default=0) + 1))


def _without_repeated_headers(rows: Rows, names: list[str]) -> Rows:
    """Files that were joined end to end keep each part's header."""
    repeated = rows.column(0).equal(names[0])
    for j, name in enumerate(names[1:], 1):
        repeated[repeated] = rows[repeated].column(j).equal(name)
    return rows[~repeated] if repeated.any() else rows
