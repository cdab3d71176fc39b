import json
import socket
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

pytest.importorskip("fastapi_offline", reason="needs the serve extra")

import asyncio

from fastapi.testclient import TestClient

import whichsense as ws
from benchmarks.serving import measure, served
from whichsense import records
from whichsense.server import create_app, schemas
from whichsense.server.batching import Batcher
from whichsense.server.service import Service

BANK = "I went to the bank to deposit my money"
FINANCIAL = "08420278-n"
OWN = {"bank": {"shore": {"gloss": "the side of a river"}, "firm": {"cues": ["money", "loan"]}}}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(ws.Tagger("simplified-lesk"))) as client:
        yield client


def tag(client, **request):
    response = client.post("/api/tag", content=json.dumps(request), headers=JSON)
    assert response.status_code == 200, response.text
    return response.json()


def summary(found):
    return [(r["doc"], r["start"], r["end"], r["sense"], r["confidence"]) for r in found]


def expected(texts, method="simplified-lesk"):
    tagged = ws.Tagger(method).tag_many(texts)
    return [(c.doc, c.start, c.end, c.sense.id, c.confidence) for some in tagged for c in some]


@pytest.mark.parametrize("method", ws.METHODS)
def test_records_are_the_librarys(client, method):
    assert summary(tag(client, text=BANK, method=method)) == expected([BANK], method)


def test_the_schema_describes_the_records(client):
    plain, full = (
        tag(client, text=BANK)[0],
        tag(client, text=BANK, top=3, context=True, coarse=True),
    )
    assert list(plain) == records.Columns().schema.names
    assert set(full[0]) == set(schemas.Record.model_fields)
    assert schemas.Record(**full[0]).context == BANK
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/tag", "/api/explain", "/api/senses", "/api/sense", "/api/health"} <= set(paths)


def test_a_batch_numbers_its_documents(client):
    texts = [BANK, "", "The dog barked."]
    assert summary(tag(client, texts=texts)) == expected(texts)
    assert tag(client, texts=[]) == tag(client, text="") == []


def test_a_long_request_is_one_list(client):
    texts = ["The dog barked. " * 400, "? " * 100_000, " " * 60_000 + BANK]
    assert summary(tag(client, texts=texts)) == expected(texts)
    assert tag(client, text="? " * 5000) == []


def test_offsets_count_code_points(client):
    text = "🏦\ud800 Café’s bank"
    (record,) = tag(client, text=text, word="bank", context=True)
    assert text[record["start"] : record["end"]] == "bank"


def test_options(client):
    (record,) = tag(client, text=BANK, word="banks", pos="NN", top=3)
    assert (record["sense"], len(record["alternatives"])) == (FINANCIAL, 2)
    assert [r["word"] for r in tag(client, text=BANK, pos="v")] == ["went", "deposit"]
    assert tag(client, text="The bank.", min_confidence=0.99) == []
    two = {"text": "I deposit money. The bank is shut.", "word": "bank"}
    assert [tag(client, **two, window=n)[0]["fallback"] for n in (0, 1)] == [True, False]


def test_own_senses(client):
    assert [r["sense"] for r in tag(client, text=BANK, senses=OWN)] == ["firm"]
    assert len(tag(client, text=BANK, senses=OWN, with_wordnet=True)) == 4
    assert tag(client, text=BANK, word="bank")[0]["sense"] == FINANCIAL


def test_the_servers_settings_stay_under_a_requests():
    client = TestClient(create_app(ws.Tagger("simplified-lesk", senses=OWN, window=1)))
    assert [r["sense"] for r in tag(client, text=BANK, method="extended-lesk")] == ["firm"]
    assert [r["word"] for r in tag(client, text=BANK, method="first-sense")] == ["bank"]
    assert tag(client, text=BANK, senses={"money": {"cash": {"gloss": "a"}}})[0]["word"] == "money"


def test_a_server_with_a_model():
    uses = {"firm": "The bank lent us money", "shore": "We sat on the bank of the river"}
    model = ws.train([{"text": t, "word": "bank", "sense": s} for s, t in uses.items()])
    client = TestClient(create_app(ws.Tagger(model=model)))
    (method,) = client.get("/api/health").json()["methods"]  # what the page sends
    assert tag(client, text=uses["shore"], method=method)[0]["sense"] == "shore"
    asked = {"text": uses["firm"], "start": 4, "method": method}
    assert client.post("/api/explain", json=asked).json()["reasons"][0]["sense"] == "firm"
    assert len(tag(client, text=BANK, with_wordnet=True)) == 4
    assert (
        tag(client, text=BANK, method=method, senses={"money": OWN["bank"]})[0]["word"] == "money"
    )
    assert client.post("/api/tag", json={"text": BANK, "method": "fast"}).status_code == 422


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({}, 422, "either `text`"),
        ({"text": "a", "texts": ["a"]}, 422, "either `text`"),
        ({"text": 7}, 422, "text: Input should be a valid string"),
        ({"texts": ["a", None]}, 422, "texts.1"),
        ({"text": "a", "metod": "x"}, 422, "metod"),
        ({"text": "a", "\ud800": "x"}, 422, "unicode"),
        ({"text": "a", "method": "best\ud800"}, 422, "Choose from"),
        ({"text": "a " * 5000, "method": "best"}, 422, "Choose from"),
        ({"text": "a", "pos": "DT"}, 422, "part of speech"),
        ({"text": "a", "word": "bannk"}, 404, "Did you mean"),
        ({"text": "a", "word": ""}, 404, "not in WordNet"),
        ({"text": "a", "window": 10**30}, 422, "window"),
        ({"text": "a", "prior": float("nan")}, 422, "finite"),
        ({"text": "a", "min_confidence": 2}, 422, "between 0 and 1"),
        ({"text": "a", "top": -1}, 422, "top"),
        ({"text": "a", "senses": {}}, 422, "No sense"),
        ({"text": "a", "senses": {"a": {"b": {}}}}, 422, "at least one of"),
        ({"text": "a", "senses": {"a": {"b": {"wordnet": ["x.n.99"]}}}}, 422, "x.n.99"),
        ([], 422, "body"),
    ],
)
def test_a_bad_request_gets_its_cause(client, request_, status, cause):
    response = client.post("/api/tag", content=json.dumps(request_), headers=JSON)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_body_that_is_not_json(client):
    assert "not JSON" in client.post("/api/tag", content="{", headers=JSON).json()["detail"]
    for body in (b"{", b'"\xff"', b"[" * 100_000):
        assert client.post("/api/tag", content=body, headers=JSON).status_code == 400
    response = client.post("/api/tag", data={"text": BANK})
    assert (response.status_code, "Content-Type" in response.text) == (415, True)


@pytest.mark.parametrize("field", ["senses", "model", "documents", "lexicon", "inventory", "input"])
def test_no_request_names_a_file(client, tmp_path, field):
    path = tmp_path / "senses.toml"
    path.write_text('[bank.secret]\ngloss = "secret"')
    for route, more in (("tag", {}), ("explain", {"start": 14})):
        request = {"text": BANK, "method": "corpus-lesk", field: str(path), **more}
        response = client.post(f"/api/{route}", json=request)
        assert response.status_code == 422
        assert response.json()["detail"].startswith(field)


def test_explain_marks_the_shared_words(client):
    text = "🏦 " * 30_000 + f". {BANK}"
    answer = client.post("/api/explain", json={"text": text, "start": text.index("ank")}).json()
    assert text[answer["start"] : answer["end"]] == "bank"
    best = answer["reasons"][0]
    assert (best["sense"], best["score"]) == (FINANCIAL, 2)
    assert (list(best["words"]), best["matches"]) == (["deposit", "money"], ["deposits", "money"])
    for start in (0, 999):
        assert client.post("/api/explain", json={"text": BANK, "start": start}).status_code == 404


def test_look_up(client):
    found = client.get("/api/senses", params={"word": "banks", "pos": "v"}).json()
    assert [s["sense"] for s in found] == [s.id for s in ws.senses("banks", "v")]
    assert min(s["group"] for s in found) == 1
    dog = client.get("/api/sense", params={"id": "dog%1:05:00::"}).json()
    assert dog["hypernym_path"][-1]["name"] == "entity.n.01"
    assert "puppy.n.01" in [s["name"] for s in dog["relations"]["hyponym"]]
    assert client.get("/api/senses", params={"word": "bannk"}).status_code == 404
    assert client.get("/api/sense", params={"id": "dog.n.99"}).status_code == 404
    assert "word" in client.get("/api/senses").json()["detail"]


def test_a_senses_file_reads_back(client):
    senses = {"node.js": {'a "b"': {"gloss": "x\n[y]\\ 🏦", "cues": ["é"]}}}
    assert tomllib.loads(client.post("/api/senses-file", json={"senses": senses}).text) == senses


class Held(ws.Tagger):
    """Notes the size of each batch, and waits to be released from any that starts with "Wait"."""

    def __init__(self):
        super().__init__("simplified-lesk")
        self.entered, self.released, self.sizes = threading.Event(), threading.Event(), []

    def tag_batch(self, passages, **options):
        self.sizes.append(len(passages))
        if passages[0].document.text.startswith("Wait"):
            self.entered.set()
            assert self.released.wait(60)
        return super().tag_batch(passages, **options)


def test_a_long_request_stalls_neither_health_nor_short_ones():
    tagger = Held()
    with TestClient(create_app(tagger, threads=1)) as client, ThreadPoolExecutor(1) as pool:
        long = pool.submit(tag, client, text="Wait. " * 1000)
        assert tagger.entered.wait(60)
        assert client.get("/api/health").json()["status"] == "ok"
        assert len(tag(client, text=BANK)) == 4
        assert not long.done()
        tagger.released.set()
        assert len(long.result()) == 1000


def test_waiting_requests_share_a_batch_and_get_their_own_records():
    tagger = Held()
    batcher = Batcher(Service(tagger), threads=1)
    requests = [[BANK], ["The dog barked.", "A cat slept."], [], ["Rain fell."]]

    async def ask():
        questions = [(schemas.Question(), texts) for texts in requests]
        questions.append((schemas.Question(word="bannk"), [BANK]))
        asked = (batcher.tag(*question) for question in questions)
        return await asyncio.gather(*asked, return_exceptions=True)

    with ThreadPoolExecutor(1) as pool:  # the browser tests may hold this thread's event loop
        *answers, refusal = pool.submit(asyncio.run, ask()).result()
    assert tagger.sizes[1:] == [4]
    assert [summary(json.loads(answer)) for answer in answers] == list(map(expected, requests))
    assert isinstance(refusal, ws.NotFoundError)


@pytest.fixture(scope="module")
def address():
    with served("--method", "first-sense", "--max-body", "1000", "--allow-host", "wsd.test") as url:
        yield urlsplit(url).netloc


@pytest.mark.parametrize(
    ("header", "sent"),
    [
        (("Content-Length", "1001"), b""),
        (("Transfer-Encoding", "chunked"), b"7d0\r\n" + b" " * 2000 + b"\r\n"),
    ],
)
def test_a_long_body_is_refused_before_it_ends(address, header, sent):
    with closing(HTTPConnection(address, timeout=60)) as connection:
        connection.putrequest("POST", "/api/tag")
        connection.putheader("Content-Type", "application/json")
        connection.putheader(*header)
        connection.endheaders(sent)
        response = connection.getresponse()
        assert response.status == 413
        assert "1,000 bytes" in json.load(response)["detail"]


@pytest.mark.parametrize(
    ("host", "status"), [("localhost", 200), ("wsd.test", 200), ("x.test", 400)]
)
def test_by_default_it_answers_this_machine_only(address, host, status):
    assert address.startswith("127.0.0.1:")
    with closing(HTTPConnection(address, timeout=60)) as connection:
        connection.request("GET", "/api/health", headers={"Host": host})
        assert connection.getresponse().status == status


def test_a_port_in_use_is_said():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "whichsense", "serve", "--method", "first-sense"]
        done = subprocess.run([*command, "--port", port], capture_output=True, text=True)
    assert done.returncode
    assert "Try another --port" in done.stderr


def test_32_clients_get_the_librarys_answers():
    texts = [f"{BANK}, and {n} dogs barked." + " It rained." * (n % 5) for n in range(80)]
    result = measure(texts, "extended-lesk", clients=32, threads=2, seconds=60)
    assert (result["requests"], result["errors"]) == (72, 0)
    assert result["answers unlike the library's"] == 0
