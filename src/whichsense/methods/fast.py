"""Context vectors without a transformer: a word, its neighbours and two windows' means."""

from functools import cache

import numpy as np

from whichsense.arrays import Floats, Ints, with_blank
from whichsense.runtime import MODELS, Network
from whichsense.text.pieces import form_cases
from whichsense.uses import Spans

BEFORE, AFTER = (1, 2), (0, 1, 2)
WINDOWS = (5, 25)  # tokens on either side
STEP = 1 / 256  # the vectors that windows add up are whole numbers of these
_SLICE, _BLOCK = 500, 16


def surroundings(first: Ints, last: Ints, low: Ints, high: Ints) -> tuple[Ints, Ints, Ints]:
    """Each span's neighbours (-1 outside `low` to `high`), and its windows' starts and ends."""
    near = np.hstack([first[:, None] - np.array(BEFORE), last[:, None] + np.array(AFTER)])
    low, high, reach = low[:, None], high[:, None], np.array(WINDOWS)
    near = np.where((near >= low) & (near < high), near, -1)
    return near, np.maximum(first[:, None] - reach, low), np.minimum(last[:, None] + reach, high)


@cache
def _networks() -> tuple[Network, Network]:
    return Network(MODELS / "fast" / "forms.onnx"), Network(MODELS / "fast" / "context.onnx")


def _running_sums(table: Ints, rows: Ints) -> Ints:
    """``table[rows].cumsum(0)`` and some more rows, in blocks, since NumPy's goes cell by cell."""
    blocks = table[np.resize(rows, (-(-len(rows) // _BLOCK), _BLOCK))]
    for at in range(1, _BLOCK):
        blocks[:, at] += blocks[:, at - 1]
    blocks[1:] += blocks[:-1, -1:].cumsum(0, np.int32)
    return blocks.reshape(-1, table.shape[1])


def contexts(spans: Spans) -> Floats:
    tokens, (project, combine) = spans.analysis.tokens, _networks()
    vectors = spans.analysis.form_vectors
    # A blank form comes last, for the neighbours that are not there.
    own, beside, topic = project(
        vectors=with_blank(vectors),
        cases=np.append(form_cases(tokens.forms), 0),
    )
    form = np.append(tokens.form, -1)
    # Whole numbers add up exactly, so the documents before this one change nothing.
    sums = _running_sums(np.rint(topic / STEP).astype(np.int32), np.append(-1, tokens.form))

    first, last, document = spans.first, spans.last, tokens.document[spans.first]
    low, high = tokens.document_bounds[document], tokens.document_bounds[document + 1]
    near, starts, ends = surroundings(first, last, low, high)
    scale = (STEP / np.sqrt(ends - starts)).astype(np.float32)[:, :, None]
    results = []
    for start in range(0, len(first), _SLICE):
        at = slice(start, start + _SLICE)
        windows = (sums[ends[at]] - sums[starts[at]]).astype(np.float32) * scale[at]
        word = own[form[first[at]]] + own[form[last[at] - 1]]
        parts = [
            word,
            beside[form[near[at]]].reshape(len(word), -1),
            windows.reshape(len(word), -1),
        ]
        results += combine(features=np.hstack(parts))
    return np.concatenate(results)
