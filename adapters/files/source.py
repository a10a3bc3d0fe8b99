"""A graph file's contents, and the errors, notices and progress that name it."""

import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Literal, NoReturn

from tqdm import tqdm

MAX_NODES = 100_000_000
MAX_COLUMNS = 1000
MAX_BYTES = 4 * 2**30

_BLOCK = 2**22
_log = logging.getLogger("adapters")


@dataclass(frozen=True)
class Options:
    """The caller's answers to what a file leaves open; `read_graph` describes them."""

    weight: str | None
    unweighted: bool
    endpoints: tuple[str, str] | None
    header: bool | None
    decimal: Literal[".", ","] | None
    encoding: str
    matrix: Literal["distances", "adjacency"] | None


@dataclass
class Source:
    name: str
    suffix: str  # in lower case, and without ".gz"
    options: Options
    status: "tqdm[NoReturn]"
    data: bytes = b""
    unit: str = "line"  # what a position in the file counts

    @cached_property
    def text(self) -> str:
        """The decoded contents, with every line ending turned into a line feed."""
        encoding = self.options.encoding
        advice = "save it as UTF-8 text, or name its encoding with --encoding"
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), encoding).read()
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.error(line, f"not {encoding} text; {advice}") from None
        except LookupError:
            raise self.error(None, f"{encoding!r} is not a known text encoding") from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.error(line, f"holds a NUL character; {advice}")
        return text.removeprefix("\ufeff")

    def error(self, line: int | None, cause: str) -> ValueError:
        return ValueError(self._at(line, cause))

    def notice(self, line: int | None, message: str) -> None:
        self.status.clear()
        _log.warning("%s", self._at(line, message))

    def report(self, activity: str) -> None:
        """Say what a long read is doing. Nothing shows in the first second."""
        self.status.set_description_str(f"{self.name}: {activity}", refresh=False)
        self.status.update()

    def check_node_count(self, line: int, count: int) -> None:
        if count > MAX_NODES:
            raise self.error(line, f"declares {count:,} nodes; the limit is {MAX_NODES:,}")

    def check_column_count(self, line: int | None, count: int) -> None:
        if count > MAX_COLUMNS:
            raise self.error(line, f"has more columns than the limit of {MAX_COLUMNS:,}")

    def check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise self.error(None, f"is larger than the limit of {MAX_BYTES:,} bytes")

    def check_edge_count(self, line: int, declared: int, found: int) -> None:
        if declared != found:
            hint = "; is it cut short?" if found < declared else ""
            raise self.error(line, f"declares {declared:,} edges, but the file has {found:,}{hint}")

    def _at(self, line: int | None, message: str) -> str:
        return f"{self.name}, {self.unit} {line}: {message}" if line else f"{self.name}: {message}"


@contextmanager
def open_source(file: str | os.PathLike[str], options: Options) -> Iterator[Source]:
    """Read a path, or standard input for "-", unpacking gzip."""
    path = os.fspath(file)
    suffix = Path(path.lower().removesuffix(".gz")).suffix
    with ExitStack() as stack:
        status = stack.enter_context(
            tqdm(bar_format="{desc} [{elapsed}]", delay=1, miniters=1, leave=False, disable=None)
        )
        source = Source("standard input" if path == "-" else path, suffix, options, status)
        stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        source.check_size(0 if path == "-" else os.path.getsize(path))
        source.data = _read_all(source, stream)
        if source.data.startswith(b"\x1f\x8b"):
            try:
                source.data = _read_all(source, gzip.GzipFile(fileobj=io.BytesIO(source.data)))
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise source.error(None, f"damaged gzip data ({error})") from None
        yield source


def _read_all(source: Source, stream: IO[bytes] | gzip.GzipFile) -> bytes:
    contents = io.BytesIO()
    while block := stream.read(_BLOCK):
        contents.write(block)
        source.check_size(contents.tell())
        source.report(f"read {contents.tell() / 1e6:.0f} MB")
    return contents.getvalue()
