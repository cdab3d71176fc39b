"""Rebuild every shipped weight: ``python -m training --data DATA --work WORK``.

Each finished step leaves a mark in WORK, and the long ones leave checkpoints there, so the same
command resumes. Delete a step's mark to redo it.
"""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from training import (
    calibration,
    corpora,
    export,
    fast,
    glosses,
    homonyms,
    neural,
    passages,
    phrases,
    signatures,
    tags,
)
from whichsense.runtime import MODELS


@dataclass
class Recipe:
    """The steps, in the order of STEPS. Each reads what the earlier ones wrote."""

    data: Path
    work: Path
    seed: int
    device: torch.device

    def pieces(self) -> None:
        export.pieces(MODELS)

    def labels(self) -> None:
        tags.count_lemmas(self.data, MODELS)
        tags.label(self.data, self.work)

    def tags(self) -> None:
        tags.train(self.work, MODELS, self.seed)

    def phrases(self) -> None:
        phrases.train(self.data, MODELS)

    def glosses(self) -> None:
        glosses.embed(self.work, self.device)

    def homonyms(self) -> None:
        homonyms.estimate(self.data, self.work, MODELS)

    def neural(self) -> None:
        lessons = passages.curriculum(self.data, self.seed)
        model = neural.Model(self.work, neural.training_counts(self._held_out), self.device)
        model.start_head(lessons)
        neural.train(model, lessons, self._held_out, self.work / "neural.pt", pace=1)
        revision = passages.revision(self.data, self.seed)
        neural.train(model, revision, self._held_out, self.work / "revised.pt", pace=0.55)
        export.senses(model, MODELS)
        export.encoder(model, lessons, MODELS)

    def fast(self) -> None:
        lessons = passages.curriculum(self.data, self.seed)
        fast.train(lessons, neural.training_counts(self._held_out), MODELS, self.seed)

    def calibration(self) -> None:
        taught, held_out = corpora.semcor(self.data)
        signatures.count(taught, MODELS)
        calibration.fit_all(calibration.tuning_documents(self.data), MODELS)
        signatures.count(taught + held_out, MODELS)

    @cached_property
    def _held_out(self) -> list[passages.Passage]:
        return passages.passages(corpora.semcor(self.data)[1], natural=True)


STEPS = [name for name, step in vars(Recipe).items() if callable(step) and name[0] != "_"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--work", type=Path, required=True, help="a folder for checkpoints")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--step", choices=STEPS, help="run only this step")
    asked = parser.parse_args()
    asked.work.mkdir(parents=True, exist_ok=True)
    if asked.step:
        torch.manual_seed(asked.seed)
        getattr(
            Recipe(asked.data, asked.work, asked.seed, torch.device(asked.device)), asked.step
        )()
        (asked.work / f"{asked.step}.done").touch()
        return
    for step in STEPS:
        if not (asked.work / f"{step}.done").exists():
            # A process each, because the package keeps the weights that it has loaded.
            subprocess.run(
                [sys.executable, "-m", "training", *sys.argv[1:], "--step", step], check=True
            )


if __name__ == "__main__":
    main()
