"""The HTML report of an induction: its senses, a map of the uses and a concordance."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from whichsense.arrays import Floats, Ints
from whichsense.inventory import Sense
from whichsense.uses import Use

_MOST_POINTS, _MOST_LINES, _SIDE = 1500, 100, 70
_COLOURS = "#2f6fde #e0782f #2a9d6f #c8418b #8b62d9 #b39412 #1e9bb5 #d14545 #6f8f2a #8a8a8a"
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
svg { width: 100%; border: 1px solid #8884; border-radius: 8px }
circle { fill: var(--c); opacity: .65 } circle:hover { opacity: 1; r: 8px }
h2 { border-left: 6px solid var(--c); padding-left: .6rem; margin-top: 2.5rem }
nav a { color: var(--c); font-weight: 600; margin-right: 1.2rem; white-space: nowrap }
small { opacity: .7; font-weight: normal }
table { width: 100%; table-layout: fixed; border-collapse: collapse; font-size: .9rem }
td { white-space: pre; overflow: hidden } tr:nth-child(even) { background: #8881 }
td:first-child div { float: right } td b { color: var(--c) }
"""


@dataclass
class InducedSense:
    """One cluster of a word's uses. `words` set it apart; `examples` are its most typical."""

    label: str
    share: float
    words: list[str]
    examples: list[str]
    nearest: Sense | None


def _sides(use: Use) -> tuple[str, str, str]:
    text = use.text.replace("\n", " ").replace("\r", " ").replace("\t", " ")
    left, right = text[max(0, use.start - _SIDE) : use.start], text[use.end : use.end + _SIDE]
    return escape(left), escape(text[use.start : use.end]), escape(right)


def html(
    word: str,
    total: int,
    senses: Sequence[InducedSense],
    uses: Sequence[Use],
    labels: Ints,
    points: Floats,
) -> str:
    """`uses` are in order of how typical they are of their sense; `points` are their places."""
    colours = _COLOURS.split()
    styles = [f'style="--c:{colours[at % len(colours)]}"' for at in range(len(senses))]
    placed = 15 + (points - points.min(0)) / np.ptp(points, axis=0).clip(1e-9) * [870, 450]
    dots = "".join(
        f'<circle cx="{placed[at, 0]:.0f}" cy="{placed[at, 1]:.0f}" r="4" {styles[labels[at]]}>'
        f"<title>{''.join(_sides(uses[at]))}</title></circle>"
        for at in range(0, len(uses), -(-len(uses) // _MOST_POINTS))
    )
    links, sections = [], []
    for number, (sense, style) in enumerate(zip(senses, styles, strict=True)):
        links.append(f'<a href="#s{number}" {style}>● {escape(sense.label)}</a>')
        near = sense.nearest
        lines = "".join(
            "<tr><td><div>{}</div></td><td><b>{}</b>{}</td></tr>".format(*_sides(uses[at]))
            for at in np.flatnonzero(labels == number)[:_MOST_LINES]
        )
        sections.append(
            f'<section id="s{number}" {style}><h2>{escape(sense.label)} '
            f"<small>{sense.share:.0%} of uses</small></h2>"
            f"<p>Distinguishing words: {escape(', '.join(sense.words)) or 'none'}<br>"
            f"Nearest in WordNet: {escape(f'{near.name}, {near.gloss}') if near else 'none'}</p>"
            f"<table>{lines}</table></section>"
        )
    sampled = f", of which {len(uses):,} were sampled" if total > len(uses) else ""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Senses of {escape(word)}</title><style>{_STYLE}</style>"
        f"<h1>Senses of “{escape(word)}”</h1><p>{total:,} uses{sampled}. On the map, uses that are "
        f"alike lie together. Each concordance starts with the most typical.</p>"
        f"<nav>{' '.join(links)}</nav>"
        f'<svg viewBox="0 0 900 480" role="img" aria-label="Map of the uses">{dots}</svg>'
        f"{''.join(sections)}</html>\n"
    )
