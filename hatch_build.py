"""Compile WordNet 3.0 into the package, so that an installed copy needs no download."""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WordNetHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, str(Path(self.root, "src")))
        from whichsense.inventory import Inventory, princeton, tables, wordnet30_folder
        from whichsense.methods.signatures import Signatures, idf_of

        source = Path(distribution("wn").locate_file("wn/data/wordnet-3.0"))
        compiled = tables.compile_tables(*princeton.read(source))
        idf = idf_of(compiled["term.synsets"], len(compiled["synset.pos"]))
        Signatures(Inventory("", compiled)).compile_extended(idf)
        folder = wordnet30_folder()
        shutil.rmtree(folder, ignore_errors=True)
        compiled.save(folder)
        shutil.copy(source / "LICENSE", folder)
