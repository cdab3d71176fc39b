"""The command line."""

import sys

import typer

from whichsense import __version__
from whichsense.cli import lookup
from whichsense.errors import WhichsenseError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(lookup.senses)
app.command()(lookup.show)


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


def main() -> None:
    try:
        app()
    except WhichsenseError as error:
        sys.exit(f"whichsense: {error}")
