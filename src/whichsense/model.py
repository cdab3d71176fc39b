"""A user's model: their senses and an expert for each word, in memory and as a folder."""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from whichsense.errors import InputError
from whichsense.inventory import Inventory
from whichsense.inventory.own import OwnSense
from whichsense.methods import encoder as encoders
from whichsense.methods.experts import KINDS, Expert, Experts, embed

FORMAT = 1
_INDEX, _WEIGHTS, _ENCODER = "model.json", "weights.npz", "encoder"
_STORED = ("word", "label", "gloss", "pos", "count")  # never the examples: models get shared


@dataclass
class Model:
    """What `train`, `bootstrap` and `induce` return. Give it to ``Tagger(model=...)``.

    `experts` and `reports` are by word. Reports say how learning went, and are not stored.
    `documents` are readable files to go in the folder, by name.
    """

    senses: Sequence[OwnSense]
    experts: Mapping[str, Expert] = field(repr=False)
    encoder: encoders.Encoder | None = field(repr=False)
    reports: Mapping[str, Any] = field(default_factory=dict, repr=False)
    documents: Mapping[str, str] = field(default_factory=dict, repr=False)

    def method(self, inventory: Inventory) -> Experts:
        """The method that scores the inventory made from `senses`."""
        vectors = partial(embed, self.encoder) if self.encoder else None
        return Experts(inventory, self.senses, self.experts, vectors)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the folder whole or not at all. Only `force` replaces a model."""
        target = Path(folder).resolve()
        check_writable(target, force=force)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(
                dir=target.parent, prefix=f".{target.name}."
            ) as scratch:
                new, old = Path(scratch, "new"), Path(scratch, "old")
                if target.exists():
                    # The rest may be the user's work, such as an edited senses file.
                    ours = {_INDEX, _WEIGHTS, _ENCODER}
                    shutil.copytree(
                        target, new, True, lambda at, _: ours if at == str(target) else ()
                    )
                self._write(new)
                try:
                    if target.exists():
                        target.rename(old)
                    new.rename(target)
                finally:
                    if old.exists() and not target.exists():
                        old.rename(target)
        except OSError as error:
            raise InputError(f"Cannot write {folder}: {error.strerror or error}.") from None

    def _write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        arrays: dict[str, Any] = {}
        experts = {}
        for number, (word, expert) in enumerate(self.experts.items()):
            values = {f.name: getattr(expert, f.name) for f in fields(expert)}
            arrays |= {f"{number}.{n}": v for n, v in values.items() if isinstance(v, np.ndarray)}
            plain = {n: v for n, v in values.items() if not isinstance(v, np.ndarray)}
            experts[word] = {"kind": expert.kind, **plain}
        senses = [{name: getattr(sense, name) for name in _STORED} for sense in self.senses]
        index = {"format": FORMAT, "senses": senses, "experts": experts}
        (folder / _INDEX).write_text(json.dumps(index, indent=1) + "\n")
        np.savez_compressed(folder / _WEIGHTS, allow_pickle=False, **arrays)
        if self.encoder:
            self.encoder.copy_to(folder / _ENCODER)
        for name, text in self.documents.items():
            (folder / name).write_text(text, "utf-8", "replace")

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        path = Path(folder)
        if not (path / _INDEX).is_file():
            raise InputError(f"{folder} is not a model folder: it has no {_INDEX}.")
        try:
            index = json.loads((path / _INDEX).read_bytes())
            if index["format"] > FORMAT:
                raise InputError(
                    f"{folder} has format {index['format']}. Upgrade whichsense to read it."
                )
            settings = list(index["experts"].values())
            with np.load(path / _WEIGHTS) as saved:
                for name, array in saved.items():
                    number, _, attribute = name.partition(".")
                    settings[int(number)][attribute] = array
            experts = {
                word: KINDS[found.pop("kind")](**found) for word, found in index["experts"].items()
            }
            senses = [OwnSense(**sense) for sense in index["senses"]]
            encoded = any(expert.kind == "vectors" for expert in experts.values())
            return cls(
                senses, experts, encoders.Encoder(path / _ENCODER).checked() if encoded else None
            )
        except InputError:
            raise
        except (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile) as error:
            raise InputError(f"The model in {folder} is damaged: {error!r}") from None


def check_writable(folder: Path, *, force: bool) -> None:
    """Raise if `Model.save` would refuse the folder, so that no learning is wasted."""
    if (folder / _INDEX).is_file():
        if not force:
            raise InputError(
                f"{folder} holds a model already. Replace it with --force (force=True)."
            )
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not a model folder. Choose another name.")
