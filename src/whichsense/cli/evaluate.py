"""``evaluate``: methods side by side on sense-tagged text."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichsense import formats
from whichsense.cli import options
from whichsense.cli.lookup import Format, FormatOption
from whichsense.errors import InputError

if TYPE_CHECKING:
    from whichsense.evaluation import Result


def evaluate(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Labelled files or folders.")
    ] = None,
    inputs: options.Inputs = None,
    gold: options.Gold = None,
    method: options.Methods = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Ignore the file's tokens, lemmas and tags.")
    ] = False,
    style: FormatOption = Format.text,
    senses: options.Senses = None,
    model: options.Model = None,
    lexicon: options.Lexicon = None,
    window: options.Window = None,
    prior: options.Prior = 1.0,
    weighting: options.Weighting = None,
    documents: options.Documents = None,
    min_confidence: options.MinConfidence = 0.0,
    column: options.Column = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    sheet: options.Sheet = None,
) -> None:
    """Score methods or a model against the right senses, beside a baseline."""
    from whichsense.evaluation import Gold
    from whichsense.labelled import located

    if not (paths := [*(paths or ()), *(inputs or ())]):
        raise InputError("Name a labelled file to evaluate on.")
    taggers = [
        options.tagger(
            name,
            senses=senses,
            model=model,
            lexicon=lexicon,
            window=window,
            prior=prior,
            weighting=weighting,
            documents=documents,
            min_confidence=min_confidence,
        )
        for name in method or [""]
    ]
    found = formats.read(
        paths,
        labelled=True,
        gold=gold,
        column=column,
        input_format=input_format,
        encoding=encoding,
        delimiter=delimiter,
        sheet=sheet,
    )
    truth = Gold(list(located(found)))
    results = {tagger.method: truth.score(tagger, raw=raw) for tagger in taggers}
    if senses or model:
        results["most frequent"] = truth.commonest_labels()
    elif "first-sense" not in results:
        results["first-sense"] = truth.score(
            options.tagger("first-sense", lexicon=lexicon), raw=raw
        )
    if style is Format.json:
        print(json.dumps({name: asdict(result) for name, result in results.items()}, indent=2))
    else:
        _print(results)


def _print(results: dict[str, "Result"]) -> None:
    first = next(iter(results.values()))
    rows = [["", "instances", *results], ["", "", *["P     R    F1"] * len(results)]]
    for part in [None, *first.parts]:
        scores = [r.overall if part is None else r.parts[part] for r in results.values()]
        cells = [f"{s.precision:5.1f} {s.recall:5.1f} {s.f1:5.1f}" for s in scores]
        rows.append([part or "all", f"{scores[0].instances:,}", *cells])
    rows.append(
        [
            "95% interval of F1",
            "",
            *("{:.1f} to {:.1f}".format(*r.interval) for r in results.values()),
        ]
    )
    errors = [r.calibration_error for r in results.values()]
    rows.append(["calibration error", "", *("" if e is None else f"{e:.3f}" for e in errors)])
    speeds = [r.words_per_second for r in results.values()]
    rows.append(["words per CPU second", "", *("" if s is None else f"{s:,.0f}" for s in speeds)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for at, (label, *cells) in enumerate(rows):
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        typer.secho("   ".join([label.ljust(widths[0]), *padded]).rstrip(), bold=at in (0, 2))
