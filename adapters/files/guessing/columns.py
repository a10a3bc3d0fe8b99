"""Which of a table's columns hold the nodes, and which the weights."""

import numpy as np
import pyarrow.compute as pc

from adapters.files.guessing.counts import Top
from adapters.files.guessing.names import (
    ROW_LABELS,
    WEIGHT_WORDS,
    find_column,
    listed,
    named_endpoints,
    plain_name,
)
from adapters.files.guessing.numbers import is_numeric, numbers_rows
from adapters.files.guessing.questions import question_endpoints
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
    if names and overhang and numbers_rows(cells[0]):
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


def choose_endpoints(
    source: Source, line: int | None, columns: NamedColumns, *, has_header: bool
) -> tuple[list[Column], NamedColumns]:
    """The two columns of nodes, and the other columns."""
    names = [name for name, _ in columns]
    chosen = _endpoints_by_name(source, line, names) or _leading_endpoints(
        source, line, columns, has_header
    )
    others = [column for j, column in enumerate(columns) if j not in chosen]
    return [columns[j][1] for j in chosen], others


def needed_columns(source: Source, names: list[str]) -> list[int]:
    """The columns to unpack: all of them, unless their names settle what is an edge."""
    options = source.options
    ends = None if options.matrix else _endpoints_by_name(source, None, names)
    if ends is not None and options.unweighted:
        return sorted(ends)
    weights = find_column(source, None, names, options.weight or "weight")
    return list(range(len(names))) if ends is None or weights is None else sorted({*ends, weights})


def _endpoints_by_name(
    source: Source, line: int | None, names: list[str]
) -> tuple[int, int] | None:
    if source.options.endpoints is None:
        return named_endpoints(names)
    i, j = (find_column(source, line, names, name) for name in source.options.endpoints)
    if i is None or j is None or i == j:
        raise source.error(line, f"--endpoints needs two of the columns {listed(names)}")
    return i, j


def _leading_endpoints(
    source: Source, line: int | None, columns: NamedColumns, has_header: bool
) -> tuple[int, int]:
    """The first two columns, after any that hold weights or row labels by their names."""
    names = [name for name, _ in columns]
    weight = plain_name(source.options.weight or "weight")
    free = [j for j, name in enumerate(names) if plain_name(name) != weight]
    while len(free) > 2 and _holds_no_nodes(*columns[free[0]]):
        free.pop(0)
    if len(free) < 2:
        raise source.error(
            line, f"cannot tell which of {listed(names)} hold the nodes; pass --endpoints"
        )
    question_endpoints(line, [columns[j] for j in free], len(columns), has_header=has_header)
    is_plain = len(names) == 3 or (len(names) == 2 and not has_header)
    if not is_plain or free[:2] != [0, 1] or (has_header and len(free) > 2):
        source.notice(line, f"the endpoints are the columns {listed([names[j] for j in free[:2]])}")
    return free[0], free[1]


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


def _holds_no_nodes(name: str, column: Column) -> bool:
    """Whether a leading column has weights or labels rows. An "id" that repeats is a node's."""
    plain = plain_name(name)
    if plain in ("", "unnamed0"):  # pandas' index, which may repeat
        return True
    if plain in ROW_LABELS:
        return len(pc.unique(column.cells)) == len(column)
    return plain in WEIGHT_WORDS and is_numeric(column)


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
