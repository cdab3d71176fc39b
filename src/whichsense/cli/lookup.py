"""``senses`` and ``show``: looking things up in WordNet."""

import json
from enum import StrEnum
from itertools import groupby
from typing import Annotated

import typer

from whichsense import pos as parts
from whichsense.inventory import Sense, homonyms, wordnet

_MOST_RELATED = 30


class Format(StrEnum):
    text = "text"
    json = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="For reading or for programs.")
]


def senses(
    word: Annotated[str, typer.Argument(help="A word or phrase, in any inflection.")],
    pos: Annotated[str | None, typer.Option(help="A WordNet, Penn or Universal tag.")] = None,
    grouped: Annotated[
        bool, typer.Option("--grouped", help="Put related senses together.")
    ] = False,
    style: FormatOption = Format.text,
) -> None:
    """List a word's senses."""
    wordnet().require(word, parts.parse(pos))
    found = wordnet().senses(word, pos)
    groups = homonyms.numbered(found) if grouped else {}
    if style is Format.json:
        objects = [s.to_dict() | ({"group": groups[s]} if grouped else {}) for s in found]
        print(json.dumps(objects, indent=2))
        return

    def heading(sense: Sense) -> str:
        return (
            f"Group {groups[sense]}"
            if grouped
            else f"{sense.lemma}, {parts.NAMES[sense.entry % 4]}"
        )

    for title, some in groupby(sorted(found, key=lambda sense: groups.get(sense, 0)), heading):
        typer.secho(title.replace("_", " "), bold=True)
        for sense in some:
            own = typer.style(f"{sense.lemma}.{sense.pos}.{sense.number:02d}", fg="cyan")
            facts = [
                sense.id,
                *([sense.name] if not (sense.name or "").startswith(f"{sense.lemma}.") else []),
            ]
            facts += [f"seen {sense.count}x"] * bool(sense.count)
            typer.echo(f"  {own}  {sense.gloss}")
            typer.secho(f"      {'  '.join(map(str, facts))}", dim=True)
            for example in sense.examples[:2]:
                typer.secho(f'      "{example}"', italic=True)
        typer.echo()


def show(
    identifier: Annotated[
        str, typer.Argument(metavar="SENSE", help="A name, sense key, offset or ILI id.")
    ],
    style: FormatOption = Format.text,
) -> None:
    """Show one sense with all its relations."""
    sense = wordnet().sense(identifier)
    related = {name: [s.name for s in some] for name, some in sense.relations.items()}
    path = [above.name for above in sense.hypernym_path]
    if style is Format.json:
        print(json.dumps(sense.to_dict() | {"relations": related, "hypernym_path": path}, indent=2))
        return
    typer.echo(f"{typer.style(sense.name, bold=True)}  {sense.gloss}")
    rows = {
        "ids": f"{sense.id}  {sense.key}  {sense.ili}",
        "kind": f"{parts.NAMES[sense.entry % 4]}, {sense.supersense}",
        "frequency": f"sense {sense.number} of {sense.lemma!r}, seen {sense.count}x",
        "synonyms": ", ".join(sense.synonyms),
        "examples": "; ".join(f'"{example}"' for example in sense.examples),
        "path to root": " > ".join(map(str, path)) if len(path) > 1 else "",
    }
    for name, names in related.items():
        more = len(names) - _MOST_RELATED
        listed = ", ".join(map(str, names[:_MOST_RELATED]))
        rows[name.replace("_", " ")] = listed + f" and {more} more (--format json)" * (more > 0)
    for name, text in rows.items():
        if text:
            typer.echo(f"  {typer.style(f'{name:<18}', fg='cyan')}{text}")
