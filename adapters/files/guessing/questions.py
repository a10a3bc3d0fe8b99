"""Tables that fit two readings. Each is refused, with the options that settle it."""

from adapters.files.guessing.counts import Top
from adapters.files.guessing.names import (
    endpoints_option,
    named_endpoints,
)
from adapters.files.guessing.numbers import NO_VALUE, is_number, is_numeric
from adapters.files.guessing.square import find_square, looks_like_distances, repeats_labels
from adapters.files.rows import Column, Rows, shown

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
        + (
            endpoints_option(first_two)
            if first_two
            else "--endpoints with its two columns of nodes"
        ),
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
    is_note = u.overlaps(v) and not words.overlaps(u) and not words.overlaps(v)
    if (is_even and (is_note or options.weight is not None)) or (u.matches(".* .*").any()):
        return
    first = int(is_word.argmax())
    raise rows.source.error(
        rows.line(first),
        f"the names in {shown(' '.join(rows.row(first)))} may hold spaces, which also separate "
        f"them; {_SAVE_AGAIN}. If each name is one word, pass --endpoints 1 2",
    )
