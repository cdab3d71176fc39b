"""From scores to choices: a batch's as arrays, and one occurrence's as users see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np

from whichsense import markup, plaintext
from whichsense.arrays import Bools, Floats, Ints, group_argmax, group_max, group_softmax, ints
from whichsense.errors import InputError
from whichsense.inventory import Sense, homonyms
from whichsense.methods import calibration
from whichsense.methods.base import Calibration, Candidates, Method
from whichsense.text.passages import Passage

# A method that goes by score alone weighs only readings this near the likeliest, in log odds.
_RIVAL_READING = 1.0


class Ranked(NamedTuple):
    sense: Sense
    confidence: float


class Reason(NamedTuple):
    """A sense's line in an explanation. `words` are the context words that count for it."""

    sense: Sense
    confidence: float
    score: float
    words: dict[str, float]
    note: str


@dataclass(frozen=True)
class Explanation:
    word: str
    method: str
    context: list[str]
    reasons: list[Reason]
    fallback: bool

    def __str__(self) -> str:
        title = f"{plaintext.one_line(self.word)}, by {self.method}\n"
        return "".join([title, *plaintext.explanation_lines(self)]).rstrip()

    def _repr_html_(self) -> str:
        return markup.explanation_html(self)


@dataclass(frozen=True)
class Policy:
    """How a tagger turns scores into choices."""

    method: str
    prior: float = 1.0
    coarse: bool = False
    min_confidence: float = 0.0


def _frequency(candidates: Candidates, weights: Calibration) -> Floats:
    """The prior's part of each candidate's log odds."""
    tables, rows = candidates.inventory.tables, candidates.rows
    # The order of a user's own senses says nothing.
    number = (rows - tables["entry.bounds"][candidates.entries]) * (not candidates.inventory.closed)
    tagged = tables["row.count"][rows]
    odds: Floats = weights.tagged * np.log1p(tagged) + weights.number * np.log1p(number)
    odds += weights.unseen * (tagged == 0)
    return odds


class Choices:
    """One inventory's choices in one batch, in the order of the text.

    Choice `i` is about occurrence `kept[i]` of `candidates`; `best[i]` is its candidate.
    """

    def __init__(
        self, passages: Sequence[Passage], candidates: Candidates, method: Method, policy: Policy
    ) -> None:
        self.passages, self.candidates, self._method, self._policy = (
            passages,
            candidates,
            method,
            policy,
        )
        scores, bounds, occurrence = (
            method.score(candidates),
            candidates.bounds,
            candidates.occurrence,
        )
        self.scores = scores.values
        blank = group_max(np.abs(scores.values), bounds) == 0
        fallback = blank[bounds[:-1]] & (candidates.ambiguous | candidates.inventory.closed)

        own, base = method.calibration, calibration("first-sense")
        odds = own.score * scores.values + policy.prior * _frequency(candidates, own)
        odds += own.reading * candidates.reading + own.miscased * candidates.miscased
        if fallback.any():
            odds[blank] = (_frequency(candidates, base) + base.reading * candidates.reading)[blank]
        # With no evidence, a use may as well have a meaning that a user's inventory lacks.
        fit = np.where(fallback & candidates.inventory.closed, 0.5, scores.fit)
        self.probability: Floats = group_softmax(odds, bounds) * fit[occurrence]
        textbook = self._textbook_merit(blank) if method.by_score_alone or fallback.any() else odds
        self._merit: Floats = np.where(blank | method.by_score_alone, textbook, odds)
        if policy.coarse:
            self._merge_groups()

        best, tokens = group_argmax(self._merit, bounds), candidates.analysis.tokens
        passage, start = tokens.document[candidates.first], tokens.start[candidates.first]
        low, high = ints(p.owned.start for p in passages), ints(p.owned.stop for p in passages)
        confidence = self.probability[best].round(4)
        wanted = (
            (start >= low[passage])
            & (start < high[passage])
            & (confidence >= policy.min_confidence)
        )
        self.kept = kept = np.flatnonzero(wanted)
        self.best: Ints = best[kept]
        self.confidence: Floats = confidence[kept]
        self.fallback: Bools = fallback[kept]
        self.passage: Ints = passage[kept]
        # Offsets into the passage's text.
        self.start: Ints = start[kept]
        self.end: Ints = tokens.end[candidates.last[kept] - 1]

    def _textbook_merit(self, blank: Bools) -> Floats:
        """The score; then the commoner sense, which is the earlier candidate."""
        c = self.candidates
        rival = c.reading >= group_max(c.reading, c.bounds) - _RIVAL_READING
        place = np.arange(len(c.rows)) - c.bounds[c.occurrence]
        if not self._policy.prior:
            place = np.where(blank, place, c.synsets)
        merit: Floats = self.scores - 1e-9 * place - 1e6 * ~rival
        return merit

    def _merge_groups(self) -> None:
        """Let each homonym group's best sense stand for it, with the whole group's probability."""
        c = self.candidates
        groups = (c.occurrence << 40) + (c.entries.astype(np.int64) // 4 << 12) + self.groups
        order = np.argsort(-self._merit, kind="stable")
        _, leaders, member_of = np.unique(groups[order], return_index=True, return_inverse=True)
        totals = np.bincount(member_of, self.probability[order])
        self._merit = np.full(len(order), -np.inf)
        self._merit[order[leaders]] = self.probability[order[leaders]] = totals.clip(max=1)

    def __len__(self) -> int:
        return len(self.kept)

    @cached_property
    def groups(self) -> Ints:
        """Each candidate's homonym group."""
        return homonyms.groups(self.candidates.inventory, self.candidates.rows)

    @cached_property
    def order(self) -> Ints:
        """The candidates of each occurrence, best first; -1 for those merged into a group."""
        order = np.lexsort((-self._merit, self.candidates.occurrence))
        return np.where(np.isfinite(self._merit[order]), order, -1)

    def _ranked(self, index: int) -> list[int]:
        start, end = self.candidates.bounds[self.kept[index] : self.kept[index] + 2]
        return [at for at in self.order[start:end].tolist() if at >= 0]

    def ranking(self, index: int, most: int | None = None) -> list[Ranked]:
        c, at = self.candidates, self._ranked(index)[:most]
        pairs = zip(c.rows[at].tolist(), self.probability[at].round(4).tolist(), strict=True)
        return [Ranked(Sense(c.inventory, row), confidence) for row, confidence in pairs]

    def sentences(self, which: Ints | slice = slice(None)) -> list[str]:
        """The sentence of each choice."""
        tokens = self.candidates.analysis.tokens
        sentence = tokens.sentence[self.candidates.first[self.kept[which]]]
        starts = tokens.start[tokens.sentence_bounds[sentence]].tolist()
        ends = tokens.end[tokens.sentence_bounds[sentence + 1] - 1].tolist()
        spans = zip(self.passage[which].tolist(), starts, ends, strict=True)
        return [self.passages[at].document.text[start:end] for at, start, end in spans]

    def explain(self, index: int) -> Explanation:
        one, places = self.candidates.select(self.kept[index : index + 1])
        context, evidence = self._method.explain(one)
        reasons = [
            Reason(
                *ranked,
                float(self.scores[at]),
                evidence[at - places[0]].words,
                evidence[at - places[0]].note,
            )
            for at, ranked in zip(self._ranked(index), self.ranking(index), strict=True)
        ]
        word = self.passages[self.passage[index]].document.text[self.start[index] : self.end[index]]
        return Explanation(word, self._policy.method, context, reasons, bool(self.fallback[index]))

    def places(self) -> tuple[Ints, Ints, Ints]:
        """Each choice's document, and its start and end there."""
        numbers = ints(passage.number for passage in self.passages)[self.passage]
        offsets = ints(passage.offset for passage in self.passages)[self.passage]
        return numbers, self.start + offsets, self.end + offsets

    def words(self) -> list[str]:
        texts = [passage.document.text for passage in self.passages]
        spans = zip(self.passage.tolist(), self.start.tolist(), self.end.tolist(), strict=True)
        return [texts[at][start:end] for at, start, end in spans]

    def objects(self) -> list["Choice"]:
        rows, which = np.unique(self.candidates.rows[self.best], return_inverse=True)
        senses = [Sense(self.candidates.inventory, row) for row in rows.tolist()]
        return list(
            map(
                Choice,
                *(column.tolist() for column in self.places()),
                self.words(),
                map(senses.__getitem__, which.tolist()),
                self.confidence.tolist(),
                self.fallback.tolist(),
                repeat(self),
                count(),
            )
        )


@dataclass(slots=True)
class Choice:
    """The sense chosen for ``document[start:end]``, with the probability that it is right."""

    doc: int
    start: int
    end: int
    word: str
    sense: Sense
    confidence: float
    fallback: bool
    _batch: "Choices | _Detached" = field(repr=False, compare=False)
    _index: int = field(repr=False, compare=False)

    @property
    def lemma(self) -> str:
        return self.sense.lemma

    @property
    def pos(self) -> str:
        return self.sense.pos

    @property
    def ranking(self) -> list[Ranked]:
        """Every candidate sense with its confidence, this choice first."""
        return self._batch.ranking(self._index)

    @property
    def context(self) -> str:
        """The sentence."""
        return self._batch.sentences(slice(self._index, self._index + 1))[0]

    def explain(self) -> Explanation:
        return self._batch.explain(self._index)

    def _repr_html_(self) -> str:
        return markup.choice_html(self)

    def __reduce__(self) -> tuple[Any, ...]:
        plain = (
            self.doc,
            self.start,
            self.end,
            self.word,
            self.sense,
            self.confidence,
            self.fallback,
        )
        return Choice, (*plain, _Detached(self.ranking, self.context), 0)


class Tagged(list[Choice]):
    """A text's choices: a list that a notebook shows as the marked-up text."""

    def __init__(self, text: str, choices: Iterable[Choice]) -> None:
        super().__init__(choices)
        self.text = text

    def _repr_html_(self) -> str:
        return markup.choices_html(self.text, self)


@dataclass
class _Detached:
    """What a copied or pickled choice keeps of its batch."""

    ranked: list[Ranked]
    sentence: str

    def ranking(self, index: int) -> list[Ranked]:
        return self.ranked

    def sentences(self, which: slice) -> list[str]:
        return [self.sentence]

    def explain(self, index: int) -> Explanation:
        raise InputError("A copied or pickled choice cannot be explained. Tag its text again.")
