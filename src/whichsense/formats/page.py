"""The texts as one HTML page that needs nothing else, with glosses on hover."""

from collections.abc import Iterator
from html import escape

from whichsense.choices import Choice
from whichsense.formats.writing import PassageWriter
from whichsense.text.passages import Passage

_UNSURE = 0.5


class Page(PassageWriter):
    opening = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Word senses</title>
<style>
:root { color-scheme: light dark }
body { font: 1.1rem/1.8 system-ui, sans-serif; max-width: 46rem; margin: auto; padding: 1rem }
header, h2 { font-size: .85rem; font-weight: normal; opacity: .7 }
h2 { margin: 2rem 0 0 }
p { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
mark { background: none; color: inherit; border-bottom: 2px solid #149687; cursor: help }
mark.unsure { border-bottom-style: dotted }
mark:hover { background: #14968733 }
</style>
</head>
<body>
<header>Point at a word for its sense. A dotted line marks a confidence under 50%.</header>
"""
    closing = "</body>\n</html>\n"

    def passage(self, passage: Passage, choices: list[Choice]) -> Iterator[str]:
        text, at = passage.document.text[: passage.owned.stop], passage.owned.start
        if passage.offset == 0:
            yield f"<article><h2>{escape(self.heading(passage))}</h2><p>"
        for choice in choices:
            start, end = choice.start - passage.offset, choice.end - passage.offset
            kind = ' class="unsure"' * (choice.confidence < _UNSURE)
            yield f'{escape(text[at:start])}<mark{kind} title="{escape(self._title(choice))}">'
            yield f"{escape(text[start:end])}</mark>"
            at = end
        yield escape(text[at:]) + "</p></article>\n" * passage.final

    def _title(self, choice: Choice) -> str:
        top = self.extras.top
        ranking = choice.ranking[:top] if top else [(choice.sense, choice.confidence)]
        return "\n".join(f"{s.name or s.id} ({p:.0%}): {s.gloss or ''}" for s, p in ranking)
