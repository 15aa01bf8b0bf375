"""Starting `flekta serve` on loopback, and sending it one message a request."""

import json
import re
import selectors
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

import psutil

from benchmarks.harness import ROOT

_MOST_SECONDS = 300  # For starting, and for any one answer.
_SECONDS_TO_ACCEPT = 0.05  # A service that is busy takes up only one connection between batches.
_HEAD = b"POST /classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
_ANSWER_HEAD = re.compile(rb"HTTP/1.1 (\d+).*?content-length: (\d+).*?\r\n\r\n", re.DOTALL)


class Server(NamedTuple):
    port: int
    process: psutil.Process

    def get(self, path: str) -> str:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.port}{path}", timeout=_MOST_SECONDS) as response:
            return response.read().decode()

    def wait_for(self, path: str) -> None:
        deadline = time.monotonic() + _MOST_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError):
                self.get(path)
                return
            time.sleep(0.05)
        raise TimeoutError(f"{path} never passed.")


class Load(NamedTuple):
    per_second: int
    latencies: list[float]
    failed: int


def p99_ms(seconds: Sequence[float]) -> float:
    return 1e3 * statistics.quantiles(seconds, n=100)[-1]


@contextmanager
def serving(*arguments: object, ready: str = "/health") -> Iterator[Server]:
    """Runs `python -m ARGUMENTS`, and waits until the path `ready` passes."""
    command = [sys.executable, "-m", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            address = next(line for line in process.stderr if line.startswith("Serving at"))
            server = Server(int(re.search(r":(\d+)", address)[1]), psutil.Process(process.pid))
            server.wait_for(ready)
            yield server
        finally:
            process.terminate()
            process.communicate()


def send(server: Server, messages: Sequence[str], clients: int = 1) -> Load:
    """Each client has a connection of its own, and waits for an answer before it sends again."""
    bodies = (json.dumps({"texts": [message]}).encode() for message in messages)
    requests = iter([_HEAD % len(body) + body for body in bodies])
    latencies, statuses = [], []
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        crowd = []
        for _ in range(clients):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            crowd.append(_Client(connection))
            selector.register(connection, selectors.EVENT_READ, crowd[-1])
        time.sleep(_SECONDS_TO_ACCEPT)
        start = time.perf_counter()
        for client, request in zip(crowd, requests, strict=False):
            client.ask(request)
        while len(statuses) < len(messages):
            ready = selector.select(_MOST_SECONDS)
            if not ready:
                raise TimeoutError("The service has stopped answering.")
            for key, _ in ready:
                client = key.data
                if (status := client.receive()) is not None:
                    latencies.append(time.perf_counter() - client.asked_at)
                    statuses.append(status)
                    if request := next(requests, None):
                        client.ask(request)
                    else:
                        selector.unregister(key.fileobj)
        per_second = round(len(messages) / (time.perf_counter() - start))
    return Load(per_second, latencies, len(messages) - statuses.count(200))


class _Client:
    """A bare socket, since an HTTP library would cost half as much as the request that it times."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._answer = b""
        self.asked_at = 0.0

    def ask(self, request: bytes) -> None:
        self._answer, self.asked_at = b"", time.perf_counter()
        self._connection.sendall(request)

    def receive(self) -> int | None:
        """The answer's status, once all of it has come."""
        part = self._connection.recv(1 << 16)
        if not part:
            raise ConnectionError("The service closed a connection.")
        self._answer += part
        head = _ANSWER_HEAD.match(self._answer)
        is_whole = head and len(self._answer) >= head.end() + int(head[2])
        return int(head[1]) if is_whole else None
