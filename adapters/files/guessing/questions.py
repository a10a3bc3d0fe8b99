"""Tables that fit two readings. Each is refused, with the options that settle it."""

import shlex

import numpy as np
import pyarrow.compute as pc

from adapters.files.guessing.counts import Top
from adapters.files.guessing.names import named_endpoints, twins
from adapters.files.guessing.numbers import NO_VALUE, is_number, is_numeric, numbers_rows
from adapters.files.guessing.square import find_square, looks_like_distances, repeats_labels
from adapters.files.rows import Column, NamedColumns, Rows, shown

_FRACTION = r"[-+]?(\d*[.,]\d*[1-9]\d*|[\d.,]+[eE]-\d+)"
_TUPLES = r"\([^()\t]*,[^()\t]*\) +[^\t]*|[^\s,;|]+ +\([^()\t]*,[^()\t]*\)( [^\t]*)?"
_WORDS_BEFORE_DICT = r"""([^\s,;|"{]+ +){3,}\{('.*)?\}"""
_SAVE_AGAIN = 'save it with tabs between the names, as networkx does with delimiter="\\t"'


def question_matrix(rows: Rows) -> None:
    source = rows.source
    if source.options.endpoints:
        return
    square = find_square(rows)
    if square is None or not looks_like_distances(square):
        if repeats_labels(rows):
            raise source.error(
                rows.line(0),
                "the rows and the columns have the same names, like a matrix. Keep only the names, "
                "in the first row and column, and the numbers between them; then pass --matrix. "
                "If each row is one edge, pass --endpoints with its two columns of nodes",
            )
        return
    names = square.column_labels
    if names and not square.row_labels and named_endpoints(names):
        return
    advice = "pass --matrix for a matrix of distances, or --adjacency for an adjacency matrix"
    off_diagonal = (row[:i] + row[i + 1 :] for i, row in enumerate(square.entries))
    if any(cell and not cell.strip("0.,e+") for row in off_diagonal for cell in row):
        advice += ", where 0 means no edge"
    first_two = ["1", "2"] if names is None else [] if square.row_labels else names[:2]
    raise source.error(
        rows.line(square.titles),
        f"this table is square, like a matrix; {advice}. If each row is one edge, pass "
        + (_option(first_two) if first_two else "--endpoints with its two columns of nodes"),
    )


def refuse_networkx_names(lines: Column) -> None:
    """networkx puts no quotes around names such as "New Port" or "(0, 0)", so none can be read."""
    if lines.source.options.endpoints is None:
        first = lines.head(100)
        tuples = first.matches(_TUPLES) & ~first.matches(r".*\)\s*[,;|].*")
        first.refuse(
            tuples | first.matches(_WORDS_BEFORE_DICT),
            lambda line: f"the names in {line} hold spaces or commas; {_SAVE_AGAIN}",
        )


def question_spaces(rows: Rows, top: Top) -> None:
    """Where spaces separate the cells, "Old Town Bay 3" may have two names or three."""
    options = rows.source.options
    # A row that ends in a number is no true header, though its words made it look like one.
    is_header = top.names is not None and not is_number(top.names[-1])
    if options.endpoints or is_header:
        return
    rows = rows[top.rows - (top.names is not None and top.rows > 0) :]
    u, v, third = (rows.column(j) for j in range(3))
    is_word = ~third.matches(rf"[-+\x{{2212}}]?[.,]?\d.*|{NO_VALUE}")
    if not is_word.any() or (is_numeric(u) and is_numeric(v)):
        return
    is_even = rows.widths.min() == rows.widths.max()
    if is_even and rows.widths[0] == 3 and not options.unweighted and is_numeric(third):
        return  # a faulty weight, which is reported as one
    # In "a b road 2 / b c rail 3" nodes turn up on both sides, and the third word is never a node.
    words = third.select(is_word)
    is_note = _overlap(u, v) and not _overlap(words, u) and not _overlap(words, v)
    if (is_even and (is_note or options.weight is not None)) or (u.matches(".* .*").any()):
        return
    first = int(is_word.argmax())
    raise rows.source.error(
        rows.line(first),
        f"the names in {shown(' '.join(rows.row(first)))} may hold spaces, which also separate "
        f"them; {_SAVE_AGAIN}. If each name is one word, pass --endpoints 1 2",
    )


def question_endpoints(
    line: int | None, columns: NamedColumns, width: int, *, has_header: bool
) -> None:
    """Refuse a table whose nodes may not be in the first two of `columns`.

    `columns` are those that could hold nodes, and `width` counts all the table's columns.
    """
    if len(columns) < 3:
        return
    names = [name for name, _ in columns]
    other = (
        _after_scores(columns)
        or (_later_twins(names) if has_header else None)
        or ((1, 2) if _after_row_numbers(columns, width, has_header) else None)
    )
    if other is not None:
        raise columns[0][1].source.error(
            line,
            "cannot tell which columns hold the nodes; pass "
            f"{_option([names[j] for j in other])} or {_option(names[:2])}",
        )


def _after_scores(columns: NamedColumns) -> tuple[int, int] | None:
    """If one of the first two columns holds fractions, return two that are likelier nodes."""
    if not any(_has_fractions(column) for _, column in columns[:2]):
        return None
    whole = [j for j, (_, column) in enumerate(columns) if not _has_fractions(column)]
    if len(whole) < 2:
        return None
    i, j = _later_twins([columns[j][0] for j in whole]) or (0, 1)
    return whole[i], whole[j]


def _later_twins(names: list[str]) -> tuple[int, int] | None:
    """Find two columns named like "id_l" and "id_r" that are not simply the first two."""
    for i, j, stem in twins(names):
        if i < 2 or stem.endswith("id"):
            return None if (i, j) == (0, 1) else (i, j)
    return None


def _after_row_numbers(columns: NamedColumns, width: int, has_header: bool) -> bool:
    """Whether the first column may number or score the rows, with the nodes in the next two."""
    first, second, third = (column for _, column in columns[:3])
    if not is_numeric(first) or is_numeric(second) != is_numeric(third):
        return False
    if not is_numeric(second):
        return not third.empty().any()  # "km, city, city"
    if len(first) < 2 or not first.head(100).matches(r"\d{1,18}").all() or _has_fractions(third):
        return False
    if not (np.diff(first.head(100).cells.cast("int64")) > 0).all():
        return False
    if width == 3:  # "1 2 5 / 2 3 6" is a path, though its first column counts
        return numbers_rows(first) and _overlap(second, third) and not _overlap(first, second)
    are_neighbours = not has_header and int(columns[2][0]) - int(columns[1][0]) == 1
    return (numbers_rows(first) and are_neighbours) or _overlap(second, third)


def _has_fractions(column: Column) -> bool:
    # Sorted scores may start with many ones, so the sample is spread over the column.
    sample = column[:: len(column) // 1000 + 1]
    return is_numeric(sample) and bool(sample.matches(_FRACTION).any())


def _overlap(first: Column, second: Column) -> bool:
    return bool(pc.any(pc.is_in(first.cells, second.cells)).as_py())


def _option(names: list[str]) -> str:
    return f"--endpoints {shlex.join(names)}"
