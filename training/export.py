"""Write the encoder and the sense vectors as the package loads them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from training import eight_bit, network
from training.glosses import competing_synsets
from training.graph import Graph, array, quantise
from training.neural import Model, Rows, targets_of
from training.passages import Passage
from whichsense.arrays import Floats, unit
from whichsense.inventory import wordnet

_LEAN = 0.1


def pieces(models: Path) -> None:
    """The base model's word pieces and their vectors, which training leaves as they are."""
    folder = models / "encoder"
    folder.mkdir(parents=True, exist_ok=True)
    numbers = AutoTokenizer.from_pretrained(network.STUDENT.name).get_vocab()
    (folder / "vocab.txt").write_text(
        "".join(f"{p}\n" for p in sorted(numbers, key=numbers.get)), "utf-8"
    )
    table = AutoModel.from_pretrained(network.STUDENT.name).embeddings.word_embeddings.weight
    values, scales = quantise(array(table), 1)
    np.save(folder / "pieces.npy", values)
    np.save(folder / "piece_scales.npy", scales)


def _leaning(model: Model, taught: Sequence[Passage]) -> Floats:
    """The sense vectors, each drawn towards the teacher's reading of its glosses and examples.

    Training meets such a text once or twice, and SemCor's habits outweigh it.
    """
    vectors = array(model.senses(np.arange(len(competing_synsets()))))
    labelled = [target for target in targets_of(model.rows(taught)) if target.right]
    contexts = np.stack([target.taught for target in labelled]).astype(np.float32)
    contexts = unit(contexts - contexts.mean(0))
    made = np.array([not target.natural for target in labelled])
    slots = model.contests.row_slot[[target.right[0] for target in labelled]]
    sums = np.zeros_like(vectors)
    np.add.at(sums, slots[made], contexts[made])
    return unit(vectors + _LEAN * unit(sums))


@torch.no_grad()
def senses(model: Model, taught: Sequence[Passage], models: Path) -> None:
    synsets, folder = competing_synsets(), models / "senses"
    values, scales = quantise(_leaning(model, taught), 1)
    folder.mkdir(exist_ok=True)
    np.save(folder / "vectors.npy", values)
    has_vector = np.isin(np.arange(len(wordnet().tables["synset.pos"])), synsets)
    np.savez_compressed(
        folder / "index.npz", has_vector=has_vector, scales=scales.astype(np.float16)
    )
    np.save(models / "encoder" / "case_bias.npy", 5 * array(model.case_bias).reshape(4, 3))


def _inputs(model: Model, rows: Rows) -> dict[nn.Linear, Tensor]:
    """What each linear layer is given for some sample text."""
    seen: dict[nn.Linear, list[Tensor]] = {}
    for at in range(0, len(rows), 8):
        batch = network.Batch.of(rows[at : at + 8], model.device)

        def record(layer: nn.Linear, x: Tensor, real: Tensor = batch.passage > 0) -> Tensor:
            seen.setdefault(layer, []).append(x[real].cpu().half())
            return layer(x)

        model.encoder.states(batch, record, torch.float32)
    return {layer: torch.cat(parts) for layer, parts in seen.items()}


@torch.no_grad()
def encoder(model: Model, passages: Sequence[Passage], models: Path) -> None:
    sample = model.rows(passages[:600])[:96]
    g, seen, source = Graph(), _inputs(model, sample), model.encoder
    width = source.pieces.shape[1]

    def norm(layer: nn.LayerNorm, x: str, added: str) -> str:
        return g(
            "LayerNormalization", g("Add", x, added), layer.weight, layer.bias, epsilon=layer.eps
        )

    def dense(x: str, *layers: nn.Linear) -> list[str]:
        return eight_bit.products(g, x, seen[layers[0]], *layers)

    x = g.input("vectors", np.float32, "chunks", "pieces", width)
    cases = g.input("cases", np.int64, "chunks", "pieces")
    positions = g("Slice", source.positions, np.array([0]), g("Shape", x, start=1, end=2))
    x = norm(source.first_norm, x, positions)
    for depth, layer in enumerate(source.layers):
        if depth == source.base.frozen:
            x = g("Add", x, g("Gather", source.cases.weight, cases))
        if depth == network.MIDDLE:
            middle = x
        mixed = g(
            "MultiHeadAttention",
            *dense(x, layer.query, layer.key, layer.value),
            num_heads=source.heads,
            domain="com.microsoft",
        )
        x = norm(layer.first_norm, x, *dense(mixed, layer.merge))
        wide = g("Gelu", *dense(x, layer.widen))
        x = norm(layer.second_norm, x, *dense(wide, layer.narrow))

    states, head = g("Concat", middle, x, axis=2), source.head
    # Every piece carries the chunk's part, so a word's mean is the head's whole result.
    own, shared = (
        g.product(states, head.weight[:, : 2 * width]),
        g.product(x, head.weight[:, 2 * width :]),
    )
    # A running sum, since ReduceMean rounds a lone chunk otherwise than one in a batch.
    total = g("Gather", g("CumSum", shared, np.array(1)), np.array([-1]), axis=1)
    length = g("Cast", g("Shape", x, start=1, end=2), to=onnx.TensorProto.FLOAT)
    vectors = g("Add", own, g("Add", g("Div", total, length), head.bias))
    g.save(models / "encoder" / "encoder.onnx", vectors, states)
