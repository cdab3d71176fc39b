"""Rebuild every shipped weight: ``python -m training --data DATA --work WORK``.

Each finished step leaves a mark in WORK, and the long ones leave checkpoints there, so the same
command resumes. Delete a step's mark to redo it.
"""

import argparse
import pickle
import random
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from training import (
    calibration,
    corpora,
    distillation,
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
from training.lessons import Lessons
from training.network import STUDENT, TEACHER, Base
from whichsense.jobs.output import whole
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

    def student(self) -> None:
        model, lessons = self._model(STUDENT), self._lessons(Lessons.student)
        model.start_head(lessons)
        neural.train(model, model.loss, lessons, self._held_out, self.work / "student.pt")

    def teacher(self) -> None:
        model, student = self._model(TEACHER), self._model(STUDENT, "student")
        lessons = self._lessons(Lessons.teacher)
        model.adopt_senses(student)
        model.start_head(lessons, like=student)
        neural.train(model, model.loss, lessons, self._held_out, self.work / "teacher.pt", 0.6)

    def distil(self) -> None:
        model, teacher = self._model(STUDENT, "student"), self._model(TEACHER, "teacher")
        loss, path = distillation.student_loss(model, teacher), self.work / "distilled.pt"
        neural.train(model, loss, self._taught(teacher), self._held_out, path)

    def polish(self) -> None:
        model, teacher = self._model(STUDENT, "distilled"), self._model(TEACHER, "teacher")
        loss, path = distillation.student_loss(model, teacher, 0.4), self.work / "polished.pt"
        once, chance = self._taught(teacher), random.Random(self.seed)
        lessons = [p for _ in range(3) for p in chance.sample(once, len(once))] + once
        neural.train(model, loss, lessons, self._held_out, path, body_pace=1.5)

    def export(self) -> None:
        model = self._model(STUDENT, "polished")
        export.senses(model, self._taught(self._model(TEACHER, "teacher")), MODELS)
        export.encoder(model, self._lessons(Lessons.student), MODELS)

    def fast(self) -> None:
        lessons = self._taught(self._model(TEACHER, "teacher"))
        fast.train(lessons, neural.training_counts(self._held_out), MODELS, self.seed)

    def calibration(self) -> None:
        taught, held_out = corpora.semcor(self.data)
        signatures.count(taught, MODELS)
        calibration.fit_all(calibration.tuning_documents(self.data), MODELS)
        signatures.count(taught + held_out, MODELS)

    def _model(self, base: Base, checkpoint: str | None = None) -> neural.Model:
        model = neural.Model(base, self.work, neural.training_counts(self._held_out), self.device)
        if checkpoint:
            saved = torch.load(self.work / f"{checkpoint}.pt", self.device, mmap=True)
            model.load_state_dict(saved["model"])
        return model

    def _lessons(
        self, choose: Callable[[Lessons], list[passages.Passage]]
    ) -> list[passages.Passage]:
        path = self.work / f"{choose.__name__}.pickle"
        if not path.exists():
            lessons = choose(Lessons(self.data, f"{choose.__name__} {self.seed}"))
            with whole(path) as file:
                pickle.dump(lessons, file)
        return pickle.loads(path.read_bytes())

    def _taught(self, teacher: neural.Model) -> list[passages.Passage]:
        lessons = self._lessons(Lessons.distillation)
        distillation.label(teacher, lessons, self.work)
        return lessons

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
