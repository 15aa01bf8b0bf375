"""Doing requests' work on threads, so that the service can still answer while it is busy."""

from __future__ import annotations

import asyncio
import logging
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from flekta.errors import FlektaError
from flekta.server.settings import MOST_WAITING_REQUESTS

# The second lets short requests pass a long one. More would only wait for Python's global lock.
_THREADS = 2


class WorkQueue:
    """Used only from the event loop, so its count needs no lock."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "flekta-request")
        self._waiting = 0

    async def answer(self, job: Callable[..., bytes], *arguments: Any) -> Response:
        """The JSON that the job gives, or at once a refusal if too many requests are waiting."""
        if self._waiting >= MOST_WAITING_REQUESTS:
            detail = f"{MOST_WAITING_REQUESTS} requests are waiting already. Try again shortly."
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, detail, {"Retry-After": "1"})
        self._waiting += 1
        try:
            body = await asyncio.get_running_loop().run_in_executor(self._threads, job, *arguments)
        except FlektaError:
            raise
        except Exception as error:
            _log_without_message(error)
            raise HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, "flekta failed.") from None
        finally:
            self._waiting -= 1
        return Response(body, media_type="application/json")


def _log_without_message(error: Exception) -> None:
    """An error's message may quote the user's text, as that of a `KeyError` does."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("flekta").error("A request failed with %s:\n%s", type(error).__name__, frames)
