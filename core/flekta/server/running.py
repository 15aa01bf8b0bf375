"""Starting the service in one process or in several."""

from __future__ import annotations

import json
import logging
import os
import signal
import socket
import sys
import tempfile
from dataclasses import asdict, replace
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from flekta.errors import FlektaError
from flekta.server.api import create_app
from flekta.server.metrics import FOLDER_VARIABLE
from flekta.server.settings import MOST_CONNECTIONS, ServiceSettings
from flekta.server.store import Store

_SETTINGS_VARIABLE = "FLEKTA_SERVICE"  # Carries the settings to the workers.
_SECONDS_TO_FINISH = 25  # Container platforms kill a process 30 seconds after SIGTERM.


def serve(settings: ServiceSettings) -> None:
    """Answer requests until SIGTERM or Ctrl+C. A bad setting or model is an error at once."""
    settings.token()
    store = Store(settings)
    settings = replace(settings, port=_free_port(settings))
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    logging.getLogger("flekta").warning("Serving at http://%s:%d/", host, settings.port)
    # Once it has finished its requests, uvicorn raises the signal again. That is a clean end.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    if settings.workers == 1:
        _run(create_app(settings, store), settings)
        return
    del store  # Each worker loads its own.
    with tempfile.TemporaryDirectory(prefix="flekta-metrics-") as folder:
        os.environ[FOLDER_VARIABLE] = folder
        os.environ[_SETTINGS_VARIABLE] = json.dumps(asdict(settings))
        _run(f"{__name__}:worker_app", settings, factory=True, workers=settings.workers)


def worker_app() -> ASGIApp:
    # As in the command's own process. Beside a long request, each kernel of a short one would
    # otherwise wait 5 ms for Python's global lock.
    sys.setswitchinterval(0.0005)
    settings = ServiceSettings(**json.loads(os.environ[_SETTINGS_VARIABLE]))
    return create_app(settings, Store(settings, settings.workers))


def _run(app: ASGIApp | str, settings: ServiceSettings, **options: Any) -> None:
    uvicorn.run(
        app,
        host=settings.host,
        port=settings.port,
        access_log=False,  # A client may put its text into the address by mistake.
        log_level="warning",
        server_header=False,
        proxy_headers=False,  # Nothing reads the client's address.
        ws="none",
        limit_concurrency=MOST_CONNECTIONS,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        **options,
    )


def _free_port(settings: ServiceSettings) -> int:
    """The port asked for, or for 0 any free one. uvicorn would only log that it is taken."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        with socket.create_server((settings.host, settings.port), family=family) as probe:
            return int(probe.getsockname()[1])
    except (OSError, TypeError) as error:  # A host name that cannot be encoded is a TypeError.
        raise FlektaError(
            f"Cannot listen at {settings.host}, port {settings.port}: {error}. "
            "Choose another with --host or --port."
        ) from error
