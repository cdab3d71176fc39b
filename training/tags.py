"""Train the part-of-speech tagger on text that spaCy's small English model has labelled."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import corpora
from training.graph import Graph
from whichsense import pos as parts
from whichsense.documents import Document, DocumentBuilder
from whichsense.inventory import wordnet
from whichsense.inventory.morphology import normalise
from whichsense.text import tags
from whichsense.text.pieces import shipped_vocabulary
from whichsense.text.tokens import tokenise
from whichsense.words import words_in

Sentence = tuple[list[str], list[int]]  # words and their classes
_WIDTH = 64
_WINDOWS = ([1, 2], [1, 2], [0, 3])  # which of tags.OFFSETS each layer reads
_EPOCHS = 4
_QUOTES = {"``": '"', "''": '"'}


def _sentences(data: Path) -> Iterator[tuple[list[str], dict[int, int]]]:
    """Tokenised sentences, with the parts of speech that their sense tags settle."""
    for path in sorted(data.glob("masc-pos/*/*.txt")):
        for line in path.read_text(errors="replace").splitlines():
            if words := words_in(" ".join(pair.rpartition("_")[0] for pair in line.split())):
                yield words[:120], {}
    semcor = [d for d in corpora.semcor(data)[0] if not (d.source or "").startswith("brownv")]
    for document in [*semcor, *corpora.examples()]:
        settled = {(i.start, i.end): parts.from_tag(i.tag or "") for i in document.instances or ()}
        words, known = [], {}
        for token in document.tokens or ():
            if token.starts_sentence and words:
                yield words, known
                words, known = [], {}
            word = document.text[token.start : token.end]
            split = words_in(word) if "-" in word else [_QUOTES.get(word, word)]
            if len(split) == 1 and token[:2] in settled:
                known[len(words)] = settled[token[:2]]
            words += split
        yield words, known


def _class_of(token: Any) -> str:
    if token.pos_ == "AUX" and token.dep_ not in ("aux", "auxpass") and token.tag_ != "MD":
        return "COPULA" if token.lemma_ == "be" else "VERB"
    if token.pos_ == "PROPN" and token.ent_type_ == "PERSON":
        return "PERSON"
    if token.tag_ == "RP":
        return "PARTICLE"
    return token.pos_ if token.pos_ in tags.CLASSES else "X"


def label(data: Path, work: Path) -> None:
    import spacy
    from spacy.tokens import Doc

    teacher, sentences, labelled = spacy.load("en_core_web_sm"), list(_sentences(data)), []
    docs = teacher.pipe((Doc(teacher.vocab, words) for words, _ in sentences), batch_size=256)
    for doc, (words, known) in zip(docs, sentences, strict=True):
        classes = [tags.CLASSES.index(_class_of(token)) for token in doc]
        for at, pos in known.items():
            if classes[at] < 4 or (classes[at] == tags.PROPER and pos != parts.NOUN):
                classes[at] = pos
        labelled.append((words, classes))
    (work / "tags.json").write_text(json.dumps(labelled))


def count_lemmas(data: Path, models: Path) -> None:
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for document in corpora.semcor(data)[0]:
        for instance in document.instances or ():
            form, pos = (
                normalise(document.text[instance.start : instance.end]),
                parts.parse(instance.tag),
            )
            if sum(entry % 4 == pos for entry in wordnet().entries(form)) > 1 and "_" not in form:
                usage[f"{form} {pos}"][instance.lemma] += 1
    (models / "tags").mkdir(exist_ok=True)
    (models / "tags" / "lemmas.json").write_text(json.dumps(usage, sort_keys=True) + "\n")


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.vectors, self.wordnet = nn.Linear(384, _WIDTH), nn.Linear(12, _WIDTH)
        self.hashes = nn.Embedding(tags.BUCKETS, _WIDTH)
        nn.init.zeros_(self.hashes.weight)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in _WINDOWS)
        self.classes = nn.Linear(_WIDTH, len(tags.CLASSES))

    def forward(
        self, vectors: Tensor, hashes: Tensor, wordnet: Tensor, form: Tensor, near: Tensor
    ) -> Tensor:
        hashed = self.hashes(hashes)
        # Sometimes the spelling is hidden, so that unseen words are tagged well too.
        hashed = hashed * (torch.rand(*hashes.shape, 1) > torch.tensor([[0.25], [0.1], [0], [0]]))
        x = (
            self.vectors(functional.dropout(8 * vectors, 0.1))
            + self.wordnet(wordnet)
            + hashed.sum(1)
        )
        x = x.index_select(0, form)
        for layer, window in zip(self.layers, _WINDOWS, strict=True):
            around = x.index_select(0, near[:, window].flatten()).view(len(x), -1)
            x = x + layer(torch.cat([x, around], 1)).relu()
        return self.classes(x)

    def export(self, path: Path) -> None:
        g = Graph()
        vectors = g("Mul", g.input("vectors", np.float32, "forms", 384), np.float32(8))
        hashed = g.lookup(self.hashes.weight, g.input("hashes", np.int64, "forms", 4))
        x = g(
            "Sum",
            g.linear(vectors, self.vectors),
            g.linear(g.input("wordnet", np.float32, "forms", 12), self.wordnet),
            *(g("Gather", hashed, np.array(at), axis=1) for at in range(4)),
        )
        x = g("Gather", x, g.input("form", np.int64, "tokens"))
        near = g.input("near", np.int64, "tokens", len(tags.OFFSETS))
        for layer, window in zip(self.layers, _WINDOWS, strict=True):
            around = g.reshape(g("Gather", x, g("Gather", near, np.array(window), axis=1)), 0, -1)
            x = g("Add", x, g("Relu", g.linear(g("Concat", x, around, axis=1), layer)))
        g.save(path, g("Softmax", g.linear(x, self.classes)))


def _retyped(words: Sequence[str], chance: random.Random) -> Document:
    """A sentence as people also type it: in one case, or with a first capital."""
    roll, builder = chance.random(), DocumentBuilder()
    for at, word in enumerate(words):
        if roll < 0.11:
            word = word.lower() if roll < 0.08 else word.upper()
        elif at == 0 and roll < 0.7:
            word = word[:1].upper() + word[1:]
        builder.add(word)
    return builder.build()


def train(work: Path, models: Path, seed: int) -> None:
    sentences: list[Sentence] = json.loads((work / "tags.json").read_text())
    chance, model, size = random.Random(seed), Tagger(), 64
    optimiser = torch.optim.AdamW(model.parameters(), fused=True, weight_decay=0.03)
    steps = _EPOCHS * -(-len(sentences) // size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, steps, pct_start=0.05)
    for epoch in range(_EPOCHS):
        chance.shuffle(sentences)
        losses = []
        for start in range(0, len(sentences), size):
            batch = [
                # WordNet's examples lack a full stop, as much that people type does.
                ([*words, "."], [*classes, tags.CLASSES.index("PUNCT")])
                if words[-1].isalpha() and chance.random() < 0.5
                else (words, classes)
                for words, classes in sentences[start : start + size]
            ]
            tokens = tokenise([_retyped(words, chance) for words, _ in batch])
            inputs = tags.inputs(tokens, shipped_vocabulary().form_vectors(tokens.forms))
            scores = model(**{name: torch.tensor(value) for name, value in inputs.items()})[:-1]
            loss = functional.cross_entropy(
                scores, torch.tensor([c for _, cs in batch for c in cs])
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"tags: epoch {epoch + 1}, loss {np.mean(losses):.3f}", flush=True)
    model.export(models / "tags" / "tags.onnx")
