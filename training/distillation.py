"""Teach a small model to read words as a large one does. Both have the large one's senses."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.checkpoints import shards
from training.glosses import competing_synsets
from training.neural import Model, Rows, targets_of
from training.passages import Passage, Target
from training.senses import Contest
from whichsense.arrays import Floats

_TEMPERATURE = 2
_LABELS = 0.35  # the weight of people's labels beside that of the soft ones
_SHARD, _ROWS = 1000, 5  # rows that are saved, and that are run, at once


def label(teacher: Model, passages: Sequence[Passage], work: Path) -> None:
    """Give each target the teacher's context vector, a resumable shard at a time."""

    @torch.no_grad()
    def contexts(rows: Rows) -> Floats:
        return teacher.contexts(rows).cpu().numpy()

    rows = teacher.rows(passages)
    vectors = chain.from_iterable(shards(contexts, rows, work / "taught", _SHARD, _ROWS))
    for target, vector in zip(targets_of(rows), vectors, strict=True):
        target.taught = vector


def taught(targets: Sequence[Target], device: torch.device) -> Tensor:
    return torch.from_numpy(np.stack([target.taught for target in targets])).to(device).float()


def soft_loss(contest: Contest, scores: Tensor, teachers: Tensor, weights: Tensor) -> Tensor:
    """The gap between a model's scores and the teacher's, plus the loss on people's labels."""
    mine, theirs = (
        ((s + contest.prior) / _TEMPERATURE).masked_fill(~contest.readings, -1e4).log_softmax(1)
        for s in (scores, teachers)
    )
    soft = _TEMPERATURE**2 * functional.kl_div(mine, theirs, reduction="sum", log_target=True)
    return soft + _LABELS * (contest.loss(scores).where(contest.right.any(1), 0) * weights).sum()


def student_loss(student: Model, teacher: Model, trust: float = 1) -> Callable[[Rows], Tensor]:
    """`trust` scales the weight of people's labels, which repeated passes would memorise."""
    student.adopt_senses(teacher)
    student.senses.requires_grad_(False)
    student.case_bias.requires_grad_(False)
    vectors = student.senses(np.arange(len(competing_synsets())))

    def loss(rows: Rows) -> Tensor:
        targets = targets_of(rows)
        contest = student.contests(targets)
        own, theirs = student.contexts(rows), taught(targets, student.device)
        in_play = vectors[contest.slots].T
        scores, teachers = (student.scores(contest, v @ in_play) for v in (own, theirs))
        # Matching the whole vector also passes on what the teacher makes of senses not in play.
        gap = (own - theirs).square().mean(1).sum()
        # These steps have about twice the targets of those with people's labels alone.
        return (soft_loss(contest, scores, teachers, trust * student.weights(rows)) + gap) / 2

    return loss
