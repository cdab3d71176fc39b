"""``tag``: senses for a text or a corpus."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from whichsense import __version__
from whichsense.cli import options, progress
from whichsense.cli.output import FORMATS, Output
from whichsense.documents import Document
from whichsense.errors import InputError
from whichsense.formats.corpus import STANDARD_INPUT, Corpus, files
from whichsense.formats.layout import Layout
from whichsense.formats.writing import Extras
from whichsense.jobs.job import Job, Work
from whichsense.jobs.output import protect, whole
from whichsense.jobs.parts import Parts

_WHAT, _WRITING = "What to tag", "Writing"
# A job may resume with other values for these. The files are compared by their contents.
_INCIDENTAL = ("text", "inputs", "output", "workers", "skip_bad_rows")

Text = Annotated[
    list[str] | None, typer.Argument(metavar="TEXT", help="A text, in quotes. Or use -i.")
]
Word = Annotated[
    str | None, options.option(_WHAT, "--word", "WORD", "Only this word, in any inflection.")
]
Pos = Annotated[
    str | None, options.option(_WHAT, "--pos", "TAG", "Only n, v, a or r; or a Penn or UD tag.")
]
Sense = Annotated[
    list[str] | None, options.option(_WHAT, "--sense", "SENSE", "Only the uses of this sense.")
]
OutputPath = Annotated[
    str | None,
    options.option(_WRITING, "--output", "PATH", "A file, or FOLDER/ for parts that resume.", "-o"),
]
Format = Annotated[
    str | None, options.option(_WRITING, "--format", "FORMAT", f"One of {', '.join(FORMATS)}.")
]
Keep = Annotated[
    list[str] | None, options.option(_WRITING, "--keep", "COLUMN", "Carry this column through.")
]
Context = Annotated[bool, options.option(_WRITING, "--context", None, "Add the sentence.")]
Top = Annotated[
    int | None, options.option(_WRITING, "--top", "K", "The best K senses, not only the first.")
]
Explain = Annotated[
    bool, options.option(_WRITING, "--explain", None, "Show the context and each sense's score.")
]
Summary = Annotated[
    bool, options.option(_WRITING, "--summary", None, "Count each word's senses instead.")
]
Workers = Annotated[int, options.option(_WRITING, "--workers", "N", "How many cores to use.")]
PartSize = Annotated[
    int, options.option(_WRITING, "--part-size", "N", "Characters of text for each part.")
]


def tag(
    invocation: typer.Context,
    text: Text = None,
    word: Word = None,
    pos: Pos = None,
    word_column: options.WordColumn = None,
    sense: Sense = None,
    inputs: options.Inputs = None,
    column: options.Column = None,
    lines: options.Lines = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    quotes: options.Quotes = True,
    sheet: options.Sheet = None,
    skip_bad_rows: options.SkipBadRows = False,
    method: options.Method = None,
    senses: options.Senses = None,
    model: options.Model = None,
    with_wordnet: options.WithWordnet = False,
    lexicon: options.Lexicon = None,
    window: options.Window = None,
    prior: options.Prior = 1.0,
    weighting: options.Weighting = None,
    documents: options.Documents = None,
    coarse: options.Coarse = False,
    min_confidence: options.MinConfidence = 0.0,
    output: OutputPath = None,
    format: Format = None,
    keep: Keep = None,
    context: Context = False,
    top: Top = None,
    explain: Explain = False,
    summary: Summary = False,
    workers: Workers = 1,
    part_size: PartSize = 2_000_000,
) -> None:
    """Choose a sense for each content word of a text, files or standard input."""
    for name, number in {"top": top, "workers": workers, "part-size": part_size}.items():
        if number is not None and number < 1:
            raise InputError(f"--{name} takes a number from 1 up.")
    if word is not None and word_column is not None:
        raise InputError("Give either --word or --word-column.")
    target = Output.parse(output, format)
    layout = Layout(
        column=column,
        lines=lines,
        input_format=input_format,
        word_column=word_column,
        keep=list(dict.fromkeys(keep or ())),
        encoding=encoding,
        delimiter=delimiter,
        quotes=quotes,
        sheet=sheet,
        skip_bad_rows=skip_bad_rows,
    )
    paths = _paths(text or [], inputs or [])
    corpus = Corpus(paths, layout, instances_only=target.format == "keys")
    texts: Iterable[Document] = corpus if paths else _typed((text or [""])[0], layout, target)
    tagger = options.tagger(
        method,
        senses=senses,
        model=model,
        with_wordnet=with_wordnet,
        lexicon=lexicon,
        window=window,
        prior=prior,
        weighting=weighting,
        documents=documents,
        coarse=coarse,
        min_confidence=min_confidence,
    )
    # Everything that the result depends on, and that it must not replace.
    sources = [*paths, *filter(None, (senses, model, documents))]
    sources += [Path(lexicon)] if lexicon and os.path.isfile(lexicon) else []  # noqa: PTH113
    several = len(corpus.files) > 1 or not all(file.named for file in corpus.files)
    extras = Extras(several, layout.keep, context, min(top or 0, 1 << 20), coarse, explain)
    writer = target.writer(
        tagger, extras, summary=summary, headings=bool(paths) or lines, survey=_survey(corpus)
    )
    work = Work(tagger, writer, word, pos, sense or ())
    with progress.bar(corpus if sys.stderr.isatty() and not target.on_terminal else None) as update:
        job = Job(work, texts, workers, update)
        if target.path is not None and target.parts:
            if not (paths and corpus.rereadable):
                raise InputError("Parts need files to resume from, not a pipe or a typed text.")
            settings = {
                f"--{name.replace('_', '-')}": value
                for name, value in sorted(invocation.params.items())
                if name not in _INCIDENTAL
            } | {"--format": target.format, "--method": tagger.method, "version": __version__}
            suffix = FORMATS[target.format][0]
            job.to_parts(Parts(target.path, suffix, sources, settings), part_size)
            return
        if target.path is not None:
            protect((file.path for file in files(sources)), target.path)
        with whole(target.path) if target.path else nullcontext(sys.stdout.buffer) as file:
            job.to_file(file)


def _paths(arguments: list[str], inputs: list[Path]) -> list[Path]:
    """What to read; nothing if the one argument is the text itself."""
    if inputs:
        # A shell turns "-i *.txt" into one option and several arguments.
        if not all(map(os.path.exists, arguments)):
            raise InputError("Give either a text or -i, not both.")
        return [*inputs, *map(Path, arguments)]
    if arguments == ["-"] or not (arguments or sys.stdin.isatty()):
        return [STANDARD_INPUT]
    if len(arguments) != 1:
        raise InputError("Give one text, in quotes, or files with -i.")
    if Path(arguments[0]).suffix and os.path.isfile(arguments[0]):  # noqa: PTH113
        raise InputError(f"{arguments[0]} is a file. To tag what is in it, put -i before it.")
    return []


def _typed(text: str, layout: Layout, target: Output) -> list[Document]:
    if layout.column or layout.word_column or layout.keep or layout.input_format:
        raise InputError("A typed text has no columns or format. Give a file with -i.")
    if target.format == "keys":
        raise InputError("Keys are for the instances of a Senseval or SemEval file, given with -i.")
    return [Document(line) for line in (text.split("\n") if layout.lines else [text])]


def _survey(corpus: Corpus) -> Iterator[Document]:
    """An extra pass, where that is possible. What it would report, the real one will."""
    logging.disable(logging.WARNING)
    try:
        yield from corpus if corpus.rereadable else ()
    finally:
        logging.disable(logging.NOTSET)
