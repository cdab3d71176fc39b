"""Tables and explanations as plain text, safe to print on a terminal."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from whichsense.markup import Explanation, Sense

# Control characters, and those that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FELL_BACK = "The context gave no evidence, so this fell back to the commonest sense."
_NARROWEST = 24


def harmless(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def aligned(rows: Sequence[Sequence[str]], width: int | None) -> Iterator[str]:
    """A table's rows, indented. Given a `width`, the last column is folded to fit."""
    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)][:-1]
    for *first, last in cells:
        start = (
            "".join(f"  {cell:<{size}}" for cell, size in zip(first, widths, strict=True)) + "  "
        )
        lines = textwrap.wrap(last, max(width - len(start), _NARROWEST)) if width else [last]
        yield (start + f"\n{' ' * len(start)}".join(lines)).rstrip() + "\n"


def label_of(sense: Sense) -> str:
    return sense.name or sense.id


def explanation_lines(
    explanation: Explanation,
    *,
    top: int = 0,
    width: int | None = None,
    label: Callable[[Any], str] = label_of,
    dim: Callable[[str], str] = str,
) -> Iterator[str]:
    """The context, and a table of the `top` senses (of all, by default) with their evidence."""
    reasons = explanation.reasons[: top or None]
    yield f"Context: {{{one_line(', '.join(explanation.context))}}}\n"
    if explanation.fallback:
        yield f"{_FELL_BACK}\n"
    weighted = any(weight != 1 for *_, words, _ in reasons for weight in words.values())
    digits = 0 if all(score == round(score) for _, _, score, *_ in reasons) else 4
    rows = [["sense", "score", "confidence", "gloss"]] + [
        [label(sense), f"{score:.{digits}f}", f"{confidence:.2f}", sense.gloss or ""]
        for sense, confidence, score, *_ in reasons
    ]
    header, *lines = aligned(rows, width)
    yield dim(header)
    kind = "shared" if explanation.method.endswith("lesk") else "evidence"
    for (*_, words, note), line in zip(reasons, lines, strict=True):
        yield line
        details = [[text] for text in (_evidence(words, kind, weighted), note) if text]
        for detail in aligned(details, width and width - 4):
            yield textwrap.indent(detail, "    ")


def _evidence(words: Mapping[str, float], kind: str, weighted: bool) -> str:
    listed = (f"{word} {weight:.4f}" if weighted else word for word, weight in words.items())
    return f"{kind}: {', '.join(listed)}" if words else ""
