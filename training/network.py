"""The context encoder: MiniLM, told each piece's letter case, with a head into sense space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from training.passages import Passage
from training.senses import DIMENSIONS
from whichsense.text.pieces import CHUNK, shipped_vocabulary

BASE = "sentence-transformers/all-MiniLM-L12-v2"
ROW = CHUNK + 2
FROZEN = 2  # layers that stay as they are; letter case enters above them
MIDDLE = 8  # the layer whose states the head reads besides the last one's


class _OpenBlasLinear(torch.autograd.Function):
    """NumPy's matrix product is a third faster than torch's on AMD processors."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(x, weight)
        return torch.from_numpy(x.detach().numpy() @ weight.detach().numpy().T).add_(bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x, weight = (tensor.detach().numpy() for tensor in context.saved_tensors)
        g = gradient.contiguous().numpy()
        return torch.from_numpy(g @ weight), torch.from_numpy(g.T @ x), gradient.sum(0)


def _linear(layer: nn.Linear, x: Tensor) -> Tensor:
    return layer(x) if x.is_cuda else _OpenBlasLinear.apply(x, layer.weight, layer.bias)


@dataclass
class Batch:
    """Passages packed side by side into rows; each attends only to itself."""

    ids: Tensor
    cases: Tensor
    positions: Tensor
    passage: Tensor
    words: Tensor  # (targets, pieces): averages each target's pieces
    chunks: Tensor  # the same for its whole passage

    @classmethod
    def of(cls, rows: Sequence[Sequence[Passage]], device: torch.device) -> "Batch":
        vocabulary = shipped_vocabulary()
        ids, cases, positions, passage = np.zeros((4, len(rows) * ROW), np.int64)
        targets = sum(len(p.targets) for row in rows for p in row)
        words, chunks = np.zeros((2, targets, len(ids)), np.float32)
        target = 0
        for number, row in enumerate(rows):
            start = number * ROW
            for p in row:
                span = slice(start, start + len(p.ids) + 2)
                ids[span] = [vocabulary.opening, *p.ids, vocabulary.closing]
                cases[span] = [0, *p.cases, 0]
                positions[span], passage[span] = range(len(p.ids) + 2), start + 1
                for t in p.targets:
                    words[target, start + 1 + t.places] = 1 / len(t.places)
                    chunks[target, span] = 1 / (len(p.ids) + 2)
                    target += 1
                start = span.stop
        arrays = (ids, cases, positions, passage, words, chunks)
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))


def pack(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Fill rows in nearly the given order, each passage going to the fullest that has room."""
    rows: list[list[Passage]] = []
    room: list[int] = []
    for passage in passages:
        size = len(passage.ids) + 2
        fits = [at for at in range(max(0, len(rows) - 40), len(rows)) if room[at] >= size]
        if not fits:
            fits = [len(rows)]
            rows.append([])
            room.append(ROW)
        at = min(fits, key=room.__getitem__)
        rows[at].append(passage)
        room[at] -= size
    return rows


class ContextEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(BASE, add_pooling_layer=False)
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[:FROZEN].requires_grad_(False)
        width = self.bert.config.hidden_size
        self.cases = nn.Embedding(3, width)
        nn.init.zeros_(self.cases.weight)
        self.head = nn.Linear(3 * width, DIMENSIONS)

    def states(
        self, batch: Batch, linear: Callable[[nn.Linear, Tensor], Tensor] = _linear
    ) -> Tensor:
        """What the head reads: the word's middle and last states, and the chunk's last."""
        embed, heads = self.bert.embeddings, self.bert.config.num_attention_heads
        x = embed.word_embeddings(batch.ids) + embed.position_embeddings(batch.positions)
        x = embed.LayerNorm(x + embed.token_type_embeddings.weight[0])
        passage = batch.passage.view(-1, 1, ROW, 1)
        mask = passage == passage.transpose(2, 3)
        for depth, layer in enumerate(self.bert.encoder.layer):
            if depth == FROZEN:
                x = x + self.cases(batch.cases)
            if depth == MIDDLE:
                middle = x
            attend, merge = layer.attention.self, layer.attention.output
            q, k, v = (
                linear(part, x).view(len(mask), ROW, heads, -1).transpose(1, 2)
                for part in (attend.query, attend.key, attend.value)
            )
            mixed = functional.scaled_dot_product_attention(q, k, v, mask)
            x = merge.LayerNorm(x + linear(merge.dense, mixed.transpose(1, 2).reshape(x.shape)))
            wide = functional.gelu(linear(layer.intermediate.dense, x))
            x = layer.output.LayerNorm(x + linear(layer.output.dense, wide))
        return torch.cat([batch.words @ middle, batch.words @ x, batch.chunks @ x], 1)
