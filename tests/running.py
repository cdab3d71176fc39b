"""Running ``whichsense tag`` from tests."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from typer.testing import CliRunner

from whichsense.cli import app

DATA = Path(__file__).parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"the public data sets are not in {DATA}")

COMMAND = [sys.executable, "-m", "whichsense", "tag"]
BANK = "I went to the bank to deposit my money"


def _arguments(arguments: tuple[object, ...]) -> list[str]:
    return [*map(str, arguments), *["--method", "first-sense"] * ("--method" not in arguments)]


def tag(*arguments: object, stdin: bytes | None = None) -> str:
    """What the command prints when run in this process, where its errors are raised."""
    result = CliRunner().invoke(app, ["tag", *_arguments(arguments)], stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout_bytes.decode()


def records(*arguments: object, stdin: bytes | None = None) -> list[dict[str, Any]]:
    lines = tag(*arguments, "--format", "jsonl", stdin=stdin).splitlines()
    return [json.loads(line) for line in lines]


def start(*arguments: object, **options: Any) -> "subprocess.Popen[bytes]":
    """The command as a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *_arguments(arguments)], **pipes | options)
