"""Embed WordNet's glosses once, with a sentence encoder too slow to ship."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from training.arithmetic import precision
from training.checkpoints import shards
from whichsense.arrays import Floats, Ints
from whichsense.inventory import Sense, wordnet
from whichsense.pos import VERB

GLOSS_ENCODER = "sentence-transformers/all-mpnet-base-v2"
_MOST_PIECES = 40
_SHARD = 4096


@cache
def competing_synsets() -> Ints:
    """The synsets that need a vector: those of a word with several, and verbs, which may be
    phrasal and then compete with their head verb's."""
    inventory = wordnet()
    row_synset = inventory.tables["row.synset"]
    needed = inventory.tables["synset.pos"] == VERB
    for form in [*inventory.lemmas, *inventory.exceptions]:
        synsets = {
            row_synset[r] for entry in inventory.entries(form) for r in inventory.rows(entry)
        }
        if len(synsets) > 1:
            needed[list(synsets)] = True
    return np.flatnonzero(needed)


def describe(sense: Sense) -> str:
    above = sense.hypernyms or sense.relations.get("similar_to", [])
    words = sense.synonyms[:4] + [other.synonyms[0] for other in above[:1]]
    return f"{', '.join(words)}: {sense.gloss}"


def embed(work: Path, device: torch.device) -> None:
    """Write one vector for each competing synset, a resumable shard at a time."""
    tokenizer = AutoTokenizer.from_pretrained(GLOSS_ENCODER)
    model = AutoModel.from_pretrained(GLOSS_ENCODER).eval().to(device, precision(device))
    texts = [describe(wordnet().synset(synset)) for synset in competing_synsets()]
    pieces = tokenizer(texts, truncation=True, max_length=_MOST_PIECES)["input_ids"]
    order = np.argsort([len(ids) for ids in pieces], kind="stable")

    @torch.inference_mode()
    def means(batch: Sequence[int]) -> Floats:
        inputs = tokenizer.pad({"input_ids": [pieces[i] for i in batch]}, return_tensors="pt")
        states = model(**inputs.to(device)).last_hidden_state.float()
        mask = inputs["attention_mask"][..., None]
        return ((states * mask).sum(1) / mask.sum(1)).cpu().numpy()

    by_length = np.concatenate(list(shards(means, order.tolist(), work / "glosses", _SHARD, 64)))
    np.save(work / "glosses.npy", by_length[np.argsort(order)])
