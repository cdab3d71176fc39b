"""From documents to an output file, a batch at a time."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import IO, Any, NamedTuple

import numpy as np

from whichsense import methods
from whichsense.choices import Choices
from whichsense.documents import Document
from whichsense.errors import NotFoundError
from whichsense.formats.writing import Writer
from whichsense.jobs.output import whole
from whichsense.jobs.parts import Parts
from whichsense.jobs.workers import ordered
from whichsense.tagger import Tagger
from whichsense.text.passages import Passage, batches

_log = logging.getLogger(__name__)

_QUICK = (*methods.LESK, "first-sense", "fast")
_SLICES = 2  # of a batch, for the other methods, so that no task takes more than a few seconds


class Task(NamedTuple):
    part: int
    passages: list[Passage]
    reach: int  # the characters from the start of the corpus to the end of this task


@dataclass
class Work:
    """What is done to each task, here or in a worker. `senses` are the only ones to write."""

    tagger: Tagger
    writer: Writer
    word: str | None = None
    pos: str | None = None
    senses: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.tagger.check(self.word, self.pos)
        self._wanted = {self._sense_id(name) for name in self.senses}

    def _sense_id(self, name: str) -> str:
        *first, last = self.tagger.inventories
        for inventory in first:
            with suppress(NotFoundError):
                return inventory.sense(name).id
        return last.sense(name).id

    def __call__(self, task: Task) -> tuple[Any, set[int]]:
        """The task's piece of output, and the documents in which anything occurs."""
        results = self.tagger.tag_batch(task.passages, word=self.word, pos=self.pos)
        places = (r.candidates.analysis.tokens.document[r.candidates.first] for r in results)
        found = {task.passages[at].number for some in places for at in np.unique(some).tolist()}
        if self._wanted:
            results = list(map(self._filtered, results))
        return self.writer.render(results), found

    def _filtered(self, choices: Choices) -> Choices:
        ids = choices.candidates.inventory.tables.strings("synset.id")
        synsets = choices.candidates.synsets[choices.best]
        wanted = np.isin(synsets, [s for s in np.unique(synsets) if ids[s] in self._wanted])
        some = copy(choices)
        for name in ("kept", "best", "confidence", "fallback", "passage", "start", "end"):
            setattr(some, name, getattr(choices, name)[wanted])
        return some


class Job:
    """One pass over the documents. `progress` hears how many characters are tagged, and read."""

    def __init__(
        self,
        work: Work,
        documents: Iterable[Document],
        workers: int = 1,
        progress: Callable[[int, int], None] = lambda done, read: None,
    ) -> None:
        self._work, self._documents, self._workers = work, documents, workers
        self._progress, self._read = progress, 0

    def to_file(self, file: IO[bytes]) -> None:
        with closing(self._pieces(self._tasks(None))) as pieces:
            self._work.writer.write(map(itemgetter(1), pieces), file)

    def to_parts(self, parts: Parts, size: int) -> None:
        """Write the parts that are missing, each for about `size` characters of text."""
        resumed = parts.path(0).exists()
        missing = (task for task in self._tasks(size) if not parts.path(task.part).exists())
        with closing(self._pieces(missing, resumed)) as pieces:
            for number, some in groupby(pieces, itemgetter(0)):
                with whole(parts.path(number)) as file:
                    self._work.writer.write(map(itemgetter(1), some), file)
        if not parts.path(0).exists():
            with whole(parts.path(0)) as file:
                self._work.writer.write([], file)
        parts.finish()

    def _tasks(self, part_size: int | None) -> Iterator[Task]:
        slices = 1 if self._work.tagger.method in _QUICK else _SLICES
        part = reach = begun = 0
        for batch in batches(self._askable()):
            step = -(-len(batch) // slices)
            for passages in (batch[at : at + step] for at in range(0, len(batch), step)):
                if part_size and reach - begun >= part_size:
                    part, begun = part + 1, reach
                reach += sum(len(passage.owned) + passage.final for passage in passages)
                yield Task(part, passages, reach)

    def _askable(self) -> Iterator[Document]:
        """The documents, with nothing asked of a row whose own word has no senses."""

        @lru_cache(maxsize=10_000)
        def fault(word: str) -> str | None:
            try:
                self._work.tagger.check(word, self._work.pos)
            except NotFoundError as error:
                return str(error) if word else "the row names no word."
            return None

        for document in self._documents:
            self._read += len(document.text) + 1
            if document.word is not None and (cause := fault(document.word)):
                if document.word or document.text.strip():
                    _log.warning("%s, line %s: %s", document.source, document.line, cause)
                document = replace(document, word=None, instances=())
            yield document

    def _pieces(
        self, tasks: Iterable[Task], resumed: bool = False
    ) -> Generator[tuple[int, Any], None, None]:
        latest = -1  # the last document so far in which anything occurs
        with closing(ordered(self._work, tasks, self._workers)) as results:
            for task, (piece, found) in results:
                for passage in task.passages:
                    document = passage.document
                    latest = passage.number if passage.number in found else latest
                    if document.word and passage.final and latest != passage.number:
                        place = f"{document.source}, line {document.line}"
                        _log.warning("%s: %r does not occur in the text.", place, document.word)
                yield task.part, piece
                self._progress(task.reach, self._read)
        if self._work.word is not None and latest < 0 and not resumed:
            raise NotFoundError(f"{self._work.word!r} does not occur in the input.")
