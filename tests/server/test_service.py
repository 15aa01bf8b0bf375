import asyncio
import json
import shutil
import socket
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.testclient import TestClient
from typer.testing import CliRunner

import flekta
from flekta import FlektaError
from flekta.cli.app import app
from flekta.server import gate
from flekta.server.api import create_app
from flekta.server.metrics import Metrics
from flekta.server.settings import MOST_BODY_BYTES, MOST_TEXTS, ServiceSettings
from flekta.server.store import ServedModel, Store

TEXTS = ["Brankář chytil penaltu.", "", 'Ceny "rostou"\n😀 <b>rychle</b>\u2028a banka mlčí.']
TEXTS += ["Půl smajlíka: \ud83d"]
GOAL = {"texts": ["Brankář chytil penaltu."]}


@pytest.fixture(scope="module")
def models(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return train(folder / "news.flekta"), train(folder / "tags.flekta", lambda own: [own, "x"])


@pytest.fixture(scope="module")
def service(serving, models):
    with serving(*models, "--lang", "tr", "--allowed-host", "Labels.example:443") as running:
        yield running


def command_gives(*arguments):
    texts = [word for text in TEXTS for word in ("--text", text)]
    result = CliRunner().invoke(app, [*map(str, arguments), *texts, "--to", "jsonl"])
    return {"results": [json.loads(line) for line in result.stdout.split("\n") if line]}


def test_the_answers_are_those_of_the_commands(service, models):
    options = {"top": 2, "min_confidence": 0.6, "explain": True}
    for path in models:
        wanted = command_gives("classify", path, "--top", 2, "--min-confidence", 0.6, "--explain")
        body = {"texts": TEXTS, "model": path.stem, **options}
        assert service.call("/classify", body) == (200, wanted)
    for lang in ("cs", "tr"):
        body = {"texts": TEXTS, "lang": lang}
        assert service.call("/analyze", body) == (200, command_gives("analyze", "--lang", lang))
        assert service.call("/lemmatise", body)[1]["results"] == flekta.load(lang).lemmatise(TEXTS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_may_be_saved_as_windows_saves_it(service, encoding):
    body = '{"texts": ["Kočky"], "lang": "cs"}'.encode(encoding)
    assert service.call("/lemmatise", body) == (200, {"results": [["kočka"]]})


@pytest.mark.parametrize("path", ["/classify", "/analyze", "/lemmatise"])
def test_no_texts_give_no_results(service, path):
    assert service.call(path, {"texts": [], "model": "news"}) == (200, {"results": []})


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/classify", GOAL, 422, "'news', 'tags'"),
        ("/analyze", GOAL, 422, '"lang"'),
        ("/classify", {**GOAL, "model": "../news.flekta"}, 404, "not served"),
        ("/classify", {**GOAL, "lang": "tr"}, 404, "language"),
        ("/analyze", {**GOAL, "lang": "sk"}, 404, "not served"),
        ("/analyze", {**GOAL, "lang": "cs", "backend": "prefix"}, 422, "backend"),
        ("/classify", {"texts": "one"}, 422, "texts"),
        ("/classify", b'["one"]', 422, "not an object"),
        ("/classify", b'{"texts": [], "min_confidence": NaN}', 422, "min_confidence"),
        ("/classify", b'{"texts": [], "\\ud83d": 1}', 422, "Send JSON"),
        ("/classify", {"texts": ["a"] * (MOST_TEXTS + 1)}, 422, str(MOST_TEXTS)),
        ("/classify", b"[" * 100_000, 422, "JSON"),
        ("/classify", b'{"texts": ["\xff"]}', 422, "JSON"),
        ("/lemmatise", {"texts": ["a" * 200_000], "lang": "cs"}, 422, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_its_cause(service, path, body, status, cause):
    found, answer = service.call(path, body)
    assert found == status
    assert cause in answer["detail"]


def test_a_large_body_is_refused_before_it_has_come(service):
    declared = service.connection()
    declared.request("POST", "/classify", None, {"Content-Length": str(10**10)})
    assert declared.getresponse().status == 413
    chunked = service.connection()
    chunked.request("POST", "/classify", None, {"Transfer-Encoding": "chunked"})
    chunked.send(b"%x\r\n" % 10**9 + b" " * (MOST_BODY_BYTES + 1))
    assert chunked.getresponse().status == 413


def test_only_its_own_names_and_pages_are_answered(service):
    for host in ("localhost", "[::1]:80", "labels.example"):
        assert service.call("/models", Host=host)[0] == 200
    for host in ("other.example", "localhost.other.example", "x@localhost", "[", "192.0.2.1"):
        assert service.call("/models", Host=host)[0] == 400
    assert service.call("/models", Origin=service.url)[0] == 200
    assert service.call("/models", Origin="https://other.example")[0] == 403


def test_no_text_reaches_the_log_or_the_metrics(service):
    service.call("/classify?text=tajemstvi", {"texts": ["tajemstvi"], "model": "news"})
    service.call("/tajemstvi", {"tajemstvi": 1})
    metrics = service.call("/metrics")[1]
    assert 'flekta_requests_total{path="/classify",status="200"}' in metrics
    assert "tajemstvi" not in metrics + service.log.read_text("utf-8")


def test_strange_texts_show_as_drift(service):
    assert not service.call("/drift")[1]["news"]["drifted"]
    texts = [f"Wuxqy{letter} zogfrap{letter} kwimbly." for letter in "abcdefghij" * 20]
    service.call("/classify", {"texts": texts, "model": "news"})
    assert service.call("/drift")[1]["news"]["unknown_words"]["drifted"]
    alarm = 'flekta_drifted{model="news",signal="unknown_words"} 1.0'
    assert alarm in service.call("/metrics")[1]


def test_a_replaced_model_is_freed(models, tmp_path):
    served = ServedModel(Path(shutil.copy(models[0], tmp_path)), None)
    old = weakref.ref(served.model.analyser)
    shutil.copy(models[1], tmp_path / models[0].name)
    served.refresh(Metrics())
    assert served.model.multilabel
    assert old() is None


def test_another_address_needs_a_token(monkeypatch):
    """In this process, so that nothing listens beyond the machine."""
    settings = ServiceSettings([], ["cs"], "prefix", host="0.0.0.0")
    monkeypatch.delenv("FLEKTA_TOKEN", raising=False)
    with pytest.raises(FlektaError, match="FLEKTA_TOKEN"):
        settings.token()
    monkeypatch.setenv("FLEKTA_TOKEN", "sesame")
    client = TestClient(create_app(settings, Store(settings)), base_url="http://192.0.2.1")
    for wrong in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "Basic sesame"}):
        assert client.post("/lemmatise", json=GOAL, headers=wrong).status_code == 401
        assert client.get("/metrics", headers=wrong).status_code == 401
    right = {"Authorization": "Bearer sesame"}
    assert client.post("/lemmatise", json=GOAL, headers=right).status_code == 200
    assert client.get("/models", headers={**right, "Host": "other.example"}).status_code == 400
    # Nothing has warmed it up, since the client did not start its lifespan.
    assert client.get("/health").status_code == 503


def test_a_bad_start_is_a_clear_error():
    with pytest.raises(FlektaError, match="nothing to serve"):
        app(["serve"], standalone_mode=False)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(FlektaError, match="--port"),
    ):
        app(["serve", "--lang", "cs", "--port", str(taken.getsockname()[1])], standalone_mode=False)


def test_a_body_that_does_not_arrive_is_given_up(monkeypatch):
    monkeypatch.setattr(gate, "MOST_SECONDS_FOR_A_BODY", 0.01)
    silent = Request({"type": "http", "headers": []}, lambda: asyncio.sleep(60))
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(gate.limited_body(silent))


@pytest.mark.slow
def test_workers_follow_the_file_keep_a_good_model_and_finish_on_sigterm(serving, train, tmp_path):
    path = train(tmp_path / "news.flekta")
    newer = train(tmp_path / "newer.flekta", str.upper).read_bytes()

    def from_any_worker(path, field, body=None):
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: service.call(path, body), range(12)))
        assert {status for status, _ in answers} == {200}
        return [answer[field] for _, answer in answers]

    def labels():
        return {results[0]["label"] for results in from_any_worker("/classify", "results", GOAL)}

    def reloaded_twice(outcome):
        counted = f'flekta_model_reloads_total{{model="news",outcome="{outcome}"}} '
        lines = service.call("/metrics")[1].splitlines()
        return any(float(own.removeprefix(counted)) >= 2 for own in lines if counted in own)

    with serving(path, "--workers", 2) as service:
        path.write_bytes(newer[: len(newer) // 2])
        service.until(lambda: labels() == {"sport"} and reloaded_twice("refused"))
        path.write_bytes(newer)
        service.until(lambda: labels() and reloaded_twice("taken"))
        assert labels() == {"SPORT"}

        service.call("/classify", {"texts": ["Wuxqy zogfrap kwimbly."] * 500})
        service.until(lambda: all(drift["drifted"] for drift in from_any_worker("/drift", "news")))

        idle = socket.create_connection(("127.0.0.1", service.port), timeout=60)
        body, connection = json.dumps(GOAL).encode(), service.connection()
        headers = {"Content-Length": str(len(body)), "Expect": "100-continue"}
        connection.request("POST", "/classify", None, headers)
        assert b"100 Continue" in connection.sock.recv(100)
        service.process.terminate()
        idle.recv(1)  # Its worker closes it once the signal has come.
        time.sleep(0.3)  # For the other worker.
        connection.send(body)
        assert connection.getresponse().status == 200
        assert service.process.wait(60) == 0
        idle.close()
