"""The `neuralds` command: one file for each verb."""

import io
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from adapters.cli import (
    demo,
    discover,
    evaluate,
    explain,
    reproduce,
    show,
    study,
    trace,
    train,
    verify,
)
from adapters.cli.graphs import components, mst
from classical.core.core import COMPILED
from neuralds import ModelError, VerificationError

app = typer.Typer(
    help="Classical and learned union-finds and link/cut trees.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import, and no verb needs it

        core = "compiled" if COMPILED else "not compiled, so it is slow"
        typer.echo(f"neuralds {version('neuralds')} (the core is {core})")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Print the version, and whether the core is compiled.",
        ),
    ] = False,
) -> None:
    pass


for verb in (
    demo.demo,
    mst.mst,
    components.components,
    trace.trace,
    train.train,
    discover.discover,
    evaluate.evaluate,
    verify.verify,
    explain.explain,
    reproduce.reproduce,
    study.study,
    show.show,
):
    # Without its own short help, a verb's line in the list is cut off half way.
    app.command(short_help=(verb.__doc__ or "").partition("\n")[0])(verb)


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 1 when a model is wrong, and with 2 on bad input."""
    if arguments is None:  # and so this is the whole program
        _unwind_when_stopped()
    # A file's name may have letters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"warning: {message}", err=True)
        try:
            app(arguments, prog_name="neuralds")
        except (ModelError, VerificationError) as error:
            _fail(error, 1)
        except (ValueError, OSError, ImportError, NotImplementedError) as error:
            _fail(error, 2)
        except MemoryError as error:
            _fail(f"out of memory. {error}".strip(), 2)
        except RuntimeError as error:  # which is how torch reports a lack of memory
            if not re.search("out of memory|allocate memory|bad_alloc", str(error)):
                raise
            _fail("out of memory; try a smaller size", 2)


def _unwind_when_stopped() -> None:
    """Otherwise a file that is half written would stay behind."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))


def _fail(error: Exception | str, status: int) -> NoReturn:
    typer.echo(f"error: {error}", err=True)
    sys.exit(status)
