"""Timing a Python command in a fresh process on one core."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Run(NamedTuple):
    printed: str
    seconds: float
    processor_seconds: float
    megabytes: float  # the peak of the largest process


def run(module: str, *arguments: object, packages: Path | None = None) -> Run:
    """`packages` is a folder whose packages come before the installed ones."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    environment = os.environ | ONE_CORE | ({"PYTHONPATH": str(packages)} if packages else {})
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment)
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(printed, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)
