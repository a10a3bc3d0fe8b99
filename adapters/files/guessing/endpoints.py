"""Which two of a table's columns hold the nodes. If two other columns fit as well, it asks."""

import numpy as np
import pyarrow.compute as pc

from adapters.files.guessing.names import (
    ROW_LABELS,
    WEIGHT_WORDS,
    endpoints_option,
    find_column,
    listed,
    named_endpoints,
    paired_columns,
    plain_name,
)
from adapters.files.guessing.numbers import is_numeric, is_row_numbering
from adapters.files.rows import Column, NamedColumns
from adapters.files.source import Source

_FRACTION = r"[-+]?(\d*[.,]\d*[1-9]\d*|[\d.,]+[eE]-\d+)"
_Pair = tuple[int, int]


def choose_endpoints(
    source: Source, line: int | None, columns: NamedColumns, *, has_header: bool
) -> tuple[list[Column], NamedColumns]:
    """The two columns of nodes, and the other columns."""
    names = [name for name, _ in columns]
    chosen = (
        settled_endpoints(source, line, names)
        or _named_among_later(source, line, names)
        or _leading_endpoints(source, line, columns, has_header)
    )
    others = [column for j, column in enumerate(columns) if j not in chosen]
    return [columns[j][1] for j in chosen], others


def settled_endpoints(source: Source, line: int | None, names: list[str]) -> _Pair | None:
    """The columns that --endpoints names, or ones whose names leave no doubt."""
    if source.options.endpoints is None:
        pair = named_endpoints(names)
        if pair is None:
            return None
        earlier = set(map(plain_name, names[: min(pair)])) - ROW_LABELS - WEIGHT_WORDS
        return pair if len(earlier) < 2 and not _ids_beside_names(names, pair) else None
    i, j = (_column_for(source, line, names, wanted) for wanted in source.options.endpoints)
    if i is None or j is None or i == j:
        raise source.error(line, f"--endpoints needs two of the columns {listed(names)}")
    return i, j


def _column_for(source: Source, line: int | None, names: list[str], wanted: str) -> int | None:
    """A column with no name goes by its number."""
    found = find_column(source, line, names, wanted)
    unnamed = {str(j + 1): j for j, name in enumerate(names) if not name}
    return unnamed.get(wanted) if found is None else found


def _named_among_later(source: Source, line: int | None, names: list[str]) -> _Pair | None:
    """In "person,company,from,to" the usual names of endpoints may stand for something else."""
    pair = named_endpoints(names)
    if pair is not None:
        if other := _ids_beside_names(names, pair):
            raise _question(source, line, names, other, pair)
        _mention(source, line, names, pair)
    return pair


def _ids_beside_names(names: list[str], pair: _Pair) -> _Pair | None:
    """Two records may share a name, so a pair such as "id_l,id_r" rivals a later "name1,name2"."""
    if plain_name(names[pair[0]]) not in ("name1", "1name", "namea", "aname") or pair == (0, 1):
        return None
    rivals = (
        (i, j) for i, j, stem in paired_columns(names) if stem.endswith("id") or (i, j) == (0, 1)
    )
    return next((rival for rival in rivals if {*rival} != {*pair}), None)


def _leading_endpoints(
    source: Source, line: int | None, columns: NamedColumns, has_header: bool
) -> _Pair:
    """The first two columns, after any that hold weights or row labels by their names."""
    names = [name for name, _ in columns]
    weight = plain_name(source.options.weight or "weight")
    free = [j for j, name in enumerate(names) if plain_name(name) != weight]
    skipped = []
    is_stacked = names[:-1] == ["", ""]  # pandas' index of pairs, and one value for each
    while len(free) > 2 and not is_stacked and _holds_no_nodes(*columns[free[0]]):
        skipped.append(free.pop(0))
    if len(free) < 2:
        raise source.error(
            line, f"cannot tell which of {listed(names)} hold the nodes; pass --endpoints"
        )
    pair = free[0], free[1]
    rivals = []
    if earlier := _earlier_endpoints(columns, skipped, pair):
        rivals.append(earlier)
    if later := _later_endpoints([columns[j] for j in free], len(columns), has_header):
        rivals.append((free[later[0]], free[later[1]]))
    if rivals:
        raise _question(source, line, names, *rivals, pair)
    is_plain = len(names) == 3 or (len(names) == 2 and not has_header)
    if not is_plain or pair != (0, 1) or (has_header and len(free) > 2):
        _mention(source, line, names, pair)
    return pair


def _holds_no_nodes(name: str, column: Column) -> bool:
    """Whether a leading column has weights or labels rows. An "id" that repeats is a node's."""
    plain = plain_name(name)
    if plain in ("", "unnamed0"):  # pandas' index, which may repeat
        return True
    if plain in ROW_LABELS:
        return len(pc.unique(column.cells)) == len(column)
    return plain in WEIGHT_WORDS and is_numeric(column)


def _earlier_endpoints(columns: NamedColumns, skipped: list[int], pair: _Pair) -> _Pair | None:
    """The nodes, if a column that was skipped as the rows' labels may hold some of them."""
    (first_name, first), (second_name, second) = (columns[j] for j in pair)
    if not skipped or any(paired_columns([first_name, second_name])):
        return None
    if [columns[j][0] for j in skipped] == ["", ""] and is_numeric(first):
        return skipped[0], skipped[1]  # pandas' index of pairs, before their scores
    name, labels = columns[skipped[-1]]
    if plain_name(name) not in ("id", "key", "") or is_numeric(labels) != is_numeric(first):
        return None
    # "id,neighbour,distance" and "id,duplicate_of,method" have one row for each record.
    has_weights = plain_name(second_name) in WEIGHT_WORDS or _has_fractions(second)
    is_numbered_pairs = is_row_numbering(labels) and is_numeric(second)
    is_unlike = bool(name) and not is_numbered_pairs and not first.overlaps(second)
    return (skipped[-1], pair[0]) if has_weights or is_unlike else None


def _later_endpoints(columns: NamedColumns, width: int, has_header: bool) -> _Pair | None:
    """The nodes, if they may not be in the first two of `columns`.

    `columns` are those that could hold nodes, and `width` counts all the table's columns.
    """
    if len(columns) < 3:
        return None
    return (
        _after_scores(columns)
        or (_later_pair([name for name, _ in columns]) if has_header else None)
        or ((1, 2) if _after_row_numbers(columns, width, has_header) else None)
    )


def _after_scores(columns: NamedColumns) -> _Pair | None:
    """If one of the first two columns holds fractions, return two that are likelier nodes."""
    if not any(_has_fractions(column) for _, column in columns[:2]):
        return None
    whole = [j for j, (_, column) in enumerate(columns) if not _has_fractions(column)]
    if len(whole) < 2:
        return None
    i, j = _later_pair([columns[j][0] for j in whole]) or (0, 1)
    return whole[i], whole[j]


def _later_pair(names: list[str]) -> _Pair | None:
    """Find two columns named like "id_l" and "id_r" that are not simply the first two."""
    ids_first = sorted(paired_columns(names), key=lambda found: not found[2].endswith("id"))
    for i, j, stem in ids_first:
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
        return is_row_numbering(first) and second.overlaps(third) and not first.overlaps(second)
    are_neighbours = not has_header and int(columns[2][0]) - int(columns[1][0]) == 1
    return (is_row_numbering(first) and are_neighbours) or second.overlaps(third)


def _has_fractions(column: Column) -> bool:
    # Sorted scores may start with many ones, so the sample is spread over the column.
    sample = column[:: len(column) // 1000 + 1]
    return is_numeric(sample) and bool(sample.matches(_FRACTION).any())


def _question(source: Source, line: int | None, names: list[str], *pairs: _Pair) -> ValueError:
    options = (endpoints_option(names[j] or str(j + 1) for j in pair) for pair in pairs)
    cause = f"cannot tell which columns hold the nodes; pass {' or '.join(options)}"
    return source.error(line, cause)


def _mention(source: Source, line: int | None, names: list[str], pair: _Pair) -> None:
    source.notice(line, f"the endpoints are the columns {listed([names[j] for j in pair])}")
