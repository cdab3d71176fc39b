"""A context encoder: a transformer, told each piece's letter case, with a head into sense space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from training.arithmetic import precision
from training.passages import Passage
from training.senses import DIMENSIONS
from whichsense.text.pieces import CHUNK, shipped_vocabulary

ROW = CHUNK + 2
MIDDLE = 8  # the layer whose states the head reads besides the last one's


class Base(NamedTuple):
    """A pretrained transformer, and how to fine-tune it."""

    name: str
    frozen: int  # layers that stay as they are; letter case enters above them
    rate: float


STUDENT = Base("sentence-transformers/all-MiniLM-L12-v2", 2, 1.3e-4)
TEACHER = Base("sentence-transformers/all-mpnet-base-v2", 4, 7e-5)


class Layer(nn.Module):
    """BERT's or MPNet's, under one set of names."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        linears, norms = (
            [part for part in layer.modules() if isinstance(part, kind)]
            for kind in (nn.Linear, nn.LayerNorm)
        )
        self.query, self.key, self.value, self.merge, self.widen, self.narrow = linears
        self.first_norm, self.second_norm = norms


def _linear(layer: nn.Linear, x: Tensor) -> Tensor:
    return functional.linear(x, layer.weight.to(x.dtype), layer.bias.to(x.dtype))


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
    def __init__(self, base: Base) -> None:
        super().__init__()
        model = AutoModel.from_pretrained(base.name, add_pooling_layer=False).requires_grad_(False)
        embed, width = model.embeddings, model.config.hidden_size
        self.base, self.heads = base, model.config.num_attention_heads
        self.first_norm = embed.LayerNorm
        self.layers = nn.ModuleList(map(Layer, model.encoder.layer))
        self.layers[base.frozen :].requires_grad_(True)
        self.cases = nn.Embedding(3, width)
        nn.init.zeros_(self.cases.weight)
        self.head = nn.Linear(3 * width, DIMENSIONS)

        # Both have BERT's word pieces, but MPNet numbers them otherwise.
        tokenizer = AutoTokenizer.from_pretrained(base.name)
        marks = {"[CLS]": tokenizer.cls_token, "[SEP]": tokenizer.sep_token}
        pieces = (shipped_vocabulary().folder / "vocab.txt").read_text("utf-8").split("\n")[:-1]
        numbers = tokenizer.convert_tokens_to_ids([marks.get(piece, piece) for piece in pieces])
        positions, distances = embed.position_embeddings.weight, torch.zeros(1, 1, ROW, ROW)
        if model.config.model_type == "mpnet":
            positions = positions[embed.padding_idx + 1 :]
            distances = model.encoder.compute_position_bias(torch.zeros(1, ROW, 1))
        else:
            positions = positions + embed.token_type_embeddings.weight[0]
        self.register_buffer("pieces", embed.word_embeddings.weight[numbers], persistent=False)
        self.register_buffer("positions", positions[:ROW], persistent=False)
        self.register_buffer("distances", distances, persistent=False)

    def states(
        self,
        batch: Batch,
        linear: Callable[[nn.Linear, Tensor], Tensor] = _linear,
        low: torch.dtype | None = None,
    ) -> Tensor:
        """What the head reads: the word's middle and last states, and the chunk's last."""
        x = self.first_norm(self.pieces[batch.ids] + self.positions[batch.positions])
        passage, low = batch.passage.view(-1, 1, ROW, 1), low or precision(x.device)
        mask = self.distances.to(low).where(passage == passage.transpose(2, 3), -1e4)
        for depth, layer in enumerate(self.layers):
            if depth == self.base.frozen:
                x = x + self.cases(batch.cases)
            if depth == MIDDLE:
                middle = x
            rounded = x.to(low)
            q, k, v = (
                linear(part, rounded).view(len(mask), ROW, self.heads, -1).transpose(1, 2)
                for part in (layer.query, layer.key, layer.value)
            )
            # Spelt out, since the fused operator's gradient is slow in bfloat16 on a CPU.
            mixed = (q * q.shape[-1] ** -0.5 @ k.transpose(2, 3)).add_(mask).softmax(3) @ v
            x = layer.first_norm(x + linear(layer.merge, mixed.transpose(1, 2).reshape(x.shape)))
            wide = functional.gelu(linear(layer.widen, x.to(low)))
            x = layer.second_norm(x + linear(layer.narrow, wide))
        return torch.cat([batch.words @ middle, batch.words @ x, batch.chunks @ x], 1)
