"""The benchmarks' three inputs: a sentence, short rows, and a book."""

from pathlib import Path

SENTENCE = "I went to the bank to deposit my money"
_ROWS, _ROW_WORDS = 10_000, 8


def read_book(path: Path, share: float = 1) -> str:
    book = path.read_text("utf-8")
    return book[: int(len(book) * share)]


def rows_of(book: str) -> list[str]:
    words = book.split()
    starts = range(0, len(words), _ROW_WORDS)[:_ROWS]
    return [" ".join(words[at : at + _ROW_WORDS]) for at in starts]


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)
