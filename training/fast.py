"""Train the fast model on the teacher's soft labels, against the finished sense vectors."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import distillation, eight_bit
from training.glosses import competing_synsets
from training.graph import Graph, array
from training.passages import Passage
from training.senses import DIMENSIONS, Contests
from whichsense.arrays import Ints, bounds_of, ints
from whichsense.inventory import wordnet
from whichsense.methods import fast
from whichsense.methods.vectors import sense_vectors
from whichsense.text.pieces import shipped_vocabulary

_OWN, _BESIDE, _TOPIC, _HIDDEN = 96, 40, 96, 384
_NEIGHBOURS = len(fast.BEFORE) + len(fast.AFTER)
_EPOCHS, _PASSAGES = 3, 128


class FastModel(nn.Module):
    def __init__(self, contests: Contests, teachers_bias: Tensor) -> None:
        super().__init__()
        self.contests, self._teachers_bias = contests, teachers_bias
        self.senses = torch.from_numpy(sense_vectors(wordnet())[competing_synsets()])
        self.project = nn.Linear(384, _OWN + _BESIDE + _TOPIC)
        self.cases = nn.Embedding(3, _OWN + _BESIDE + _TOPIC)
        nn.init.zeros_(self.cases.weight)
        width = _OWN + _NEIGHBOURS * _BESIDE + len(fast.WINDOWS) * _TOPIC
        self.hidden, self.out = nn.Linear(width, _HIDDEN), nn.Linear(_HIDDEN, DIMENSIONS)
        self.direct = nn.Linear(_TOPIC, DIMENSIONS)
        self.case_bias = nn.Parameter(torch.zeros(12))

    def features(self, passages: Sequence[Passage]) -> Tensor:
        """What the network reads of each target, as `fast.contexts` puts it together."""
        ids, cases = (
            np.concatenate([getattr(p, name) for p in passages]) for name in ("ids", "cases")
        )
        origins = bounds_of(ints(len(p.ids) for p in passages))
        starts = np.unique(
            np.concatenate(
                [at + p.token_bounds for at, p in zip(origins, passages, strict=False)] + [origins]
            )
        )
        vectors = (
            np.add.reduceat(shipped_vocabulary().vectors(ids), starts[:-1])
            / np.diff(starts)[:, None]
        )
        vectors = torch.tensor(np.vstack([vectors, np.zeros(384)]), dtype=torch.float32)
        projected = self.project(functional.dropout(8 * vectors, 0.1, self.training))
        projected = projected + self.cases(torch.tensor([*cases[starts[:-1]], 0]))
        own, beside, topic = projected.split([_OWN, _BESIDE, _TOPIC], 1)

        targets = [(at, t) for at, p in enumerate(passages) for t in p.targets]
        passage = ints(at for at, _ in targets)
        first, last = (
            np.searchsorted(
                starts, origins[passage] + ints(t.places[end] for _, t in targets), "right"
            )
            + step
            for end, step in ((0, -1), (-1, 0))
        )
        edges = np.searchsorted(starts, origins)
        near, low, high = fast.surroundings(first, last, edges[passage], edges[passage + 1])
        sums = functional.pad(topic.cumsum(0), (0, 0, 1, 0))
        windows = (sums[high] - sums[low]) / torch.tensor(high - low).sqrt()[:, :, None]
        word = own[first] + own[last - 1]
        return torch.cat([word, beside[near].flatten(1), windows.flatten(1)], 1)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """The mean loss."""
        x = self.features(passages)
        hidden = functional.dropout(self.hidden(x).relu(), 0.1, self.training)
        plain = [target for passage in passages for target in passage.targets]
        contest = self.contests(plain)
        contexts = self.out(hidden) + self.direct(x[:, -_TOPIC:])
        # Only each target's own candidates, since a step has thousands of senses in play.
        candidates = self.senses[contest.slots][contest.columns]
        scores, teachers = (
            (candidates @ vectors[:, :, None])[:, :, 0] + bias[contest.cases]
            for vectors, bias in [
                (3 * contexts, self.case_bias),
                (distillation.taught(plain, contexts.device), self._teachers_bias),
            ]
        )
        weights = torch.tensor([passage.weight for passage in passages for _ in passage.targets])
        return distillation.soft_loss(contest, scores, teachers, weights) / len(plain)

    @torch.no_grad()
    def export(self, folder: Path, passages: Sequence[Passage]) -> None:
        g, sample = Graph(), self.eval().features(passages)
        vectors = g("Mul", g.input("vectors", np.float32, "forms", 384), np.float32(8))
        cases = g("Gather", self.cases.weight, g.input("cases", np.int64, "forms"))
        projected = g("Add", g.linear(vectors, self.project), cases)
        edges = np.cumsum([0, _OWN, _BESIDE, _TOPIC])
        g.save(
            folder / "forms.onnx", *(g.columns(projected, *edges[at : at + 2]) for at in range(3))
        )

        g, width = Graph(), self.hidden.in_features
        x = g.input("features", np.float32, "occurrences", width)
        hidden = g("Relu", *eight_bit.products(g, x, sample, self.hidden))
        (deep,) = eight_bit.products(g, hidden, self.hidden(sample).relu(), self.out)
        topic = g.columns(x, width - _TOPIC, width)
        (direct,) = eight_bit.products(g, topic, sample[:, -_TOPIC:], self.direct)
        g.save(folder / "context.onnx", g("Mul", g("Add", deep, direct), np.float32(3)))
        np.save(folder / "case_bias.npy", array(self.case_bias).reshape(4, 3))


def train(passages: Sequence[Passage], counts: Ints, models: Path, seed: int) -> None:
    teachers_bias = torch.from_numpy(np.load(models / "encoder" / "case_bias.npy")).flatten()
    model = FastModel(Contests(counts, torch.device("cpu")), teachers_bias)
    chance = random.Random(seed)
    passages = [replace(p, targets=model.contests.usable(p.targets)) for p in passages]
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    steps = _EPOCHS * -(-len(passages) // _PASSAGES)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, steps, pct_start=0.05)
    for epoch in range(_EPOCHS):
        chance.shuffle(passages)
        losses = []
        for start in range(0, len(passages), _PASSAGES):
            loss = model(passages[start : start + _PASSAGES])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"fast: epoch {epoch + 1}, loss {np.mean(losses):.3f}", flush=True)
    model.export(models / "fast", passages[:2000])
