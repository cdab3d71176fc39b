"""Which format ``tag`` writes, and its writer."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from whichsense.documents import Document
from whichsense.errors import InputError
from whichsense.formats.conllu_writer import Conllu
from whichsense.formats.json_lines import JsonLines
from whichsense.formats.keys import Keys
from whichsense.formats.page import Page
from whichsense.formats.summary import Summary
from whichsense.formats.terminal import Terminal
from whichsense.formats.writing import Extras, Writer
from whichsense.tagger import Tagger

if TYPE_CHECKING:
    from whichsense.formats.record_writers import RecordWriter

_RECORDS = ("jsonl", "csv", "tsv", "parquet")
# Each format with its extensions, the usual one first.
FORMATS = {
    "keys": (".key", ".keys", ".key.txt"),
    "text": (".txt",),
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "parquet": (".parquet", ".pq"),
    "conllu": (".conllu",),
    "html": (".html", ".htm"),
}
# The formats that have a place for what an option adds.
_ROOM = {
    "explain": ("text",),
    "summary": ("text", *_RECORDS),
    "keep": ("text", "html", *_RECORDS),
    "top": ("text", "html", *_RECORDS),
}


@dataclass(frozen=True)
class Output:
    """`path` is None for standard output."""

    path: Path | None
    format: str
    parts: bool

    @classmethod
    def parse(cls, given: str | None, named: str | None) -> Self:
        path = None if given in (None, "-") else Path(given or "")
        parts = path is not None and (path.is_dir() or str(given).endswith(("/", os.sep)))
        ending = "" if path is None else path.name.lower().removesuffix(".gz")
        implied = next((name for name, ends in FORMATS.items() if ending.endswith(ends)), None)
        usual = "text" if path is None else "parquet" if parts else None
        chosen, known = named.lower() if named else implied or usual, ", ".join(FORMATS)
        if ending.endswith((".xlsx", ".xls", ".ods")):
            raise InputError(f"Workbooks are not written. Name a .csv file in place of {path}.")
        if chosen is None:
            raise InputError(
                f"The name {path} implies no format. Add --format with one of {known}; "
                "or end the name with / for a folder of parts."
            )
        if chosen not in FORMATS:
            raise InputError(f"There is no output format {named!r}. Choose from: {known}.")
        if parts and chosen == "html":
            raise InputError("HTML is one page, so it cannot go into a folder of parts.")
        output = cls(path, chosen, parts)
        if chosen == "parquet" and output.on_terminal:
            raise InputError("Parquet is not for reading on a terminal. Name a file with -o.")
        return output

    @property
    def on_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    @property
    def _width(self) -> int | None:
        return shutil.get_terminal_size().columns if self.on_terminal else None

    def writer(
        self,
        tagger: Tagger,
        extras: Extras,
        *,
        summary: bool,
        headings: bool,
        survey: Iterable[Document],
    ) -> Writer:
        """`survey` is the input once more, for a format that must know its columns' types."""
        asked = {"explain": extras.explain, "keep": extras.keep, "top": extras.top}
        for name, wanted in (asked | {"summary": summary}).items():
            if wanted and self.format not in _ROOM[name]:
                raise InputError(f"--{name} works with these formats: {', '.join(_ROOM[name])}.")
        if summary:
            if any(asked.values()) or extras.context or self.parts:
                raise InputError(
                    "--summary writes one table of counts, "
                    "without --explain, --keep, --top, --context or parts."
                )
            table = self._records(extras, ()) if self.format in _RECORDS else None
            return Summary(tagger.inventories, table, self._width)
        if self.format in _RECORDS:
            return self._records(extras, survey)
        if self.format == "text":
            colour = self.on_terminal and not os.environ.get("NO_COLOR")
            return Terminal(extras, headings=headings, width=self._width, colour=colour)
        if self.format == "keys":
            return Keys(extras)
        return Page(extras) if self.format == "html" else Conllu(extras)

    def _records(self, extras: Extras, survey: Iterable[Document]) -> "RecordWriter | JsonLines":
        if self.format == "jsonl":
            return JsonLines(extras)

        import pyarrow as pa

        from whichsense.formats.record_writers import Csv, Parquet

        # Arrow's own allocator holds on to tens of megabytes, and is no faster on small batches.
        pa.set_memory_pool(pa.system_memory_pool())
        if self.format == "parquet":
            return Parquet(extras, survey)
        return Csv(extras, "," if self.format == "csv" else "\t")
