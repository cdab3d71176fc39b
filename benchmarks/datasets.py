"""The public sets that the learners are measured on, as uses with their labels."""

import json
import re
from pathlib import Path

from whichsense import formats
from whichsense.uses import Use

Labelled = tuple[list[Use], list[str]]


def coarse_words(data: Path) -> list[str]:
    return sorted(path.parent.name for path in data.glob("coarsewsd20/*/classes_map.txt"))


def coarse(data: Path, word: str, split: str) -> Labelled:
    """CoarseWSD-20's "train" or "test" sentences for a word."""
    folder = data / "coarsewsd20" / word
    names = json.loads((folder / "classes_map.txt").read_text("utf-8"))
    uses = []
    for line in (folder / f"{split}.data.txt").read_text("utf-8").rstrip("\n").split("\n"):
        place, text = line.split("\t")
        found = list(re.finditer(r"\S+", text))[int(place)]
        uses.append(Use(text, *found.span(), len(uses)))
    return uses, [names[label] for label in (folder / f"{split}.gold.txt").read_text().split()]


def _instances(path: Path, gold: Path | None = None) -> Labelled:
    found = [
        (d, i) for d in formats.read(path, labelled=True, gold=gold) for i in d.instances or ()
    ]
    uses = [Use(d.text, i.start, i.end, at) for at, (d, i) in enumerate(found)]
    return uses, [i.senses[0].partition("/")[0] for _, i in found]


def senseval(data: Path, word: str) -> Labelled:
    """line, hard, serve or interest."""
    return _instances(data / "senseval" / f"{word}.pos")


def semeval2013(data: Path) -> dict[str, Labelled]:
    folder = data / "semeval2013-induction"
    paths = sorted(folder.glob("contexts/*.xml"))
    return {path.stem: _instances(path, folder / "single-sense.key") for path in paths}
