"""Readers and writers. `read` is the one way in to every reader."""

from collections.abc import Iterable, Iterator, Sequence

from whichsense.documents import Document
from whichsense.errors import InputError
from whichsense.formats.corpus import Corpus, Paths, files
from whichsense.formats.layout import INPUT_FORMATS, Layout

__all__ = ["INPUT_FORMATS", "read"]


def read(
    paths: Paths,
    *,
    column: str | None = None,
    lines: bool = False,
    input_format: str | None = None,
    word_column: str | None = None,
    keep: Sequence[str] = (),
    labelled: bool = False,
    gold: Paths | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    quotes: bool = True,
    sheet: str | None = None,
    skip_bad_rows: bool = False,
) -> Iterator[Document]:
    """The documents of files, folders or standard input (``-``), read as they are needed.

    Args:
        column: Where a table has its texts, if not in "text".
        lines: Make each line of plain text a document, rather than each file.
        input_format: One of `INPUT_FORMATS`, where a file's name and opening mislead.
        word_column: Where a table names the word to tag in each row.
        keep: Columns to carry along in `Document.fields`.
        labelled: Give only instances whose right senses are known. That of a row without a
            `start` has the span (-1, -1).
        gold: One or more key files with those senses, for a file that has only instance ids.
        encoding: For text that is not in UTF-8, UTF-16 or Windows-1252.
        delimiter: For CSV with something else than a comma, semicolon, tab or bar.
        quotes: False where quotation marks in CSV or TSV are plain text.
        sheet: Which of a workbook's sheets to read, where several have the column.
        skip_bad_rows: Log a table's malformed rows and go on, rather than raise.
    """
    layout = Layout(
        column=column,
        lines=lines,
        input_format=input_format,
        word_column=word_column,
        keep=[keep] if isinstance(keep, str) else keep,
        labelled=labelled,
        encoding=encoding,
        delimiter=delimiter,
        quotes=quotes,
        sheet=sheet,
        skip_bad_rows=skip_bad_rows,
    )
    corpus = Corpus(paths, layout)
    return _labelled(corpus, gold) if labelled else iter(corpus)


def _labelled(documents: Iterable[Document], gold: Paths | None) -> Iterator[Document]:
    from whichsense.formats.semeval import read_keys

    keys = {k: senses for file in files(gold or ()) for k, senses in read_keys(file.path).items()}
    has_labels: dict[str | None, bool] = {}
    for document in documents:
        known = [i._replace(senses=keys.get(i.id, i.senses)) for i in document.instances or ()]
        document.instances = [instance for instance in known if instance.senses]
        has_labels[document.source] = has_labels.get(document.source) or bool(document.instances)
        if document.instances:
            yield document
    if not has_labels:
        raise InputError("The input has no labelled instances.")
    for source in (source for source, found in has_labels.items() if not found):
        raise InputError(
            f"The key file names none of the instances of {source}."
            if gold
            else f"{source} has no right senses in it. Name its key file with --gold."
        )
