"""Warnings about files that are read as written, though they may not be meant so."""

import re

import numpy as np
import pyarrow.compute as pc

from adapters.files.guessing.numbers import NO_VALUE
from adapters.files.rows import Column, Texts, shown
from adapters.files.source import Source
from classical.ids.elements import Indices

_PADDED_INTEGER = r"^(-?)0*(\d+)(\.0| \D{1,3})?$"  # as in 007, 7.0 and 7 km
_RESPELLED_NUMBER = r"[-+]?\d[\d.,]*([eE][-+]\d+|\.\d+[eE]\d+)|\d{1,3}(,\d{3})+"


def mention_odd_names(columns: tuple[Column, ...], indices: list[Indices], names: Texts) -> None:
    """Names stay as written, so a missing id becomes a node, and a mangled one a second node."""
    source = columns[0].source
    distinct = Column(source, names, np.arange(len(names)))
    integers = distinct.matches(r"-?\d+")
    if not integers.any():
        odd, company = distinct.matches(NO_VALUE), ""
        if odd.any() and distinct.matches("[A-Z]{2}").all():  # "NA" is Namibia's code
            odd[:] = False
    else:
        odd, company = distinct.matches(f"{NO_VALUE}|{_RESPELLED_NUMBER}"), " among integers"
        if not odd.any() and 2 * integers.sum() > len(names):
            odd = ~integers
    if odd.any():
        uses = [column.select(odd[codes]) for column, codes in zip(columns, indices, strict=True)]
        first = min((use for use in uses if len(use)), key=lambda use: use.lines[0])
        source.notice(
            int(first.lines[0]),
            f"{shown(first.text(0))}{company} may be a missing or mangled id, but it is read as a "
            f"node's name ({sum(map(len, uses)):,} such cells)",
        )
    _mention_lookalikes(source, names)


def _mention_lookalikes(source: Source, names: Texts) -> None:
    """A file with "Bern" beside "BERN", or "1" beside "01" or "1.0", seldom means two nodes."""
    is_ascii = pc.all(pc.string_is_ascii(names)).as_py()
    folded = pc.ascii_lower(names) if is_ascii else pc.utf8_lower(pc.utf8_normalize(names, "NFKD"))
    folded = pc.utf8_rtrim(folded, ".")
    if pc.any(pc.match_substring_regex(folded, r"^-?(0|\d+[. ])")).as_py():
        folded = pc.replace_substring_regex(folded, _PADDED_INTEGER, r"\1\2")
    if folded.equals(names):
        return
    groups = np.asarray(folded.dictionary_encode().indices)
    repeats = np.flatnonzero(groups != np.arange(len(groups)))
    if len(repeats):
        first, second = (shown(names[i].as_py()) for i in (groups[repeats[0]], repeats[0]))
        source.notice(None, f"{first} and {second} look alike, but are read as two nodes")


def mention_skipped_edges(comments: Column, ends: list[Column]) -> None:
    """Speak up where the comments hint that the edges read are not all there are."""
    if not len(comments):
        return
    source, count = comments.source, len(ends[0])
    suspect = comments.matches(r".*\S[,;\t]\S.*[,;\t] ?[-+]?[\d.]+")
    suspect &= comments.lines > ends[0].lines.min(initial=2**62)
    if ends[1].starts_with("#", "%").any():
        suspect |= comments.matches(r"[#%]\S+\s+\S.*")
    if suspect.any():
        first = int(suspect.argmax())
        source.notice(
            int(comments.lines[first]),
            f"{shown(comments.text(first))} is skipped as a comment; "
            "if it is an edge, put its first name in quotes",
        )
    for index in range(min(len(comments), 20)):
        stated = re.search(r"Nodes: \d+,? Edges: (\d{1,18})", comments.text(index))  # SNAP's words
        if stated and int(stated[1]) > count:
            message = f"this comment speaks of {int(stated[1]):,} edges; the file has {count:,}"
            source.notice(int(comments.lines[index]), message)
