"""A corpus: which files it has, which format each is in, and their documents in order."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, NamedTuple

from whichsense.documents import Document
from whichsense.errors import InputError
from whichsense.formats import conllu, datasets, rows, semcor, senseval, spreadsheets
from whichsense.formats.decoding import NotTextError
from whichsense.formats.layout import MARKED, TABLES, Layout
from whichsense.formats.source import Source

_log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

STANDARD_INPUT = Path("-")
_BY_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
_BY_SUFFIX = {f".{name}": name for name in (*TABLES, "conllu")} | {
    ".tab": "tsv",
    ".xls": "xlsx",
    ".xlsm": "xlsx",
    ".ods": "xlsx",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".pq": "parquet",
}
_BY_OPENING = {
    "semcor": r"<contextfile\b",
    "senseval": r"(?=<).*?<lexelt\b",
    "semeval": r"(?=<).*?<(corpus|instances)\b",
    "jsonl": r'\{\s*"[^\n]*\}[ \t\r]*(\n|\Z)|\{"[^\n]{3000}',
    "conllu": r"(#[^\n]*\n)*1(-\d+)?(\t[^\t\n]+){9}(\n|\Z)",
}


class File(NamedTuple):
    path: Path
    named: bool  # by the user, rather than found in a folder


def files(paths: Paths) -> list[File]:
    """The files meant: a folder stands for all below it, in order of name, but for hidden ones."""
    found = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
            found.append(File(path, True))
        elif not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        elif inside := list(_below(path, ())):
            found += [File(file, False) for file in inside]
        else:
            raise InputError(f"The folder {path} has no files.")
    return found


def _below(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if folder.resolve() in above:
        return
    for path in sorted(folder.iterdir()):
        # The others are what Office, macOS and Spark leave beside people's files.
        if path.name.startswith((".", "~$")) or path.name in ("__MACOSX", "_SUCCESS"):
            continue
        yield from _below(path, (*above, folder.resolve())) if path.is_dir() else [path]


class Corpus:
    """The documents of some files. With `instances_only`, those that list instances to tag."""

    def __init__(self, paths: Paths, layout: Layout, *, instances_only: bool = False) -> None:
        self.files, self._layout, self._instances_only = files(paths), layout, instances_only
        self._sizes = [f.path.stat().st_size if f.path.is_file() else 0 for f in self.files]
        self._finished = 0
        self._current: tuple[IO[bytes], Source, int] | None = None

    @property
    def rereadable(self) -> bool:
        """Whether no input is a pipe."""
        return all(f.path != STANDARD_INPUT and f.path.is_file() for f in self.files)

    @property
    def share_read(self) -> float:
        """How far reading has come, from 0 to 1, if the corpus is `rereadable`."""
        done = float(self._finished)
        if self._current:
            file, source, size = self._current
            done += file.tell() if source.share is None else source.share * size
        return done / (sum(self._sizes) or 1)

    def __iter__(self) -> Iterator[Document]:
        self._finished = 0
        for (path, named), size in zip(self.files, self._sizes, strict=True):
            piped = path == STANDARD_INPUT
            name = "standard input" if piped else str(path)
            try:
                with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as file:
                    source = Source(file, name, self._layout.encoding)
                    self._current = file, source, size
                    if kind := self._accepted(source, path, named):
                        yield from _documents(source, kind, self._layout)
            except OSError as error:
                raise InputError(f"Cannot read {name}: {error.strerror}.") from None
            self._current, self._finished = None, self._finished + size

    def _accepted(self, source: Source, path: Path, named: bool) -> str | None:
        """The file's format, or None for a file in a folder that is beside the point."""
        layout = self._layout
        try:
            kind = layout.input_format or _format(source, path, layout, named)
        except NotTextError:
            if named:
                raise
            _log.warning("%s is not text. Skipped.", source.name)
            return None
        if self._instances_only and kind not in MARKED:
            lack = "lists no instances: only Senseval, SemEval and SemCor files do"
        elif layout.labelled and kind not in TABLES + MARKED:
            lack = "has no labels. Give rows with text, word and sense, or a Senseval file"
        elif (layout.column or layout.word_column or layout.keep) and kind not in TABLES:
            lack = f"is read as {kind}, which has no columns. If it is a table, use --input-format"
        else:
            return kind
        if named:
            raise InputError(f"{source.name} {lack}.")
        # Benchmarks keep their notes and key files beside the data.
        if kind != "text" or not (layout.labelled or self._instances_only):
            _log.warning("%s is read as %s, which does not serve here. Skipped.", source.name, kind)
        return None


def _format(source: Source, path: Path, layout: Layout, named: bool) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if known := _BY_SUFFIX.get(suffix):
        return known
    if not suffix and (known := _BY_MAGIC.get(source.head[:4])):
        return known
    if source.head.startswith((b"%PDF-", b"PK\x03\x04")):
        raise NotTextError(source.name)
    opening = source.opening()
    if layout.lines:
        return "text"
    for kind, pattern in _BY_OPENING.items():
        if re.match(pattern, opening, re.DOTALL):
            return kind
    if suffix == ".xml":
        return "semeval"
    wants_columns = layout.column or layout.word_column or layout.keep or layout.labelled
    return "csv" if named and wants_columns else "text"


def _documents(source: Source, kind: str, layout: Layout) -> Iterable[Document]:
    match kind:
        case "csv" | "tsv":
            table = spreadsheets.delimited(source, layout, "," if kind == "csv" else "\t")
        case "xlsx":
            table = spreadsheets.workbook(source, layout)
        case "jsonl":
            table = datasets.json_lines(source, layout)
        case "parquet":
            table = datasets.parquet(source, layout)
        case "conllu":
            return conllu.documents(source)
        case "senseval":
            return senseval.documents(source)
        case "semeval":
            from whichsense.formats import semeval

            return semeval.documents(source)
        case "semcor":
            document = semcor.parse(source.text(), source.name)
            document.line = 1
            return [document]
        case _ if layout.lines:
            return (
                Document(line.rstrip("\r\n"), source=source.name, line=number)
                for number, line in enumerate(source.lines(), 1)
            )
        case _:
            return [Document(source.text(), source=source.name, line=1)]
    return rows.documents(table, layout, source.name)
