"""``train``, ``bootstrap`` and ``induce``: learning a user's own senses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import whichsense
from whichsense import formats
from whichsense.cli import options
from whichsense.errors import InputError
from whichsense.plaintext import harmless

if TYPE_CHECKING:
    from whichsense.learning.inputs import Progress
    from whichsense.learning.supervised import Training

Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FOLDER", help="The model to write.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the model in that folder.")]
Seed = Annotated[int, typer.Option(min=0, help="For whatever is drawn by chance.")]
MostUses = Annotated[
    int | None, typer.Option(metavar="N", help="Sample at most this many uses of a word.")
]
_MOST_DETAILED = 20  # words; with more, each gets one line


def _echo(text: str = "", *, bold: bool = False) -> None:
    typer.secho(harmless(text), bold=bold)


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


@contextmanager
def _learning(inputs: list[Path] | None, output: Path, force: bool) -> Iterator["Progress"]:
    """Check what can fail before the work starts, and show its progress."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    from whichsense.model import check_writable

    if not inputs:
        raise InputError("Name the text to learn from with -i.")
    check_writable(output, force=force)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    with Bars(console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task("Reading", total=None)

        def progress(message: str, done: int = 0, total: int = 0) -> None:
            if total:
                bars.update(task, description=message, completed=done, total=total)
            else:
                console.print(harmless(message), soft_wrap=True)

        yield progress


def train(
    output: Output,
    inputs: options.Inputs = None,
    features: Annotated[str, typer.Option(metavar="NAME", help="encoder or classic.")] = "encoder",
    cues: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=20, help="Classic features to print for each sense."),
    ] = 5,
    force: Force = False,
    seed: Seed = 0,
    gold: options.Gold = None,
    column: options.Column = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    sheet: options.Sheet = None,
) -> None:
    """Train a classifier for each word of a labelled corpus."""
    with _learning(inputs, output, force) as progress:
        rows = formats.read(
            inputs or (),
            labelled=True,
            gold=gold,
            column=column,
            input_format=input_format,
            encoding=encoding,
            delimiter=delimiter,
            sheet=sheet,
        )
        model = whichsense.train(rows, features=features, seed=seed, progress=progress)
    model.save(output, force=force)
    for word, report in model.reports.items():
        accuracy = (
            "too few to check"
            if report.accuracy is None
            else f"cross-validated accuracy {report.accuracy:.1%}"
        )
        baseline = f"most frequent sense {report.most_frequent:.1%}"
        _echo(f"{word}: {_counted(report.uses, 'use')}, {accuracy}, {baseline}", bold=True)
        if len(model.reports) <= _MOST_DETAILED and len(report.labels) > 1:
            _print_details(report, cues)
    _echo(f"Wrote {output}")


def _print_details(report: "Training", cues: int) -> None:
    first, widths = max(15, *map(len, report.labels)), [max(6, len(name)) for name in report.labels]
    rows: list[Sequence[object]] = [report.labels, *report.confusion]
    for name, cells in zip(["right \\ chosen", *report.labels], rows, strict=True):
        line = "  ".join(str(cell).rjust(width) for cell, width in zip(cells, widths, strict=True))
        _echo(f"  {name:<{first}}  {line}")
    for label, strongest in report.cues.items() if cues else ():
        _echo(f"  cues for {label}: {', '.join(f'{n} ({w:.2f})' for n, w in strongest[:cues])}")


def bootstrap(
    senses: Annotated[Path, typer.Option(metavar="PATH", help="A senses file with the seeds.")],
    output: Output,
    inputs: options.Inputs = None,
    algorithm: Annotated[
        str, typer.Option(metavar="NAME", help="encoder or yarowsky.")
    ] = "encoder",
    rules: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many of Yarowsky's rules to print.")
    ] = 20,
    most_uses: MostUses = None,
    force: Force = False,
    seed: Seed = 0,
    column: options.Column = None,
    lines: options.Lines = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    sheet: options.Sheet = None,
) -> None:
    """Learn senses from a few seeds each, and raw text."""
    with _learning(inputs, output, force) as progress:
        texts = formats.read(
            inputs or (),
            column=column,
            lines=lines,
            input_format=input_format,
            encoding=encoding,
            delimiter=delimiter,
            sheet=sheet,
        )
        model = whichsense.bootstrap(
            senses, texts, algorithm=algorithm, most_uses=most_uses, seed=seed, progress=progress
        )
    model.save(output, force=force)
    for word, report in model.reports.items():
        counts = ", ".join(f"{label} {count:,}" for label, count in report.rounds[-1].items())
        rounds = _counted(len(report.rounds), "round")
        _echo(f"{word}: {report.uses:,} uses, {rounds}: {counts}", bold=True)
        for feature, label, strength in report.rules[:rules]:
            _echo(f"  {strength:5.2f}  {feature} -> {label}")
    _echo(f"Wrote {output}")


def induce(
    word: Annotated[str, typer.Argument(help="A word or phrase; WordNet need not have it.")],
    output: Output,
    inputs: options.Inputs = None,
    senses: Annotated[
        int | None, typer.Option("--senses", "-k", metavar="N", help="How many to find.")
    ] = None,
    most_uses: MostUses = None,
    force: Force = False,
    seed: Seed = 0,
    column: options.Column = None,
    lines: options.Lines = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    sheet: options.Sheet = None,
) -> None:
    """Discover a word's senses in raw text."""
    with _learning(inputs, output, force) as progress:
        texts = formats.read(
            inputs or (),
            column=column,
            lines=lines,
            input_format=input_format,
            encoding=encoding,
            delimiter=delimiter,
            sheet=sheet,
        )
        model = whichsense.induce(
            word, texts, senses=senses, most_uses=most_uses, seed=seed, progress=progress
        )
    model.save(output, force=force)
    (found,) = model.reports.values()
    for sense in found:
        _echo(f"{sense.label}: {sense.share:.0%} of uses", bold=True)
        _echo(f"  words: {', '.join(sense.words)}")
        if sense.nearest:
            _echo(f"  nearest in WordNet: {sense.nearest.name}, {sense.nearest.gloss}")
        for example in sense.examples[:2]:
            _echo(f'  "{example}"')
    _echo(f"Wrote {output}, with senses.toml and report.html")
