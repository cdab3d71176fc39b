"""A batch of documents with what is known of its tokens, each part worked out on first use."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

from whichsense.arrays import Floats, Ints
from whichsense.documents import Document
from whichsense.text import tags
from whichsense.text.pieces import mid_sentence_cases, shipped_vocabulary
from whichsense.text.tokens import tokenise


class Analysis:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.tokens = tokenise(documents)

    def hiding(self, token: int) -> Self:
        """The same batch with a word that says nothing in one token's place."""
        other, form = copy(self), self.tokens.form.copy()
        form[token] = len(self.tokens.forms)
        other.tokens = replace(self.tokens, forms=[*self.tokens.forms, "\N{SNOWMAN}"], form=form)
        other.lighten()
        return other

    def lighten(self) -> None:
        """Forget the bulkiest part until it is needed again."""
        vars(self).pop("form_vectors", None)

    @cached_property
    def cases(self) -> Ints:
        return mid_sentence_cases(self.tokens)

    @cached_property
    def form_vectors(self) -> Floats:
        return shipped_vocabulary().form_vectors(self.tokens.forms)

    @cached_property
    def class_probabilities(self) -> Floats:
        return tags.class_probabilities(self.tokens, self.form_vectors)

    @cached_property
    def classes(self) -> Ints:
        """Each token's likeliest of `tags.CLASSES`."""
        best: Ints = self.class_probabilities.argmax(1)
        return best

    @cached_property
    def pos_probabilities(self) -> Floats:
        return tags.wordnet_probabilities(self.class_probabilities)
