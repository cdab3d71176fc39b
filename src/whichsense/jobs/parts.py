"""A folder of numbered parts, which an interrupted job can finish later.

The input and the settings alone decide where a part begins, and a part appears whole or not at
all. So the parts that are there need no other bookkeeping.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from whichsense.errors import InputError
from whichsense.formats.corpus import files
from whichsense.jobs.output import UNFINISHED, whole

_MANIFEST = ".job.json"


class Parts:
    """Opens the folder, or refuses if it holds anything but this very job's parts."""

    def __init__(
        self, folder: Path, suffix: str, inputs: Iterable[Path], settings: Mapping[str, object]
    ) -> None:
        self._folder, self._suffix = folder, suffix
        inputs = list(inputs)
        if any(folder.resolve().is_relative_to(path.resolve()) for path in inputs):
            raise InputError(f"{folder} lies in the input. Write the parts somewhere else.")
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, and parts need a folder.")
        job = {
            "input": {str(file.path): _digest(file.path) for file in files(inputs)},
            "settings": json.loads(json.dumps(settings, default=str)),
        }
        folder.mkdir(parents=True, exist_ok=True)
        if any(not path.name.startswith(".") for path in folder.iterdir()):
            self._check(job)
        else:
            with whole(folder / _MANIFEST) as file:
                file.write(json.dumps(job, indent=2).encode())
        for draft in folder.glob(f".*{UNFINISHED}"):
            draft.unlink()

    def _check(self, job: Mapping[str, Mapping[str, object]]) -> None:
        try:
            begun = json.loads((self._folder / _MANIFEST).read_bytes())
        except (FileNotFoundError, ValueError):
            raise InputError(
                f"{self._folder} has other files in it. Parts need a new or empty folder."
            ) from None
        for kind, now in job.items():
            changed = [n for n in {**begun[kind], **now} if begun[kind].get(n) != now.get(n)]
            if changed or list(begun[kind]) != list(now):
                raise InputError(
                    f"Cannot resume {self._folder}: there is a change in the {kind} "
                    f"({', '.join(changed[:5]) or 'the order'}). Undo it, or use a new folder."
                )

    def path(self, number: int) -> Path:
        return self._folder / f"part-{number:06d}{self._suffix}"

    def finish(self) -> None:
        """Leave the mark by which Hadoop's and Spark's users know a complete folder."""
        (self._folder / "_SUCCESS").touch()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
