"""Fine-tune the context encoder together with the sense vectors."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor, nn

from training import senses
from training.network import Batch, ContextEncoder, pack
from training.passages import Passage, Target
from whichsense.arrays import Ints
from whichsense.inventory import wordnet

Rows = Sequence[Sequence[Passage]]
_ROWS = 5  # in each half of a step; the halves run on a core each
_TYPICAL_TARGETS = 300  # in a step
_ENCODER_RATE, _HEAD_RATE, _RESIDUAL_RATE = 1.3e-4, 6e-4, 0.008


def targets_of(rows: Rows) -> list[Target]:
    return [target for row in rows for passage in row for target in passage.targets]


def training_counts(held_out: Sequence[Passage]) -> Ints:
    """WordNet's counts without the held-out documents, which they include."""
    counts = wordnet().tables["row.count"].copy()
    np.subtract.at(counts, [target.right[0] for target in targets_of([held_out])], 1)
    return counts.clip(0)


class Model(nn.Module):
    def __init__(self, work: Path, counts: Ints, device: torch.device) -> None:
        super().__init__()
        self.encoder = ContextEncoder()
        self.senses = senses.SenseVectors(senses.features(work))
        self.case_bias = nn.Parameter(torch.zeros(12))
        self.contests, self.device = senses.Contests(counts, device), device
        self.to(device)

    def rows(self, passages: Sequence[Passage]) -> Rows:
        usable = [replace(p, targets=self.contests.usable(p.targets)) for p in passages]
        return pack([passage for passage in usable if passage.targets])

    def forward(self, rows: Rows) -> tuple[senses.Contest, Tensor, Tensor]:
        """The candidates, their scores, and each target's product with every sense in play."""
        contest = self.contests(targets_of(rows))
        vectors = self.encoder.head(self.encoder.states(Batch.of(rows, self.device)))
        products = vectors @ self.senses(contest.slots).T
        # Scaled so that the few biases can move far at the head's learning rate.
        return contest, contest.scores(products, 5 * self.case_bias), products

    def loss(self, rows: Rows) -> Tensor:
        contest, scores, products = self(rows)
        weights = [passage.weight for row in rows for passage in row for _ in passage.targets]
        # Telling a sense from other words' senses too keeps the whole space meaningful.
        right = contest.total(products.gather(1, contest.columns), contest.right)
        losses = contest.loss(scores) + 0.1 * (products.logsumexp(1) - right)
        return losses @ torch.tensor(weights, dtype=torch.float32, device=self.device)

    @torch.no_grad()
    def start_head(self, passages: Sequence[Passage]) -> None:
        """Fit the head by ridge regression, so that no early gradient is noise."""
        rows = self.rows(passages[:5000])[:250]
        parts = [rows[at : at + _ROWS] for at in range(0, len(rows), _ROWS)]
        x = torch.cat([self.encoder.states(Batch.of(part, self.device)) for part in parts])
        slots = self.contests.row_slot[[target.right[0] for target in targets_of(rows)]]
        y = 18 * self.senses(slots)
        centred = x - x.mean(0)
        gram = centred.T @ centred
        ridge = 0.3 * gram.diagonal().mean() * torch.eye(len(gram), device=self.device)
        weight = torch.linalg.solve(gram + ridge, centred.T @ (y - y.mean(0)))
        self.encoder.head.weight.copy_(weight.T)
        self.encoder.head.bias.copy_(-x.mean(0) @ weight)

    @torch.no_grad()
    def accuracy(self, rows: Rows) -> str:
        """Accuracy on ambiguous words, without the prior and with it."""
        results = []
        for at in range(0, len(rows), _ROWS):
            contest, scores, _ = self(rows[at : at + _ROWS])
            both = torch.stack([contest.correct(scores), contest.correct(scores + contest.prior)])
            results.append(both[:, contest.own.sum(1) > 1])
        return "{:.4f}, with the prior {:.4f}".format(*torch.cat(results, 1).float().mean(1))


def train(
    model: Model, passages: Sequence[Passage], held_out: Sequence[Passage], path: Path, pace: float
) -> None:
    """One pass over the passages, resuming from the checkpoint at `path`, at rates times `pace`."""
    rows, checks = model.rows(passages), model.rows(held_out)
    steps = len(rows) // (2 * _ROWS)
    residuals = model.senses.residuals.weight
    body = [p for p in model.encoder.bert.parameters() if p.requires_grad]
    taken = {id(p) for p in (*body, residuals)}
    head = [p for p in model.parameters() if p.requires_grad and id(p) not in taken]
    dense = torch.optim.AdamW([{"params": body}, {"params": head}], betas=(0.9, 0.98), fused=True)
    rare = torch.optim.Adagrad([residuals], pace * _RESIDUAL_RATE, initial_accumulator_value=4)
    parts, done = {"model": model, "dense": dense, "rare": rare}, 0
    if path.exists():
        saved = torch.load(path, model.device)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    def gradients(half: Rows) -> tuple[float, tuple[Tensor, ...]]:
        loss = model.loss(half)
        return loss.item(), torch.autograd.grad(loss, [*body, *head, residuals])

    torch.set_num_threads(1)
    started, losses = time.time(), []
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        for step in range(done + 1, steps + 1):
            batch = rows[2 * _ROWS * (step - 1) : 2 * _ROWS * step]
            (loss, first), (other, second) = pool.map(gradients, (batch[:_ROWS], batch[_ROWS:]))
            losses.append((loss + other) / len(targets_of(batch)))
            for parameter, a, b in zip([*body, *head, residuals], first, second, strict=True):
                parameter.grad = a.contiguous().add_(b) if not a.is_sparse else a + b
            nn.utils.clip_grad_norm_([*body, *head], 5 * _TYPICAL_TARGETS)
            left = 1 - (step - 1) / steps
            dense.param_groups[0]["lr"] = pace * _ENCODER_RATE * min(step / 100, left)
            dense.param_groups[1]["lr"] = pace * _HEAD_RATE * min(step / 20, left)
            dense.step()
            rare.step()
            if step % 50 == 0 or step == steps:
                state = {name: part.state_dict() for name, part in parts.items()}
                torch.save({**state, "step": step}, path.with_suffix(".part"))
                path.with_suffix(".part").replace(path)
                elapsed = time.time() - started
                print(
                    f"step {step}/{steps}: loss {np.mean(losses[-50:]):.3f}, {elapsed:.0f} s",
                    flush=True,
                )
            if step % 400 == 100 or step == steps:
                print(f"held-out accuracy {model.accuracy(checks)}", flush=True)
