"""Methods: the ways of scoring senses in a context."""

import json
from collections.abc import Iterable, Sequence
from functools import cache

from whichsense.errors import InputError
from whichsense.inventory import Inventory
from whichsense.inventory.own import OwnSense
from whichsense.methods.base import Calibration, Method
from whichsense.runtime import MODELS

DEFAULT = "neural"
LESK = ("simplified-lesk", "original-lesk", "extended-lesk", "corpus-lesk")
NAMES = ("neural", "fast", *LESK, "first-sense")
WEIGHTINGS = ("idf", "stopwords")


@cache
def calibration(name: str) -> Calibration:
    return Calibration(**json.loads((MODELS / "calibration.json").read_bytes())[name])


def build(
    name: str,
    inventory: Inventory,
    senses: Sequence[OwnSense] = (),
    *,
    window: int | None = None,
    weighting: str | None = None,
    documents: Iterable[str] | None = None,
) -> Method:
    """The named method over an inventory; `senses` are those that a closed one was made from."""
    if name not in NAMES:
        raise InputError(f"There is no method {name!r}. Choose from: {', '.join(NAMES)}.")
    if window is not None and (name not in LESK or window < 0):
        raise InputError("The window is a number of sentences, 0 or more, for the Lesk methods.")
    if name != "corpus-lesk" and (weighting is not None or documents is not None):
        raise InputError("Only corpus-lesk takes a weighting or documents.")
    if weighting not in (None, *WEIGHTINGS):
        raise InputError(f"There is no weighting {weighting!r}. Choose idf or stopwords.")
    if weighting == "stopwords" and documents is not None:
        raise InputError("Documents give the idf weighting its weights; stopwords uses none.")

    if name == "first-sense":
        from whichsense.methods.first_sense import FirstSense

        return FirstSense(calibration(name))

    if name not in LESK and inventory.closed:
        from whichsense.methods import prototypes

        return prototypes.method(name, inventory, senses)

    if name == "fast":
        from whichsense.methods import fast, neural

        return neural.VectorMethod("fast", inventory, calibration(name), fast.contexts)

    if name == "neural":
        from whichsense.methods import blend, encoder, neural

        # The encoder reads a few sentences. Lesk reads far more, and knows rare words by name.
        near = neural.VectorMethod(
            "encoder", inventory, calibration(name), encoder.encoder_contexts
        )
        return blend.Blend(near, build("extended-lesk", inventory))

    from whichsense.methods import lesk

    if name == "corpus-lesk":
        weighting = weighting or "idf"
        fitted = calibration(f"{name} {weighting}{' own' * inventory.closed}")
        return lesk.CorpusLesk(inventory, fitted, window, weighting, documents)
    variants = dict(
        zip(LESK, (lesk.SimplifiedLesk, lesk.OriginalLesk, lesk.ExtendedLesk), strict=False)
    )
    return variants[name](inventory, calibration(name), window)
