"""One function over a stream of tasks, on several cores, with the results in order."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from whichsense.errors import WhichsenseError

Task = TypeVar("Task")
Result = TypeVar("Result")

_WAITING = 3  # tasks for each worker: enough to keep it busy, and few enough to bound memory
_work: Callable[[Any], Any]  # set once in each worker


def ordered(
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Generator[tuple[Task, Result], None, None]:
    """Each task with its result. `work` reaches each worker once, however many tasks there are."""
    if workers == 1:
        yield from ((task, work(task)) for task in tasks)
        return
    import multiprocessing
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A forked worker starts at once and shares the loaded model, but only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (work,))
    waiting: deque[tuple[Task, Future[Result]]] = deque()
    try:
        for task in tasks:
            waiting.append((task, pool.submit(_call, task)))
            while waiting and (len(waiting) >= _WAITING * workers or waiting[0][1].done()):
                first, future = waiting.popleft()
                yield first, future.result()
        yield from ((task, future.result()) for task, future in waiting)
    except BrokenProcessPool:
        raise WhichsenseError(
            "A worker was killed, perhaps for lack of memory. Try fewer --workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _call(task: Any) -> Any:
    return _work(task)
