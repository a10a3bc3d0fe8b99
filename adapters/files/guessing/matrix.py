"""What the labels, the zeros and the empty half of a square table mean."""

import numpy as np

from adapters.files.guessing.names import plain_name
from adapters.files.guessing.numbers import is_count, is_number
from adapters.files.guessing.square import Square, are_labels, is_numbering, is_zero_or_unset
from adapters.files.rows import Column, Mask, as_texts, shown
from classical.ids.elements import Indices

_ENTRIES_OR_LABELS = "the first row may be entries or labels; pass --no-header or --header"


def labels_of(square: Square) -> tuple[Column | None, Indices]:
    """The nodes' names in the order of the rows, and the node of each column."""
    source, lines = square.source, square.lines
    if square.header_in_doubt:
        raise source.error(int(lines[0]), _ENTRIES_OR_LABELS)
    _question_triangle(square)
    rows, columns, order = square.row_labels, square.column_labels, np.arange(len(lines))
    if rows == columns and rows and source.options.header is None:
        _check_numbers_as_labels(square, rows)
    if rows and columns and rows != columns:
        if sorted(rows) == sorted(columns):
            order = np.array([rows.index(label) for label in columns])
        elif is_numbering(rows):
            rows = None
        elif not is_numbering(columns):
            for line, row, column in zip(lines.tolist(), rows, columns, strict=True):
                if plain_name(row) != plain_name(column):  # R writes "New York" as "New.York"
                    raise source.error(
                        line,
                        f"row {shown(row)} meets column {shown(column)}, but the first column and "
                        "the first row must hold the same labels",
                    )
    names = rows or columns
    if names is None:
        return None, order
    labels = Column(source, as_texts(names), lines)
    repeats = np.array([names.index(name) != i for i, name in enumerate(names)])
    labels.refuse(repeats & ~labels.empty(), lambda cell: f"the label {cell} is used twice")
    return labels, order


def _check_numbers_as_labels(square: Square, labels: list[str]) -> None:
    """A symmetric matrix whose first cell is empty or spoiled looks like a labelled one."""
    if is_numbering(labels) or not all(map(is_number, labels)):
        return
    source, line = square.source, int(square.lines[0]) - 1
    if not all(map(is_count, labels)):
        raise source.error(line, _ENTRIES_OR_LABELS)
    source.notice(line, "the first row and column are read as labels; if not, pass --no-header")


def _question_triangle(square: Square) -> None:
    """With an empty diagonal, a triangle has an empty row and column, which pass for a margin.

    What is left looks like a smaller triangle, so labels or a diagonal of zeros must show the size.
    """
    entries, rows, columns = square.entries, square.row_labels, square.column_labels
    has_lower = any(any(row[:i]) for i, row in enumerate(entries))
    # A first row of "0,1,2" may be pandas' header, in the place of a lower triangle's empty row.
    first = 1 if columns is None and is_numbering(entries[0]) else 0
    has_upper = any(any(entries[i][i + 1 :]) for i in range(first, len(entries)))
    has_diagonal = all(cell and is_zero_or_unset(cell) for cell in square.diagonal())
    has_labels = are_labels(rows or columns or []) or (rows and rows == columns)
    if not ((has_lower and has_upper) or has_diagonal or has_labels):
        raise square.source.error(
            int(square.lines[0]),
            "cannot tell where this triangle's diagonal is; fill it with 0, or give the rows and "
            "the columns the same labels",
        )


def distances_among(cells: Column, zero: Mask, upper: Mask) -> Mask:
    """Which entries are distances. `np.triu` leaves a triangle of zeros, which are not."""
    source, kept = cells.source, np.ones(len(cells), dtype=bool)
    for half in upper, ~upper:
        if half.any() and zero[half].all() and not zero.all():
            source.notice(None, "one triangle holds only zeros, so only the other is read")
            kept = ~half
    if (zero & kept).any():
        source.notice(
            int(cells.lines[(zero & kept).argmax()]),
            "a 0 off the diagonal is read as a distance; if 0 means no edge, pass --adjacency",
        )
    return kept
