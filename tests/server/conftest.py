import http.client
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import flekta


class Service:
    """The real command, on a free port of this machine."""

    def __init__(self, process, log):
        self.process, self.log = process, log
        self.until(lambda: "Serving at" in log.read_text("utf-8"))
        self.port = int(re.search(r"Serving at \S+:(\d+)", log.read_text("utf-8"))[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.until(lambda: self.call("/health")[0] == 200)

    def connection(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def call(self, path, body=None, **headers):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        connection = self.connection()
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        is_json = response.getheader("Content-Type") == "application/json"
        return response.status, json.loads(text) if is_json else text

    def until(self, condition):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                if condition():
                    return
            except ConnectionError:
                pass
            time.sleep(0.05)
        pytest.fail(f"The service did not get there:\n{self.log.read_text('utf-8')}")


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    @contextmanager
    def start(*arguments, token=""):
        log = tmp_path_factory.mktemp("service") / "log"
        command = [sys.executable, "-m", "flekta", "serve", "--port", "0", *map(str, arguments)]
        environment = {**os.environ, "FLEKTA_TOKEN": token}
        with log.open("wb") as file:
            process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
        try:
            yield Service(process, log)
        finally:
            process.terminate()
            process.wait(60)

    return start


@pytest.fixture(scope="session")
def train(samples):
    def write(path, relabel=str):
        batches = list(flekta.read(samples / "cs-sample.train.csv", "cs", labelled=True))
        texts = [text for batch in batches for text in batch.texts]
        labels = [relabel(own[0]) for batch in batches for own in batch.metadata.labels]
        flekta.Categoriser("cs", "lemma+prefix5").fit(texts, labels).save(path)
        return path

    return write
