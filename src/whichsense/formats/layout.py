"""What the user says about how a corpus is laid out."""

from collections.abc import Sequence
from dataclasses import dataclass

from whichsense.errors import InputError

TABLES = ("csv", "tsv", "xlsx", "jsonl", "parquet")
MARKED = ("semeval", "senseval", "semcor")  # these list the instances to tag
INPUT_FORMATS = ("text", *TABLES, "conllu", *MARKED)


@dataclass(frozen=True)
class Layout:
    """`whichsense.formats.read` explains the fields."""

    column: str | None = None
    lines: bool = False
    input_format: str | None = None
    word_column: str | None = None
    keep: Sequence[str] = ()
    labelled: bool = False
    encoding: str | None = None
    delimiter: str | None = None
    quotes: bool = True
    sheet: str | None = None
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            known = ", ".join(INPUT_FORMATS)
            raise InputError(
                f"There is no input format {self.input_format!r}. Choose from: {known}."
            )
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError("The delimiter is one character. For tabs, use --input-format tsv.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no encoding {self.encoding!r}.") from None

    @property
    def text_column(self) -> str:
        return self.column or "text"

    @property
    def target_column(self) -> str | None:
        return self.word_column or ("word" if self.labelled else None)

    @property
    def required(self) -> list[str]:
        """The columns that a table must have, the text's first."""
        names = [self.text_column, self.target_column, "sense" * self.labelled, *self.keep]
        return list(dict.fromkeys(filter(None, names)))

    @property
    def optional(self) -> list[str]:
        return ["start"] * self.labelled
