"""Fetching a treebank's files, and making sure that they are the pinned ones."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import cast
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from flekta.analysis.treebank_catalogue import Treebank
from flekta.errors import FlektaError

HOST = "https://raw.githubusercontent.com"
_CHUNK_BYTES = 1 << 16
_MOST_BYTES = 110 << 20  # GitHub holds no file of over 100 MiB.
_PATIENCE_SECONDS = 60


def download(treebank: Treebank, host: str, target: Path, advance: Callable[[int], None]) -> None:
    """Write the treebank's file of the same name to `target`. `advance` hears of the bytes."""
    if not host.lower().startswith(("http://", "https://")):
        raise FlektaError(f"--mirror takes an address that starts with http:// or https://: {host}")
    failed = f"Nothing was installed: {target.name} from {host}"
    try:
        with _opened(treebank, host.rstrip("/"), target.name) as response:
            content = _content(response, advance)
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        raise FlektaError(
            f"{failed} did not arrive ({reason}). Try again, or name another host with --mirror."
        ) from error
    found, pinned = git_hash(content), treebank.files[target.name]
    if found != pinned:
        raise FlektaError(
            f"{failed} is not the pinned file of commit {treebank.commit}. "
            f"Its hash is {found}, not {pinned}."
        )
    target.write_bytes(content)


def git_hash(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def _opened(treebank: Treebank, host: str, name: str) -> HTTPResponse:
    """A mirror has GitHub's folders, or else all the files in one."""
    try:
        url = f"{host}/{treebank.repository}/{treebank.commit}/{name}"
        return _get(url)
    except HTTPError as error:
        error.close()
        if error.code != HTTPStatus.NOT_FOUND:
            raise
    return _get(f"{host}/{name}")


def _get(url: str) -> HTTPResponse:
    return cast(HTTPResponse, urlopen(url, timeout=_PATIENCE_SECONDS))


def _content(response: HTTPResponse, advance: Callable[[int], None]) -> bytes:
    content = bytearray()
    while chunk := response.read(_CHUNK_BYTES):
        content += chunk
        advance(len(chunk))
        if len(content) > _MOST_BYTES:
            raise OSError("it is larger than any treebank's file")
    if response.length:  # The bytes that were announced and never came.
        raise OSError("the connection was cut")
    return bytes(content)
