"""What the names of columns say about them."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from adapters.files.rows import shown
from adapters.files.source import Source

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
_NODE_WORDS = ("node", "vertex", "id", "nodeid", "name")
_SIDES = r"l|r|left|right|1|2|a|b|x|y"
WEIGHT_WORDS = {"weight", "w", "cost", "distance", "length", "value", "count", "score"}
# Columns that number the rows, as spreadsheets, pandas, Gephi and Cytoscape write them.
ROW_LABELS = {"", "#", "id", "edgeid", "index", "key", "row", "suid", "unnamed0"}


def named_endpoints(names: Iterable[str]) -> tuple[int, int] | None:
    plain = [plain_name(name) for name in names]
    for a, b in _ENDPOINTS:
        needs_word = a in ("1", "a")  # "node1" names an endpoint, and "1" does not
        for word in _NODE_WORDS if needs_word else ("", *_NODE_WORDS):
            for first, second in ((a + word, b + word), (word + a, word + b)):
                if first in plain and second in plain:
                    return plain.index(first), plain.index(second)
    return None


def paired_columns(names: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Pairs of columns named like "id_l" and "id_r", with what their names share."""
    stems = []
    for name in map(str.lower, names[:50]):
        stem = re.sub(rf"[\W_]({_SIDES})$|[12]$|^({_SIDES})[\W_]", "", name, count=1)
        stems.append(plain_name(stem) if stem != name else "")
    for i, j in combinations(range(len(stems)), 2):
        if stems[i] and stems[i] == stems[j]:
            yield i, j, stems[i]


def plain_name(name: str) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) or name


def find_column(source: Source, line: int | None, names: Sequence[str], wanted: str) -> int | None:
    found = [j for j, name in enumerate(names) if name == wanted]
    found = found or [j for j, name in enumerate(names) if plain_name(name) == plain_name(wanted)]
    if len(found) > 1:
        raise source.error(line, f"{len(found)} columns are named {wanted!r}; rename all but one")
    return found[0] if found else None


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(shown, names[:20])) + (", ..." if len(names) > 20 else "") or "none"


def endpoints_option(names: Iterable[str]) -> str:
    return f"--endpoints {shlex.join(names)}"
