"""Shares the cores among requests: short ones are tagged together, long ones in turns."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from whichsense.server.schemas import ExplainRequest, Question
from whichsense.server.service import Service

_SHORT = 5_000  # characters in a request that may join others
_SHORT_QUESTION = 50_000  # and in its options, where its own senses or documents may be long
_FULL = 20_000  # characters in a group that takes no more


def _size(texts: Sequence[str]) -> int:
    return sum(map(len, texts)) + 10 * len(texts)


class _Group:
    """Short requests that ask the same question, waiting for a thread."""

    answers: asyncio.Task[list[bytes]]

    def __init__(self) -> None:
        self.requests: list[Sequence[str]] = []
        self.size = 0


class Batcher:
    """Short requests, long ones and explanations have `threads` each, so none holds up another."""

    def __init__(self, service: Service, threads: int) -> None:
        self._service = service
        self._short, self._long, self._explaining = (asyncio.Semaphore(threads) for _ in range(3))
        self._open: dict[str, _Group] = {}

    async def tag(self, question: Question, texts: Sequence[str]) -> bytes | AsyncIterator[bytes]:
        """The records as a JSON list: whole for a short request, in pieces for a long one."""
        key = question.model_dump_json(include=set(Question.model_fields))
        if _size(texts) <= _SHORT and len(key) <= _SHORT_QUESTION:
            return await self._join(key, question, texts)
        async with self._long:
            return self._pieces(await run_in_threadpool(self._service.records, question, texts))

    async def explain(self, request: ExplainRequest) -> dict[str, Any]:
        async with self._explaining:
            return await run_in_threadpool(self._service.explain, request)

    async def _join(self, key: str, question: Question, texts: Sequence[str]) -> bytes:
        """A request waits for no company, but joins any that is waiting."""
        group = self._open.get(key)
        if group is None or group.size > _FULL:
            group = self._open[key] = _Group()
            group.answers = asyncio.create_task(self._run(key, question, group))
        place = len(group.requests)
        group.requests.append(texts)
        group.size += _size(texts)
        return (await asyncio.shield(group.answers))[place]

    async def _run(self, key: str, question: Question, group: _Group) -> list[bytes]:
        async with self._short:
            if self._open.get(key) is group:
                del self._open[key]
            return await run_in_threadpool(self._service.answers, question, group.requests)

    async def _pieces(self, batches: Iterator[list[dict[str, Any]]]) -> AsyncIterator[bytes]:
        """Each batch waits its turn, and none is tagged once the client has left."""
        encoded = (to_json(batch)[1:-1] for batch in batches)
        separator = b""
        yield b"["
        while True:
            async with self._long:
                piece = await run_in_threadpool(next, encoded, None)
            if piece is None:
                break
            if piece:
                yield separator + piece
                separator = b","
        yield b"]"
