"""Options that several commands share, each under the name of the argument that it feeds."""

from pathlib import Path
from typing import Annotated

import typer

from whichsense import formats, methods
from whichsense.tagger import Tagger

_READING, _TAGGING = "Reading", "Choosing senses"


def option(panel: str, name: str, metavar: str | None, text: str, *short: str) -> object:
    return typer.Option(name, *short, metavar=metavar, help=text, rich_help_panel=panel)


# For `formats.read`. The default of each is None or False, but that of `Quotes` is True.
Inputs = Annotated[
    list[Path] | None,
    option(_READING, "--input", "PATH", "A file, a folder, or - for standard input.", "-i"),
]
Column = Annotated[
    str | None, option(_READING, "--column", "NAME", "A table's column of texts, if not 'text'.")
]
Lines = Annotated[
    bool, option(_READING, "--lines", None, "Make each line of plain text a document.")
]
InputFormat = Annotated[
    str | None,
    option(_READING, "--input-format", "FORMAT", f"One of {', '.join(formats.INPUT_FORMATS)}."),
]
WordColumn = Annotated[
    str | None, option(_READING, "--word-column", "NAME", "The column with each row's word.")
]
Gold = Annotated[
    list[Path] | None, option(_READING, "--gold", "PATH", "A key file with the right senses.")
]
Encoding = Annotated[
    str | None, option(_READING, "--encoding", "NAME", "If not UTF-8, UTF-16 or Windows-1252.")
]
Delimiter = Annotated[
    str | None, option(_READING, "--delimiter", "CHAR", "If not a comma, semicolon, tab or bar.")
]
Quotes = Annotated[
    bool, option(_READING, "--quotes/--no-quotes", None, "Whether quotes enclose cells in CSV.")
]
Sheet = Annotated[str | None, option(_READING, "--sheet", "NAME", "A workbook's sheet to read.")]
SkipBadRows = Annotated[
    bool, option(_READING, "--skip-bad-rows", None, "Report malformed rows and go on.")
]

# For `tagger`, which has their defaults.
_METHODS = f"One of {', '.join(methods.NAMES)}. The default is {methods.DEFAULT}."
Method = Annotated[str | None, option(_TAGGING, "--method", "NAME", _METHODS)]
Methods = Annotated[list[str] | None, option(_TAGGING, "--method", "NAME", _METHODS)]
Senses = Annotated[Path | None, option(_TAGGING, "--senses", "PATH", "Your own senses file.")]
Model = Annotated[
    Path | None, option(_TAGGING, "--model", "FOLDER", "A model from train, bootstrap or induce.")
]
WithWordnet = Annotated[
    bool, option(_TAGGING, "--with-wordnet", None, "Tag the words that your own senses lack too.")
]
Lexicon = Annotated[
    str | None, option(_TAGGING, "--lexicon", "SPEC", "Another wordnet, such as oewn:2024.")
]
Window = Annotated[
    int | None, option(_TAGGING, "--window", "N", "For Lesk: sentences of context on each side.")
]
Prior = Annotated[
    float, option(_TAGGING, "--prior", "WEIGHT", "How much frequency counts; 0 turns it off.")
]
Weighting = Annotated[
    str | None, option(_TAGGING, "--weighting", "NAME", "For corpus-lesk: idf or stopwords.")
]
Documents = Annotated[
    Path | None,
    option(
        _TAGGING,
        "--documents",
        "PATH",
        "For corpus-lesk: where to take idf weights from. A folder, a table, or a text a line.",
    ),
]
Coarse = Annotated[
    bool, option(_TAGGING, "--coarse", None, "Choose among groups of related senses.")
]
MinConfidence = Annotated[
    float, option(_TAGGING, "--min-confidence", "P", "Drop the choices with less, from 0 to 1.")
]


def tagger(
    method: str | None = None,
    *,
    senses: Path | None = None,
    model: Path | None = None,
    with_wordnet: bool = False,
    lexicon: str | None = None,
    window: int | None = None,
    prior: float = 1.0,
    weighting: str | None = None,
    documents: Path | None = None,
    coarse: bool = False,
    min_confidence: float = 0.0,
) -> Tagger:
    inventory, texts = None, None
    if lexicon is not None:
        from whichsense.inventory import other_wordnets

        inventory = other_wordnets.load(lexicon)
    if documents is not None:
        # One document could give no weights, so a lone text file has one on each line.
        found = formats.read(documents, lines=not documents.is_dir())
        texts = [document.text for document in found if document.text.strip()]
    return Tagger(
        method,
        senses=senses,
        model=model,
        with_wordnet=with_wordnet,
        inventory=inventory,
        window=window,
        prior=prior,
        weighting=weighting,
        documents=texts,
        coarse=coarse,
        min_confidence=min_confidence,
    )
