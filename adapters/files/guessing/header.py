"""The top of a table: titles, the header, and lines that give counts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

from adapters.files.guessing.weights import is_count, is_number, plain_name
from adapters.files.rows import Column, Rows, shown

# Names of the two endpoint columns, best first. "source_id" and "FromNodeId" count as well.
_ENDPOINTS = [
    ("source", "target"),
    ("from", "to"),
    *((a, b) for a in ("src", "source", "origin") for b in ("dst", "dest", "destination", "tgt")),
    ("tail", "head"),
    ("u", "v"),
    ("row", "col"),
    ("row", "column"),
    ("i", "j"),
    ("1", "2"),
    ("a", "b"),
]
_NODE_WORDS = ("", "node", "vertex", "id", "nodeid", "name")
WEIGHT_WORDS = {"weight", "w", "cost", "distance", "length", "value", "count", "score"}
_NO_VALUE = {"", "-", "?", "na", "nan", "none", "null", "inf", "infinity"}
_SAMPLE = 40
_MAX_TITLES = 20


@dataclass(frozen=True)
class Top:
    """What precedes the edges."""

    rows: int = 0
    names: list[str] | None = None
    line: int | None = None  # of the header or of the counts
    node_count: int | None = None
    lone_count: bool = False  # which may be the edges' instead


def named_endpoints(names: Iterable[str]) -> tuple[int, int] | None:
    plain = [plain_name(name) for name in names]
    for a, b in _ENDPOINTS:
        for word in _NODE_WORDS[a in ("1", "a") :]:  # those two mean nothing on their own
            for first, second in ((a + word, b + word), (word + a, word + b)):
                if first in plain and second in plain:
                    return plain.index(first), plain.index(second)
    return None


def find_top(rows: Rows, comments: Column, separator: str) -> Top:
    source = rows.source
    if source.options.header is False:
        return Top()
    head = _Head(rows)
    index = head.header_index()
    if index is not None:
        _mention_titles(rows, index)
        return Top(index + 1, head.cells[index], rows.line(index))
    titles = len(list(takewhile(_is_lone_text, head.cells[:_MAX_TITLES])))
    if titles == min(len(rows), _MAX_TITLES):
        return Top()  # no title, but rows that lack a separator
    _mention_titles(rows, titles)
    top = _counts(rows, titles, head)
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
        if self.numbers_columns(0) and self.differs_from_edges():
            return 0
        forced = self.rows.source.options.header
        above = list(takewhile(lambda index: not self.is_edge(index), self.wide[:_MAX_TITLES]))
        named = [index for index in above if self.has_known_names(index)]
        if named:
            return named[-1]
        for index in self.wide[:_MAX_TITLES] if forced else above if self.numeric else []:
            if len(self.cells[index]) >= self.width and (forced or not self.is_faulty_edge(index)):
                return index
            if not forced and self.recurs(index):
                break
        return None

    def numbers_columns(self, index: int) -> bool:
        """Whether a row is "0,1,2" or ",0,1,2", the header that pandas gives unnamed columns."""
        row = self.cells[index]
        labels = row if row[0] else row[1:]
        return (
            len(row) >= self.width and len(labels) > 1 and labels == [*map(str, range(len(labels)))]
        )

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
        cells = [_cell(self.cells[index], j) for j in self.numeric]
        if not self.cells[index][0]:  # pandas leaves the index column unnamed
            cells = cells[1:]
        spoiled = any(cell[:1].isdigit() or plain_name(cell) in _NO_VALUE for cell in cells)
        return spoiled or any(map(is_number, cells)) or self.recurs(index)

    def has_known_names(self, index: int) -> bool:
        options = self.rows.source.options
        asked = [options.weight or "weight", *(options.endpoints or ())]
        words = WEIGHT_WORDS | {plain_name(name) for name in asked if not is_count(name)}
        row = self.cells[index]
        if named_endpoints(row) is not None:
            return True
        return len(row) >= self.width and any(plain_name(cell) in words for cell in row)

    def recurs(self, index: int) -> bool:
        """Whether one of the row's first two cells is a node of another edge."""
        (i, a), (j, b) = _filled(self.cells[index])[:2]
        u, v = self.rows.column(i), self.rows.column(j)
        u_is_a, v_is_b = u.equal(a), v.equal(b)
        return bool(((u_is_a != v_is_b) | ((u.equal(b) | v.equal(a)) & ~u_is_a)).any())

    def mention_doubt(self, index: int, separator: str) -> None:
        """Names alone cannot show whether the first row is an edge or a header."""
        if index not in self.wide or len(self.rows) < index + 2:
            return
        row = self.cells[index]
        unlike = (not self.numeric or named_endpoints(row)) and not self.recurs(index)
        # Countless edge lists start with "0 1", so only a likely work of pandas is in doubt.
        tabular = separator == "," or (separator != " " and len(row) > 2)
        if unlike or (tabular and self.numbers_columns(index)):
            self.rows.source.notice(
                self.rows.line(index),
                f"{shown(' '.join(row))} is read as an edge; if it is a header, pass --header",
            )


def _counts(rows: Rows, start: int, head: _Head) -> Top:
    """Leading lines "NODES", "NODES / EDGES", "NODES EDGES" or "NODES NODES EDGES"."""
    source = rows.source
    first, second = (head.cells[i] if i < len(head.cells) else [] for i in (start, start + 1))
    if not first or not all(map(is_count, first)):
        return Top(start)
    line, numbers = rows.line(start), list(map(int, first))
    end = start + 1
    if len(first) == 1:
        source.check_node_count(line, numbers[0])
        if len(second) != 1 or not is_count(second[0]):
            return Top(end, None, line, numbers[0], lone_count=True)
        end += 1
        source.check_edge_count(rows.line(start + 1), int(second[0]), len(rows) - end)
    elif len(first) == 2 and second and all(len(row) > 2 for row in head.cells[end:]):
        source.check_node_count(line, numbers[0])
        source.check_edge_count(line, numbers[1], len(rows) - end)
    elif numbers[-1] >= len(rows) - end > 0 and _could_count_nodes(numbers[:-1], rows[end:]):
        # This line could as well be an edge, so neither reading is taken in silence.
        quoted = shown(" ".join(first))
        if numbers[-1] > len(rows) - end:
            message = "is read as an edge; if it counts nodes and edges, the file is cut short"
            source.notice(line, f"{quoted} {message}")
            return Top(start)
        source.check_node_count(line, numbers[0])
        message = "is read as counts of nodes and edges; if it is an edge, pass --no-header"
        source.notice(line, f"{quoted} {message}")
    else:
        return Top(start)
    return Top(end, None, line, numbers[0])


def _could_count_nodes(numbers: list[int], body: Rows) -> bool:
    if len(numbers) > 2 or len(set(numbers)) > 1:
        return False
    ends = [body.column(0), body.column(1)]
    if not all(column.matches(r"\d{1,18}").all() for column in ends):
        return False
    ids = [column.cells.cast("int64").to_numpy() for column in ends]
    lowest = min(int(column.min()) for column in ids)
    return max(int(column.max()) for column in ids) < numbers[0] + min(lowest, 1)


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
