"""The HTTP API's throughput under concurrent clients, beside the library's on the same texts.

python -m benchmarks.serving TEXT_FILE [--method NAME] [--sentences 1] [--clients 32]
"""

import argparse
import json
import math
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

import sentencex

import whichsense as ws
from benchmarks.texts import count_words
from whichsense import methods

# A request's texts, its latency, and its answer unless it was refused.
Answer = tuple[list[str], float, bytes | None]


@contextmanager
def served(*options: str) -> Iterator[str]:
    """Run ``whichsense serve`` on a free port of the loopback interface, and give its address."""
    command = [sys.executable, "-m", "whichsense", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            announcement = server.stdout.readline()
            if not announcement:
                raise RuntimeError("The server did not start.")
            yield announcement.split()[1]
        finally:
            server.terminate()


def _client(url: str, requests: list[list[str]], deadline: float) -> list[Answer]:
    answers = []
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=120)) as connection:
        for texts in requests:
            if (sent := time.perf_counter()) > deadline:
                break
            body = json.dumps({"texts": texts}).encode()
            connection.request("POST", "/api/tag", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            content = response.read()
            answers.append(
                (texts, time.perf_counter() - sent, content if response.status == 200 else None)
            )
    return answers


def post(
    url: str, requests: list[list[str]], clients: int, seconds: float = math.inf
) -> list[Answer]:
    """The answers to the requests that were sent in time."""
    clients = min(clients, len(requests))
    deadline = time.perf_counter() + seconds
    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(lambda at: _client(url, requests[at::clients], deadline), range(clients))
        return [answer for share in shares for answer in share]


def measure(texts: list[str], method: str, clients: int, threads: int, seconds: float) -> dict:
    """Both sides first see a tenth of the texts, untimed, and are timed on the rest."""
    warm, timed = texts[: len(texts) // 10], texts[len(texts) // 10 :]
    options = "--method", method, "--threads", str(threads)
    with served(*options) as url:
        post(url, [[text] for text in warm], 1, seconds)
        start = time.perf_counter()
        answers = post(url, [[text] for text in timed], clients, seconds)
        over_http = time.perf_counter() - start

    requests, latencies, bodies = zip(*answers, strict=True)
    sent = [text for (text,) in requests]
    tagger = ws.Tagger(method)
    list(tagger.tag_many(warm))
    start = time.perf_counter()
    choices = list(tagger.tag_many(sent))
    in_library = time.perf_counter() - start

    words, percentiles = count_words(sent), quantiles(latencies, n=100)
    return {
        "requests": len(sent),
        "errors": bodies.count(None),
        "answers unlike the library's": sum(
            [record["sense"] for record in json.loads(body)] != [c.sense.id for c in expected]
            for body, expected in zip(bodies, choices, strict=True)
            if body is not None
        ),
        "words/s over HTTP": round(words / over_http),
        "words/s in the library": round(words / in_library),
        "share of the library's rate": round(in_library / over_http, 2),
        "median latency, ms": round(1000 * percentiles[49]),
        "99th percentile, ms": round(1000 * percentiles[98]),
    }


def read_texts(path: Path, sentences: int, most: int) -> list[str]:
    """The start of a file, as texts of so many sentences each."""
    text = " ".join(path.read_text("utf-8", errors="replace").split())
    found = [sentence.strip() for sentence in sentencex.segment("en", text)]
    return [" ".join(found[at : at + sentences]) for at in range(0, len(found), sentences)[:most]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="plain English text in UTF-8")
    parser.add_argument("--method", default=methods.DEFAULT, choices=ws.METHODS)
    parser.add_argument("--sentences", type=int, default=1, help="in each request")
    parser.add_argument("--requests", type=int, default=2000, help="at most")
    parser.add_argument("--seconds", type=float, default=30, help="at most, for the requests")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--threads", type=int, default=1, help="the server's; the library uses 1")
    args = parser.parse_args()
    texts = read_texts(args.text, args.sentences, args.requests)
    for name, value in measure(
        texts, args.method, args.clients, args.threads, args.seconds
    ).items():
        print(f"{name:<30}{value:>10,}")


if __name__ == "__main__":
    main()
