"""What separates the cells of a table, and which of its lines are comments."""

import csv
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from adapters.files.guessing.numbers import SPREADSHEET_ERROR, is_number
from adapters.files.guessing.questions import refuse_networkx_names
from adapters.files.rows import Column, Mask, Rows, shown
from adapters.files.source import Source
from adapters.files.splitting import check_widths, split_lines, split_records, split_words

_SEPARATORS = "\t;,|"  # by preference: "a;b;1,5" has a decimal comma
_SPREADSHEETS = (".csv", ".tsv")
_SAMPLE = 100
_LONG_LINE = 10_000


def split_table(source: Source) -> tuple[Rows, str, Column]:
    """The rows that hold anything, their separator (" " for white space) and the comments."""
    lines = split_lines(source)
    declared = (
        re.fullmatch(r'"?sep=([ -!#-~]?)"?', lines.text(0), re.IGNORECASE) if len(lines) else None
    )
    if declared:  # Excel's way to name the separator; a tab has been trimmed away
        lines = lines.select(lines.lines > lines.lines[0])
    marked = lines.starts_with("#", "%")
    # A line that starts with #N/A is no comment, but an edge with a missing id.
    marked[marked] = ~lines.select(marked).matches(rf"{SPREADSHEET_ERROR}\s.*")
    separator = (declared[1] or "\t") if declared else _guess_separator(lines, marked)
    if separator != " " and (separator != "\t" or source.suffix in _SPREADSHEETS):
        marked = _comments_among_records(lines, marked, separator)
    comments, lines = lines.select(marked), lines.select(~marked)

    if separator in " ,":
        refuse_networkx_names(lines)
    if separator != " " and len(lines):
        rows = split_records(lines, separator)
        return _without_empty_rows(rows), separator, comments
    if '"' in source.text and lines.matches(r'([^{]*\s)?".*').any():
        return _without_empty_rows(split_records(lines, " ")), " ", comments
    if " #" in source.text or "\t#" in source.text:
        lines = replace(lines, cells=pc.replace_substring_regex(lines.cells, r"\s+#(\s.*)?$", ""))
    rows = split_words(lines)
    check_widths(rows, rows.widths)
    return rows, " ", comments


def _guess_separator(lines: Column, marked: Mask) -> str:
    """The separator that cuts the most lines into equally many cells."""
    if not marked.all():
        lines = lines.select(~marked)
    sample = _sample(lines)
    # Titles come first and may hold any punctuation, so the later half decides.
    body = [line for line in sample if line.strip(_SEPARATORS + '" ')]
    body = body[len(body) // 2 :]
    if not body:
        return "," if sample else " "
    shapes = {separator: _usual_width(body, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda s: (shapes[s][0], _usual_width(sample, s)[0]))
    agreeing, width = shapes[best]
    if agreeing * 2 < len(body):
        return " "
    if best == "\t" and (lines.source.suffix == ".tsv" or (agreeing == len(body) and width > 2)):
        return best
    return " " if all(map(_is_spaced_edge, body)) else best


def _sample(lines: Column) -> list[str]:
    """The first and the last records, without the middle of any long cell."""
    starts = np.arange(len(lines))
    if '"' in lines.source.text:
        quotes = np.asarray(pc.count_substring(lines.cells, '"'))
        if quotes.sum() % 2 == 0:  # then a line that starts inside quotes continues a cell
            starts = starts[(quotes.cumsum() - quotes) % 2 == 0]
    ends, count = np.append(starts[1:], len(lines)) - 1, len(starts)
    sample = []
    for k in sorted({*range(min(count, _SAMPLE)), *range(max(count - _SAMPLE, 0), count)}):
        record = "".join(lines.text(index) for index in sorted({starts[k], ends[k]}))
        if len(record) > _LONG_LINE:
            record = re.sub(r'"[^"]*"', '"x"', record)[:_LONG_LINE]
        sample.append(record)
    return sample


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines have the commonest width above one, and that width."""
    widths = Counter(len(next(csv.reader([line], delimiter=separator))) for line in lines)
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _is_spaced_edge(line: str) -> bool:
    """Whether a line is two names and then numbers, or attributes, with white space between."""
    words = re.sub(r'"[^"]*"', "name", re.split(r"\s[{#]", line)[0]).split()
    punctuated = any(mark in word for word in words[:2] for mark in ";,|")
    return len(words) >= 2 and not punctuated and all(map(is_number, words[2:]))


def _comments_among_records(lines: Column, marked: Mask, separator: str) -> Mask:
    """CSV has no comments of its own, so "#tag,other,3" is an edge, while "# note" is not."""
    if not marked.any():
        return marked
    records = marked & lines.matches(rf"[#%]([^\s#%].*)?\Q{separator}\E.*")
    later = records & (lines.lines > lines.lines[0])
    if later.any():
        first = int(later.argmax())
        lines.source.notice(
            int(lines.lines[first]),
            f"{shown(lines.text(first))} is read as a row; a comment has a space after its mark",
        )
    return marked & ~records


def _without_empty_rows(rows: Rows) -> Rows:
    blank = rows.column(0).empty()
    for index in range(1, int(rows.widths.max(initial=0))):
        if not blank.any():
            break
        blank[blank] = rows[blank].column(index).empty()
    return rows[~blank] if blank.any() else rows
