"""Files that long steps resume from. One that exists is whole."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from training.arithmetic import two_cores
from whichsense.arrays import Floats
from whichsense.jobs.output import whole

Item = TypeVar("Item")


def shards(
    vectors_of: Callable[[Sequence[Item]], Floats],
    items: Sequence[Item],
    stem: Path,
    shard_size: int,
    batch_size: int,
) -> Iterator[Floats]:
    """The items' vectors at half precision, a shard at a time. A saved shard is only read."""
    for start in range(0, len(items), shard_size):
        shard, path = items[start : start + shard_size], Path(f"{stem}-{start}.npy")
        if not path.exists():
            batches = (shard[at : at + batch_size] for at in range(0, len(shard), batch_size))
            with two_cores() as pool, whole(path) as file:
                np.save(file, np.concatenate(list(pool.map(vectors_of, batches)), dtype=np.float16))
            print(f"{stem.name}: {start + len(shard)} of {len(items)}", flush=True)
        yield np.load(path)
