"""Fine-tune the context encoder together with the sense vectors."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training import senses
from training.arithmetic import two_cores
from training.network import Base, Batch, ContextEncoder, pack
from training.passages import Passage, Target
from whichsense.arrays import Ints
from whichsense.inventory import wordnet
from whichsense.jobs.output import whole

Rows = Sequence[Sequence[Passage]]
_ROWS = 5  # in each half of a step; the halves run on a core each
_LONGEST_GRADIENT = 1500
_HEAD_RATE, _RESIDUAL_RATE = 6e-4, 0.008


def targets_of(rows: Rows) -> list[Target]:
    return [target for row in rows for passage in row for target in passage.targets]


def training_counts(held_out: Sequence[Passage]) -> Ints:
    """WordNet's counts without the held-out documents, which they include."""
    counts = wordnet().tables["row.count"].copy()
    np.subtract.at(counts, [target.right[0] for target in targets_of([held_out])], 1)
    return counts.clip(0)


class Model(nn.Module):
    def __init__(self, base: Base, work: Path, counts: Ints, device: torch.device) -> None:
        super().__init__()
        self.encoder = ContextEncoder(base)
        self.senses = senses.SenseVectors(senses.features(work))
        self.case_bias = nn.Parameter(torch.zeros(12))
        self.contests, self.device = senses.Contests(counts, device), device
        self.to(device)

    def rows(self, passages: Sequence[Passage]) -> Rows:
        usable = [replace(p, targets=self.contests.usable(p.targets)) for p in passages]
        return pack([passage for passage in usable if passage.targets])

    def contexts(self, rows: Rows) -> Tensor:
        return self.encoder.head(self.encoder.states(Batch.of(rows, self.device)))

    def scores(self, contest: senses.Contest, products: Tensor) -> Tensor:
        # Scaled so that the few biases can move far at the head's learning rate.
        return contest.scores(products, 5 * self.case_bias)

    def forward(self, rows: Rows) -> tuple[senses.Contest, Tensor, Tensor]:
        """The candidates, their scores, and each target's product with every sense in play."""
        contest = self.contests(targets_of(rows))
        products = self.contexts(rows) @ self.senses(contest.slots).T
        return contest, self.scores(contest, products), products

    def loss(self, rows: Rows) -> Tensor:
        contest, scores, products = self(rows)
        # Telling a sense from other words' senses too keeps the whole space meaningful.
        right = contest.total(products.gather(1, contest.columns), contest.right)
        losses = contest.loss(scores) + 0.1 * (products.logsumexp(1) - right)
        return losses @ self.weights(rows)

    def weights(self, rows: Rows) -> Tensor:
        weights = [passage.weight for row in rows for passage in row for _ in passage.targets]
        return torch.tensor(weights, dtype=torch.float32, device=self.device)

    def adopt_senses(self, other: "Model") -> None:
        self.senses.load_state_dict(other.senses.state_dict())
        self.case_bias.data.copy_(other.case_bias)

    @torch.no_grad()
    def start_head(self, passages: Sequence[Passage], like: "Model | None" = None) -> None:
        """Fit the head by ridge regression, so that no early gradient is noise: to another
        model's context vectors, or else to the right senses'."""
        rows = self.rows(passages[:5000])[:250]
        parts = [rows[at : at + _ROWS] for at in range(0, len(rows), _ROWS)]
        x = torch.cat([self.encoder.states(Batch.of(part, self.device)) for part in parts])
        if like:
            y = torch.cat([like.contexts(part) for part in parts])
            damping, centre = 0.03, y.mean(0)
        else:
            slots = self.contests.row_slot[[target.right[0] for target in targets_of(rows)]]
            y, damping, centre = 18 * self.senses(slots), 0.3, 0
        centred = x - x.mean(0)
        gram = centred.T @ centred
        ridge = damping * gram.diagonal().mean() * torch.eye(len(gram), device=self.device)
        weight = torch.linalg.solve(gram + ridge, centred.T @ (y - y.mean(0)))
        self.encoder.head.weight.copy_(weight.T)
        self.encoder.head.bias.copy_(centre - x.mean(0) @ weight)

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
    model: Model,
    loss_of: Callable[[Rows], Tensor],
    passages: Sequence[Passage],
    held_out: Sequence[Passage],
    path: Path,
    head_pace: float = 1,
    body_pace: float = 1,
) -> None:
    """One pass over the passages, resuming from the checkpoint at `path`."""
    rows, checks = model.rows(passages), model.rows(held_out)
    steps = len(rows) // (2 * _ROWS)
    residuals = model.senses.residuals.weight
    body = [p for p in model.encoder.layers.parameters() if p.requires_grad]
    taken = {id(p) for p in (*body, residuals)}
    head = [p for p in model.parameters() if p.requires_grad and id(p) not in taken]
    learning = [p for p in (*body, *head, residuals) if p.requires_grad]
    dense = torch.optim.AdamW([{"params": body}, {"params": head}], betas=(0.9, 0.98), fused=True)
    rare = torch.optim.Adagrad([residuals], head_pace * _RESIDUAL_RATE, initial_accumulator_value=4)
    parts, done = {"model": model, "dense": dense, "rare": rare}, 0
    if path.exists():
        saved = torch.load(path, model.device)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    def gradients(half: Rows) -> tuple[float, tuple[Tensor, ...]]:
        loss = loss_of(half)
        return loss.item(), torch.autograd.grad(loss, learning)

    def add(parameter: Tensor, a: Tensor, b: Tensor) -> Tensor:
        """Set the parameter's gradient, and give its squared length if it is dense."""
        parameter.grad = a + b if a.is_sparse else a.contiguous().add_(b)
        flat = a.new_zeros(1, layout=torch.strided) if a.is_sparse else parameter.grad.flatten()
        return flat @ flat

    started, losses = time.time(), []
    with two_cores() as pool:
        for step in range(done + 1, steps + 1):
            batch = rows[2 * _ROWS * (step - 1) : 2 * _ROWS * step]
            (loss, first), (other, second) = pool.map(gradients, (batch[:_ROWS], batch[_ROWS:]))
            losses.append((loss + other) / len(targets_of(batch)))
            length = sum(pool.map(add, learning, first, second)) ** 0.5
            if length > _LONGEST_GRADIENT:
                nn.utils.clip_grads_with_norm_([*body, *head], _LONGEST_GRADIENT, length)
            left = 1 - (step - 1) / steps
            rate = body_pace * model.encoder.base.rate
            dense.param_groups[0]["lr"] = rate * min(step / 100, left)
            dense.param_groups[1]["lr"] = head_pace * _HEAD_RATE * min(step / 20, left)
            dense.step()
            rare.step()
            if step % 100 == 0 or step == steps:
                state = {name: part.state_dict() for name, part in parts.items()}
                with whole(path) as file:
                    torch.save({**state, "step": step}, file)
                recent, elapsed = np.mean(losses[-100:]), time.time() - started
                print(f"step {step}/{steps}: loss {recent:.3f}, {elapsed:.0f} s", flush=True)
            if step % 500 == 200 or step == steps:
                print(f"held-out accuracy {model.accuracy(checks)}", flush=True)
