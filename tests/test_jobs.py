"""Workers, parts, and what happens to output when something goes wrong."""

import json
import os
import signal
import sys
import time
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from running import BANK, records, start, tag

from whichsense import InputError, NotFoundError, WhichsenseError
from whichsense.jobs.workers import ordered

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and links")
PARTS = ("-i", "in.txt", "--lines", "--word", "bank", "--part-size", 1)


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(6000)


def write_corpus(lines: int) -> None:
    Path("in.txt").write_text("".join(f"{BANK} {number} times.\n" for number in range(lines)))


def listing(folder: str = ".") -> list[str]:
    return sorted(path.name for path in Path(folder).iterdir())


def wait_until(condition) -> None:
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("gave up waiting")


@pytest.mark.parametrize("name", ["o.jsonl", "o.parquet"])
def test_workers_change_no_byte(name):
    options = ("-i", "in.txt", "--lines", "--method", "extended-lesk")
    tag(*options, "-o", name)
    process = start(*options, "-o", f"two-{name}", "--workers", 2)
    assert process.communicate() == (b"", b"")
    assert Path(f"two-{name}").read_bytes() == Path(name).read_bytes()


def test_workers_read_only_a_little_ahead():
    tasks = iter(range(10_000))
    results = ordered(abs, tasks, 2)
    assert next(results) == (0, 0)
    results.close()
    assert next(tasks) < 20


def test_a_dead_worker_is_an_error():
    with pytest.raises(WhichsenseError, match="worker was killed"):
        list(ordered(os._exit, [1], 2))


def test_a_failed_job_leaves_the_old_output():
    Path("o.csv").write_text("old")
    Path("bad.jsonl").write_text((json.dumps({"text": BANK}) + "\n") * 3000 + "{broken")
    with pytest.raises(InputError, match="line 3001"):
        tag("-i", "bad.jsonl", "-o", "o.csv")
    with pytest.raises(NotFoundError):
        tag(BANK, "--word", "river", "-o", "new.csv")
    assert Path("o.csv").read_text() == "old"
    assert listing() == ["bad.jsonl", "in.txt", "o.csv"]


def test_a_replaced_output_stays_private():
    Path("o.csv").touch(0o600)
    tag(BANK, "-o", "o.csv")
    assert Path("o.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("output", ["in.txt", "./in.txt", "soft.txt", "hard.txt", "s.txt"])
def test_an_input_is_never_replaced(output):
    Path("soft.txt").symlink_to("in.txt")
    Path("hard.txt").hardlink_to("in.txt")
    Path("s.txt").write_text('[bank.money]\ncues = ["deposit"]')
    with pytest.raises(InputError, match="is also an input"):
        tag("-i", "in.txt", "--senses", "s.txt", "-o", output)


def test_redirected_input_is_never_replaced_and_errors_are_one_line():
    with Path("in.txt").open() as file:
        process = start("-o", "in.txt", stdin=file)
    message = b"whichsense: in.txt is also an input. Write the output somewhere else.\n"
    assert process.communicate() == (b"", message)
    assert process.returncode == 1


@pytest.mark.parametrize("workers", [1, 2])
def test_a_closed_pipe_ends_quietly(workers):
    with start("-i", "in.txt", "--lines", "--format", "jsonl", "--workers", workers) as process:
        assert json.loads(process.stdout.readline())["word"] == "went"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("wb") as full:
        process = start(BANK, stdout=full)
    assert process.communicate()[1] == b"whichsense: No space left on device.\n"
    assert process.returncode == 1


def test_progress_goes_to_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr("whichsense.cli.progress._PATIENCE", -1)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    from whichsense.cli import app

    arguments = ["tag", "-i", "in.txt", "--lines", "-o", "o.csv", "--method", "first-sense"]
    app(arguments, standalone_mode=False)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    app(arguments, standalone_mode=False)
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_parts_resume(stop):
    write_corpus(40_000)
    process = start(*PARTS, "-o", "out/", "--workers", 2, start_new_session=True)
    wait_until(Path("out/part-000000.parquet").exists)
    workers = psutil.Process(process.pid).children()
    # Ctrl-C reaches the whole process group, and kill -9 only the parent.
    (os.killpg if stop == "SIGINT" else os.kill)(process.pid, getattr(signal, stop))
    assert process.communicate()[1] == b""
    assert process.returncode != 0
    assert not Path("out/_SUCCESS").exists()
    assert len(workers) >= 2
    wait_until(lambda: not any(map(alive, workers)))

    first = Path("out/part-000000.parquet").stat().st_ino
    tag(*PARTS, "-o", "out")
    assert Path("out/part-000000.parquet").stat().st_ino == first
    assert pq.read_table("out")["doc"].to_pylist() == list(range(40_000))
    assert [name for name in listing("out") if "part" not in name] == [".job.json", "_SUCCESS"]
    assert not any("unfinished" in name for name in listing("out"))


def alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_parts_together_are_the_single_file():
    tag(*PARTS, "-o", "out/", "--format", "jsonl")
    Path("out/part-000001.jsonl").unlink()
    tag(*PARTS, "-o", "out/", "--format", "jsonl")
    parts = sorted(Path("out").glob("part-*"))
    assert len(parts) > 2
    joined = "".join(part.read_text() for part in parts)
    assert list(map(json.loads, joined.splitlines())) == records(*PARTS)


def test_parts_refuse_another_job():
    Path("s.toml").write_text('[bank.money]\ncues = ["deposit"]')
    job = (*PARTS, "--senses", "s.toml", "-o", "out/")
    tag(*job)
    with pytest.raises(InputError, match=r"change in the settings \(--context\)"):
        tag(*job, "--context")
    for path in map(Path, ("in.txt", "s.toml")):
        before = path.read_text()
        path.write_text(before.replace("deposit", "deposed", 1))
        with pytest.raises(InputError, match=rf"change in the input \({path}\)"):
            tag(*job)
        path.write_text(before)
    tag(*job)


def test_parts_need_their_own_folder_and_real_files():
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("the bank")
    with pytest.raises(InputError, match="has other files"):
        tag(*PARTS, "-o", "mine")
    with pytest.raises(InputError, match="lies in the input"):
        tag("-i", "mine", "-o", "mine/out/")
    with pytest.raises(InputError, match="not a pipe"):
        tag("-o", "out/", stdin=b"the bank")
    assert listing("mine") == ["notes.txt"]
