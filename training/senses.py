"""Sense vectors, learned on top of frozen gloss vectors, and the loss that trains them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from training.glosses import competing_synsets
from training.passages import Target
from whichsense.arrays import Floats, Ints, owners, unit
from whichsense.inventory import wordnet

DIMENSIONS = 176
# Added to the scores of running text in training only, so that the network learns what context
# adds to a sense's frequency.
PRIOR = 0.5
OWN, _AROUND = 384, 224
_KIN = "hypernym instance_hypernym derivation similar_to verb_group pertainym topic_domain"


def _links(relations: str | None = None) -> sparse.csr_array:
    tables = wordnet().tables
    source, target = owners(tables["link.bounds"]), tables["link"]
    names = tables.strings("relation").all()
    wanted = [names.index(name) for name in relations.split()] if relations else range(len(names))
    kept = np.isin(tables["link.relation"], wanted)
    size = len(tables["synset.pos"])
    matrix = sparse.csr_array(
        (np.ones(kept.sum(), np.float32), (source[kept], target[kept])), (size, size)
    )
    return matrix.sign()


def principal(vectors: Floats, dimensions: int) -> Floats:
    """The leading principal components, half whitened, as unit vectors."""
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ (axes * np.abs(variances) ** -0.15)[:, : -dimensions - 1 : -1])


def features(work: Path) -> Floats:
    """For each competing synset: its gloss's vector, and the mean of its neighbours'."""
    synsets = competing_synsets()
    own = principal(unit(np.load(work / "glosses.npy").astype(np.float32)), OWN)
    links = _links()[synsets][:, synsets]
    # A neighbour that everything links to says little.
    around = links @ (own[:, :_AROUND] / np.log(np.e + links.sum(0))[:, None])
    return np.hstack([own, unit(around)]).astype(np.float32)


class SenseVectors(nn.Module):
    def __init__(self, features: Floats) -> None:
        super().__init__()
        synsets, tables = competing_synsets(), wordnet().tables
        self.register_buffer("features", torch.from_numpy(features), persistent=False)
        self.linear = nn.Linear(features.shape[1], DIMENSIONS, bias=False)
        self.deep = nn.Sequential(
            nn.Linear(features.shape[1], 384), nn.GELU(), nn.Linear(384, DIMENSIONS)
        )
        start = torch.zeros_like(self.linear.weight)
        start[:, :DIMENSIONS] = torch.eye(DIMENSIONS)
        start[:, OWN : OWN + DIMENSIONS] = 0.5 * torch.eye(DIMENSIONS)
        self.linear.weight.data = start
        nn.init.zeros_(self.deep[2].weight)
        nn.init.zeros_(self.deep[2].bias)

        # Residuals: one of a synset's own, and ones that it shares with its kin.
        total = len(tables["synset.pos"])
        kin, above = _links(_KIN), _links("hypernym instance_hypernym")
        kin = (kin + 0.7 * above @ above)[synsets]
        kin = sparse.diags_array(0.8 / np.sqrt(np.maximum(kin.sum(1), 1))) @ kin
        own = sparse.eye_array(total, format="csr")[synsets]
        self._shares = (own + kin).astype(np.float32).tocsr()
        self.residuals = nn.EmbeddingBag(total, DIMENSIONS, mode="sum", sparse=True)
        names = np.array(tables.strings("synset.supersense").all())[synsets]
        files = np.unique(names, return_inverse=True)[1]
        self.register_buffer("files", torch.from_numpy(files), persistent=False)
        self.supersenses = nn.Embedding(files.max() + 1, DIMENSIONS)
        nn.init.zeros_(self.residuals.weight)
        nn.init.zeros_(self.supersenses.weight)

    def forward(self, slots: Ints) -> Tensor:
        """Unit vectors for places in `competing_synsets`."""
        shares, device = self._shares[slots], self.features.device
        indices, starts, weights, at = (
            torch.from_numpy(a).to(device)
            for a in (shares.indices, shares.indptr[:-1], shares.data, slots)
        )
        x = self.features[at]
        vectors = self.linear(x) + self.deep(x) + self.supersenses(self.files[at])
        return functional.normalize(vectors + self.residuals(indices, starts, weights))


@dataclass
class Contest:
    """Targets and their candidates. `slots` are all the senses in play; the rest are (target,
    candidate) matrices, padded where `readings` is false, and `columns` point into `slots`."""

    slots: Ints
    columns: Tensor
    right: Tensor
    own: Tensor
    readings: Tensor
    prior: Tensor
    cases: Tensor  # flat places in a (word's case, sense's case) table

    def scores(self, products: Tensor, case_bias: Tensor) -> Tensor:
        """The candidates' scores, from each target's product with every sense in play."""
        return products.gather(1, self.columns) + case_bias[self.cases]

    def total(self, scores: Tensor, among: Tensor) -> Tensor:
        return scores.masked_fill(~among, -1e4).logsumexp(1)

    def loss(self, scores: Tensor) -> Tensor:
        """Each target's loss among its lemma's senses, and among its spelling's."""
        right, own, readings = (
            self.total(scores + self.prior, among)
            for among in (self.right, self.own, self.readings)
        )
        return own - right + 0.3 * (readings - right)

    def correct(self, scores: Tensor) -> Tensor:
        best = scores.masked_fill(~self.own, -1e4).argmax(1, keepdim=True)
        return self.right.gather(1, best)[:, 0]


class Contests:
    def __init__(self, counts: Ints, device: torch.device) -> None:
        slots = np.full(len(wordnet().tables["synset.pos"]), -1)
        slots[competing_synsets()] = np.arange(len(competing_synsets()))
        self.row_slot = slots[wordnet().tables["row.synset"]]
        self._prior = (PRIOR * np.log1p(counts)).astype(np.float32)
        self._device, self._synsets = device, wordnet().tables["row.synset"].tolist()

    def usable(self, targets: Sequence[Target]) -> list[Target]:
        return [t for t in targets if self.row_slot[(t.right or t.others)[0]] >= 0]

    def _rivals(self, target: Target) -> Iterable[int]:
        """One row for each synset, the lemma's own where two readings share one."""
        return {self._synsets[row]: row for row in (*target.others, *target.own)}.values()

    def __call__(self, targets: Sequence[Target]) -> Contest:
        cells = [
            (at, row, row in t.right, row in t.own, t.natural, t.case)
            for at, t in enumerate(targets)
            for row in self._rivals(t)
        ]
        table = np.array(cells)
        at, row, right, own, natural, case = table[self.row_slot[table[:, 1]] >= 0].T
        slots, column = np.unique(self.row_slot[row], return_inverse=True)
        place = np.arange(len(at)) - np.searchsorted(at, at)

        def matrix(values: Ints | Floats | int, dtype: type) -> Tensor:
            filled = np.zeros((len(targets), place.max() + 1), dtype)
            filled[at, place] = values
            return torch.from_numpy(filled).to(self._device)

        return Contest(
            slots,
            matrix(column, np.int64),
            matrix(right, bool),
            matrix(own, bool),
            matrix(1, bool),
            matrix(self._prior[row] * natural, np.float32),
            matrix(3 * case + wordnet().tables["row.case"][row], np.int64),
        )
