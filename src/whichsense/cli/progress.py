"""A progress bar on standard error, for jobs that take a while."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from whichsense.formats.corpus import Corpus

_PATIENCE = 0.5  # seconds


@contextmanager
def bar(corpus: Corpus | None) -> Iterator[Callable[[int, int], None]]:
    """A `Job`'s `progress`. Without a corpus it shows nothing."""
    started, measurable = time.monotonic(), corpus is not None and corpus.rereadable

    @cache
    def shown() -> Callable[[float, str], None]:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.TextColumn("Tagging"),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.description}"),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            redirect_stdout=False,
            refresh_per_second=4,
            transient=True,
        )
        task = display.add_task("", total=1 if measurable else None)
        stack.enter_context(display)
        return lambda share, text: display.update(task, completed=share, description=text)

    def update(done: int, read: int) -> None:
        if corpus is not None and time.monotonic() - started > _PATIENCE:
            # Reading runs ahead of tagging, by as much as a whole document.
            share = corpus.share_read * done / read if measurable else 0
            shown()(share, f"{done:,} characters")

    with ExitStack() as stack:
        yield update
