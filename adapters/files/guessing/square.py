"""Whether a table is a square matrix, and which of its cells are labels."""

from dataclasses import dataclass, replace
from itertools import takewhile

from adapters.files.guessing.header import MAX_TITLES
from adapters.files.guessing.numbers import is_count, is_number, is_text, is_unset
from adapters.files.rows import Rows
from adapters.files.source import Source
from classical.ids.elements import Indices

_Grid = list[list[str]]


@dataclass(frozen=True)
class Square:
    source: Source
    entries: _Grid  # n rows of n cells, empty where the file has none
    lines: Indices
    row_labels: list[str] | None
    column_labels: list[str] | None
    titles: int = 0
    header_in_doubt: bool = False

    def diagonal(self) -> set[str]:
        return {row[i] for i, row in enumerate(self.entries)}


def find_square(rows: Rows) -> Square | None:
    if not 0 < len(rows) <= rows.widths.max(initial=0) + 2 + MAX_TITLES:
        return None
    grid = [rows.row(index) for index in range(len(rows))]
    width = max(map(len, grid))
    for titles in range(min(len(rows), MAX_TITLES)):
        square = _as_square(rows[titles:], grid[titles:])
        if square and (not titles or len(square.entries) > 1):
            return replace(square, titles=titles)
        filled = [cell for cell in grid[titles] if cell]
        # A lone number above the matrix counts its rows.
        if len(filled) > 1 and (len(filled) >= width - 1 or not any(map(is_text, filled))):
            break
    return None


def _as_square(rows: Rows, grid: _Grid) -> Square | None:
    margin = min(len(list(takewhile(lambda cell: not cell, row))) for row in grid)
    grid = [row[margin:] or [""] for row in grid]
    top, header = grid[0], rows.source.options.header
    in_doubt = header is None and _may_be_labelled(grid)
    if header is None:
        header = are_labels(top[1:]) or _repeats_the_first_column(grid)
        header |= len(grid) == len(top) + 1 == max(map(len, grid)) + 1
    first_row = 1 if header else 0
    body, n = grid[first_row:], len(grid) - first_row
    labelled = (header and len(top) == n + 1) or max(map(len, body), default=0) == n + 1
    labelled |= are_labels([row[0] for row in body])
    first_column = 1 if labelled else 0
    entries = [row[first_column:] for row in body]

    is_whole = (rows.widths[first_row:] - margin - first_column >= n).all()
    is_lower_triangle = all(len(row) - i in (0, 1) for i, row in enumerate(entries))
    longest = max(map(len, entries), default=0)
    if not n or not (is_whole or is_lower_triangle) or longest not in (n - 1, n):
        return None
    if (header and len(top) not in (n, n + first_column)) or any(map(is_text, entries[0][:1])):
        return None
    square = Square(
        rows.source,
        [row + [""] * (n - len(row)) for row in entries],
        rows.lines[first_row:],
        [row[0] for row in body] if labelled else None,
        top[-n:] if header else None,
        header_in_doubt=in_doubt,
    )
    # A table with a row or a column too many is square too, if numbers are taken for its labels.
    labels = [labels for labels in (square.row_labels, square.column_labels) if labels]
    is_sure = is_whole and longest == n and (len(labels) != 1 or are_labels(labels[0]))
    return square if is_sure or len(square.diagonal()) == 1 else None


def are_labels(cells: list[str]) -> bool:
    return len(cells) > 0 and 2 * sum(map(is_text, cells)) >= len(cells)


def _repeats_the_first_column(grid: _Grid) -> bool:
    """Whether the first row has the rows' labels, as a header does, and is not just symmetric."""
    (corner, *labels), column = grid[0], [row[0] for row in grid[1:]]
    if [corner, *labels] == column and len(grid[1]) > len(grid[0]):  # R writes no corner
        return True
    if not labels or sorted(labels) != sorted(column):
        return False
    return is_text(corner) or (not corner and grid[1][1:2] not in ([], [""]))


def _may_be_labelled(grid: _Grid) -> bool:
    """With an empty diagonal, ",101,102" may be a header or the first row of entries."""
    corner, *labels = grid[0]
    are_ids = len(set(labels)) == len(labels) > 1 and all(map(is_count, labels))
    repeats = sorted(labels) == sorted(row[0] for row in grid[1:])
    return not corner and are_ids and repeats and not any(grid[1][1:2])


def is_zero_or_unset(cell: str) -> bool:
    return is_unset(cell) or not cell.strip("-0.,e+")


def is_numbering(labels: list[str]) -> bool:
    """Whether the labels only count, as those of pandas (0, 1) and R (1, 2 or V1, V2) do."""
    numbers = [label.lstrip("VX") for label in labels]
    return len(labels) > 1 and any(
        numbers == [str(first + i) for i in range(len(labels))] for first in (0, 1)
    )


def repeats_labels(rows: Rows) -> bool:
    """Whether most of the first row's names also label rows, as in a matrix with extra lines."""
    if not 3 < len(rows) <= rows.widths.max() + MAX_TITLES:
        return False
    names = set(filter(is_text, rows.row(0)))
    sides = (rows[1:].column(j).cells.to_pylist() for j in (0, rows.widths[0] - 1))
    shared = max(len(names.intersection(side)) for side in sides)
    has_numbers = any(map(is_number, rows.row(len(rows) // 2)))
    return has_numbers and shared >= 3 and 2 * shared > len(names)


def looks_like_distances(square: Square) -> bool:
    """Whether a square table would make sense as a matrix, which few lists of edges do."""
    entries, n, options = square.entries, len(square.entries), square.source.options
    if n < 2 or any(is_text(cell) for row in entries[:20] for cell in row[:20]):
        return False
    if square.row_labels and sorted(square.row_labels) == sorted(square.column_labels or ()):
        return True
    diagonal = square.diagonal()
    is_hollow = all(map(is_zero_or_unset, diagonal))
    is_symmetric = entries == [list(column) for column in zip(*entries, strict=True)]
    if n == 2:
        return is_hollow and is_symmetric and entries[0][1] not in ("0", "1", "")
    if n == 3:  # "1 2 3 / 2 3 4 / 3 4 5" is symmetric too, but a matrix of similarities has ones
        has_fractions = any(cell.startswith(("0.", "0,", "-0.")) for cell in entries[0])
        return is_hollow or (is_symmetric and len(diagonal) == 1 and has_fractions)
    is_settled = options.weight is not None or (options.unweighted and n < 6)
    return is_hollow or is_symmetric or not (is_settled or square.column_labels)
