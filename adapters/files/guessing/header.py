"""The top of a table: its titles and its header."""

import re
from dataclasses import replace
from itertools import dropwhile, takewhile

from adapters.files.guessing.counts import Top, find_counts, find_longer_counts
from adapters.files.guessing.names import WEIGHT_WORDS, named_endpoints, paired_columns, plain_name
from adapters.files.guessing.numbers import is_count, is_number, is_unset
from adapters.files.rows import Column, Rows, shown

_SAMPLE = 40
MAX_TITLES = 20


def find_top(rows: Rows, comments: Column, separator: str) -> Top:
    source = rows.source
    if source.options.header is False:
        return Top()
    head = _Head(rows)
    titles = len(list(takewhile(_is_lone_text, head.cells[:MAX_TITLES])))
    if counts := find_longer_counts(rows, titles):
        _mention_titles(rows, titles)
        return counts
    index = head.header_index()
    if index is not None:
        _mention_titles(rows, index)
        return Top(index + 1, head.cells[index], rows.line(index))
    if titles == min(len(rows), MAX_TITLES):
        return Top()  # no title, but rows that lack a separator
    _mention_titles(rows, titles)
    top = find_counts(rows, titles)
    if top.rows == titles:
        head.mention_doubt(titles, separator)
    names = _commented_header(comments, rows.line(0), separator, head.width)
    if names is None:
        return top
    return replace(top, names=names, line=top.line or rows.line(0))


class _Head:
    """A table's first rows, and what they show of its shape."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.cells = [rows.row(index) for index in range(min(len(rows), _SAMPLE))]
        self.wide = [index for index, row in enumerate(self.cells) if len(_filled(row)) > 1]
        body = [self.cells[index] for index in self.wide[len(self.wide) // 2 :]]
        self.width = max(map(len, body), default=0)
        self.numeric = [
            j
            for j in range(self.width)
            if 2 * sum(is_number(_cell(row, j)) for row in body) >= len(body)
        ]

    def header_index(self) -> int | None:
        if self.is_column_numbering(0) and self.differs_from_edges():
            return 0
        forced = self.rows.source.options.header
        above = list(takewhile(lambda index: not self.is_edge(index), self.wide[:MAX_TITLES]))
        named = [index for index in above if self.has_known_names(index)]
        if named and self.numeric:
            return named[-1]
        if (index := self.header_among_words(named)) is not None:
            return index
        if not forced and not self.numeric:
            return None
        for index in self.wide[:MAX_TITLES] if forced else above:
            if len(self.cells[index]) >= self.width and (forced or not self.is_faulty_edge(index)):
                return index
            if not forced and self.recurs(index):
                break
        return None

    def header_among_words(self, named: list[int]) -> int | None:
        """In a table with no numbers, a row with a header's words may be an edge all the same."""
        source = self.rows.source
        # The first of them that is wide enough; a narrower one may be a title.
        for index in sorted(named, key=lambda index: len(self.cells[index]) < self.width):
            row = self.cells[index]
            is_below_edges = any(len(self.cells[i]) == self.width for i in self.wide if i < index)
            names_nodes = self.names_nodes(index)
            if is_below_edges and not names_nodes:
                continue
            names_weights = any(plain_name(cell) in WEIGHT_WORDS for cell in row[2:])
            if source.options.header or (not is_below_edges and (names_nodes or names_weights)):
                return index
            raise source.error(
                self.rows.line(index),
                f"{shown(' '.join(row))} may be the header or an edge; "
                "pass --header or --no-header",
            )
        return None

    def is_column_numbering(self, index: int) -> bool:
        """Whether a row is "0,1,2", ",0,1,2" or ",,0": pandas' header for unnamed columns."""
        row = self.cells[index]
        labels = list(dropwhile(lambda cell: not cell, row))
        is_numbering = len(labels) > 1 and labels == [*map(str, range(len(labels)))]
        return len(row) >= self.width and (is_numbering or row == ["", "", "0"])

    def differs_from_edges(self) -> bool:
        """Whether the first row's nodes are of another kind than those below it."""
        if not self.cells[0][0]:
            return len(self.cells) > 1 and bool(self.cells[1][0])
        return not {0, 1} & set(self.numeric) and not self.recurs(0)

    def is_edge(self, index: int) -> bool:
        if not self.numeric:
            return self.recurs(index)
        return all(is_number(_cell(self.cells[index], j)) for j in self.numeric)

    def is_faulty_edge(self, index: int) -> bool:
        """Whether a row with text in place of a number is an edge still, and no header."""
        row = self.cells[index]
        first_named = _filled(row)[0][0]  # pandas leaves the columns of its index unnamed
        cells = [_cell(row, j) for j in self.numeric if j >= first_named]
        spoiled = any(cell[:1].isdigit() or is_unset(cell) for cell in cells)
        return spoiled or any(map(is_number, cells)) or self.recurs(index)

    def has_known_names(self, index: int) -> bool:
        row = self.cells[index]
        names_weights = any(plain_name(cell) in WEIGHT_WORDS for cell in row)
        return self.names_nodes(index) or (names_weights and len(row) >= self.width)

    def names_nodes(self, index: int) -> bool:
        """Whether a row has the usual names of endpoints, or a name that an option asks for."""
        row, options = self.cells[index], self.rows.source.options
        asked = [name for name in (options.weight, *(options.endpoints or ())) if name]
        words = {plain_name(name) for name in asked if not is_count(name)}
        has_asked = len(row) >= self.width and any(plain_name(cell) in words for cell in row)
        has_ids = any(
            re.search(r"(?<![a-z])ids?(?![a-z])", row[i].lower()) for i, _, _ in paired_columns(row)
        )
        return has_asked or has_ids or named_endpoints(row) is not None

    def recurs(self, index: int) -> bool:
        """Whether one of the row's first two cells is a node of another edge."""
        (i, a), (j, b) = _filled(self.cells[index])[:2]
        u, v = self.rows.column(i), self.rows.column(j)
        u_is_a, v_is_b = u.equal(a), v.equal(b)
        return bool(((u_is_a != v_is_b) | ((u.equal(b) | v.equal(a)) & ~u_is_a)).any())

    def mention_doubt(self, index: int, separator: str) -> None:
        """Give a notice if the first row, which is read as an edge, could be a header."""
        if index not in self.wide or len(self.rows) < index + 2:
            return
        row = self.cells[index]
        unlike = (not self.numeric or named_endpoints(row)) and not self.recurs(index)
        # Countless edge lists start with "0 1", so only a likely work of pandas is in doubt.
        tabular = separator == "," or (separator != " " and len(row) > 2)
        if unlike or (tabular and self.is_column_numbering(index)):
            self.rows.source.notice(
                self.rows.line(index),
                f"{shown(' '.join(row))} is read as an edge; if it is a header, pass --header",
            )


def _commented_header(
    comments: Column, before: int, separator: str, width: int
) -> list[str] | None:
    """Column names in the last comment above the edges, where SNAP and numpy put them."""
    above = comments.select(comments.lines < before)
    if not len(above):
        return None
    cells = above.text(len(above) - 1).lstrip("#% ").split(None if separator == " " else separator)
    names = [cell.strip() for cell in cells]
    return names if len(names) == width and named_endpoints(names) else None


def _mention_titles(rows: Rows, count: int) -> None:
    if count:
        rest = f", and so are the next {count - 1} rows" if count > 1 else ""
        title = shown(" ".join(rows.row(0)).strip())
        rows.source.notice(rows.line(0), f"{title} is skipped as a title{rest}")


def _is_lone_text(row: list[str]) -> bool:
    return len(_filled(row)) == 1 and not is_count(row[-1])


def _filled(row: list[str]) -> list[tuple[int, str]]:
    return [(index, cell) for index, cell in enumerate(row) if cell]


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""
