"""Runs the ``python`` and ``console`` blocks of the README and the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, shown = re.match(
            r"(.*<<'?(\w+)'?\n[\s\S]*?\n\2\n|(?:.*\\\n)*.*\n)([\s\S]*)", example
        ).group(1, 3)
        environment = os.environ | {"PATH": path, "COLUMNS": "100"}
        done = subprocess.run(
            ["bash", "-c", command], capture_output=True, text=True, env=environment
        )
        assert done.returncode == 0, (command, done.stderr)
        printed = " ".join((done.stderr + done.stdout).split())
        for part in re.split(r"\.\.\.|\n", shown):
            assert " ".join(part.split()) in printed, (command, done.stdout)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            run_console(block)
            continue
        try:
            exec(compile(block, page.name, "exec"), namespace)
        except (LookupError, OSError) as error:
            if "nltk.download" not in str(error) and "en_core_web_sm" not in str(error):
                raise
            pytest.skip("needs NLTK's WordNet data or spaCy's en_core_web_sm")


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
