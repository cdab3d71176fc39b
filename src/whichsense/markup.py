"""Senses, choices and explanations as HTML, for notebooks.

Styles are inline and colours translucent, because notebooks drop style sheets and may be dark.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Protocol

_MOST_CHOICES = 500
_FAINT = "opacity:.7"
_CELL = "text-align:left;vertical-align:top;padding:.3em .7em"
_TINT = "background:rgba(20,150,135,.2);color:inherit;border-radius:.25em;padding:.05em .2em"


class Sense(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def supersense(self) -> str | None: ...
    @property
    def gloss(self) -> str | None: ...
    @property
    def examples(self) -> Sequence[str]: ...
    @property
    def synonyms(self) -> Sequence[str]: ...
    @property
    def count(self) -> int: ...
    @property
    def hypernym_path(self) -> Sequence["Sense"]: ...


class Choice(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def word(self) -> str: ...
    @property
    def sense(self) -> Sense: ...
    @property
    def confidence(self) -> float: ...
    @property
    def fallback(self) -> bool: ...
    @property
    def ranking(self) -> Sequence[tuple[Sense, float]]: ...
    @property
    def context(self) -> str: ...


class Explanation(Protocol):
    @property
    def word(self) -> str: ...
    @property
    def method(self) -> str: ...
    @property
    def context(self) -> Sequence[str]: ...
    @property
    def reasons(self) -> Sequence[tuple[Sense, float, float, Mapping[str, float], str]]: ...
    @property
    def fallback(self) -> bool: ...


def sense_html(sense: Sense) -> str:
    """A dictionary entry."""
    facts = [sense.id if sense.name else None, sense.supersense]
    above = [other.synonyms[0] for other in sense.hypernym_path[1:]]
    return _block(
        _line(f"<b>{_label(sense)}</b> {_faint(' · '.join(filter(None, facts)))}"),
        _line(_meaning(sense, len(sense.examples))),
        _line(f"{_faint('words:')} {escape(', '.join(sense.synonyms))}"),
        _line(f"{_faint('a kind of:')} {escape(' → '.join(above))}") if above else "",
    )


def senses_html(senses: Sequence[Sense]) -> str:
    """A table of senses, with how often each was seen in WordNet's corpus."""
    rows = [(_label(s), escape(", ".join(s.synonyms)), _meaning(s), str(s.count)) for s in senses]
    return _block(_table(("sense", "words", "gloss", "seen"), rows) if rows else "No senses.")


def choice_html(choice: Choice) -> str:
    """An occurrence with its ranked senses."""
    rows = [(_label(s), _bar(confidence), _meaning(s)) for s, confidence in choice.ranking]
    return _block(
        _line(f"{_marked(choice.word)} in <i>{escape(choice.context)}</i>"),
        _fallback(choice.fallback),
        _table(("sense", "confidence", "gloss"), rows),
    )


def choices_html(text: str, choices: Sequence[Choice]) -> str:
    """A text with its occurrences marked, above a table of their senses."""
    shown, rest = choices[:_MOST_CHOICES], choices[_MOST_CHOICES:]
    pieces, at = [], 0
    for choice in shown:
        pieces += [escape(text[at : choice.start]), _marked(choice.word, choice.sense.gloss or "")]
        at = choice.end
    pieces.append(" …" if rest else escape(text[at:]))
    rows = [
        (escape(c.word), _label(c.sense), _bar(c.confidence), _meaning(c.sense, 0)) for c in shown
    ]
    return _block(
        f'<p style="white-space:pre-wrap;line-height:1.8">{"".join(pieces)}</p>',
        _table(("word", "sense", "confidence", "gloss"), rows) if rows else "No choices.",
        _line(_faint(f"and {len(rest):,} more")) if rest else "",
    )


def explanation_html(explanation: Explanation) -> str:
    """The textbook's table: the context, then each sense with its evidence and score."""
    rows = [
        (
            _label(sense),
            _meaning(sense, 0),
            " ".join(_marked(word, f"{weight:.4g}") for word, weight in words.items())
            + (_line(_faint(note)) if note else ""),
            f"{score:.4g}",
            _bar(confidence),
        )
        for sense, confidence, score, words, note in explanation.reasons
    ]
    context = escape(", ".join(explanation.context))
    return _block(
        _line(f"<b>{escape(explanation.word)}</b> {_faint(f'by {explanation.method}')}"),
        _line(f"{_faint('context:')} {context}") if context else "",
        _fallback(explanation.fallback),
        _table(("sense", "gloss", "evidence", "score", "confidence"), rows),
    )


def _block(*parts: str) -> str:
    # Without these classes, Jupyter typesets "$5 or $6" as a formula.
    html = f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
    return html.encode(errors="replace").decode()  # a notebook cannot store a lone surrogate


def _line(html: str) -> str:
    return f'<div style="margin:.25em 0">{html}</div>'


def _faint(text: str) -> str:
    return f'<span style="{_FAINT}">{escape(text)}</span>'


def _marked(text: str, title: str = "") -> str:
    return f'<mark style="{_TINT}" title="{escape(title)}">{escape(text)}</mark>'


def _label(sense: Sense) -> str:
    return f"<code>{escape(sense.name or sense.id)}</code>"


def _meaning(sense: Sense, examples: int = 1) -> str:
    quoted = (f"<br><i>{_faint(f'“{example}”')}</i>" for example in sense.examples[:examples])
    return escape(sense.gloss or "") + "".join(quoted)


def _bar(confidence: float) -> str:
    shape = f"display:inline-block;height:.7em;width:{4 * confidence:.2f}em;background:#149687"
    return f'<span style="white-space:nowrap"><span style="{shape}"></span> {confidence:.0%}</span>'


def _fallback(fallback: bool) -> str:
    return (
        _line(_faint("The context gave no evidence, so the commonest sense is first.")) * fallback
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="{_CELL}">{c}</{tag}>' for c in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', headings)}</thead><tbody>{body}</tbody></table>"
