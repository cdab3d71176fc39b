"""The command line, and the one place where errors become a message and an exit status."""

import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

import typer

from whichsense import __version__
from whichsense.cli import evaluate, learn, lookup, serve, tag
from whichsense.errors import WhichsenseError
from whichsense.plaintext import harmless

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
_COMMANDS: list[Callable[..., None]] = [
    *(tag.tag, lookup.senses, lookup.show, evaluate.evaluate),
    *(learn.train, learn.bootstrap, learn.induce, serve.serve),
]
for command in _COMMANDS:
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"whichsense {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the version."
    ),
) -> None:
    """Which meaning of a word does this text use?"""


def _say(message: object) -> None:
    print(f"whichsense: {harmless(str(message))}", file=sys.stderr)


class _Notices(logging.Handler):
    """Looks standard error up each time, because a progress bar puts its own in that place."""

    def emit(self, record: logging.LogRecord) -> None:
        _say(record.getMessage())


def _fail(message: object) -> NoReturn:
    _say(message)
    sys.exit(1)


def main() -> None:
    # Collecting often would mostly walk WordNet's words, again and again.
    gc.set_threshold(50_000)
    logging.getLogger("whichsense").addHandler(_Notices())
    # Unwind as for Ctrl-C, so that no unfinished file stays behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app()
        finally:
            gc.freeze()  # spares the exit a last walk
            sys.stdout.flush()
    except WhichsenseError as error:
        _fail(error)
    except MemoryError:
        _fail("Out of memory.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except SystemExit as stop:
        # Typer turns a closed pipe into a failure, but the reader has all that it wanted.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
        _drop_output()
    except BrokenPipeError:
        _drop_output()
    except OSError as error:
        _drop_output()
        _fail(f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")


def _drop_output() -> None:
    """Python flushes standard output as it exits, and would complain of it again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
