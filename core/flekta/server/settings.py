"""What a service is started with, and the limits that it holds requests to."""

from __future__ import annotations

import ipaddress
import os
from dataclasses import dataclass

from flekta.errors import FlektaError

# docs/guide/serve.md states these figures.
MOST_BODY_BYTES = 2_000_000
MOST_TEXTS = 1_000
MOST_WAITING_REQUESTS = 128  # Per worker, with those that it is working on.
MOST_CONNECTIONS = 1_000  # Per worker.
MOST_SECONDS_FOR_A_BODY = 30

TOKEN_VARIABLE = "FLEKTA_TOKEN"


@dataclass(frozen=True)
class ServiceSettings:
    """Plain values, since each worker process gets them as JSON. The token is not among them."""

    models: list[str]
    languages: list[str]
    backend: str | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    allowed_hosts: tuple[str, ...] = ()
    workers: int = 1

    @property
    def is_local(self) -> bool:
        """Whether only this machine can connect."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"

    def token(self) -> str:
        """The bearer token that requests must bring. Only a local service may go without."""
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        if not token and not self.is_local:
            raise FlektaError(
                f"Other machines can reach {self.host or 'every address'}, so the service needs a "
                f"token. Set the environment variable {TOKEN_VARIABLE} to a long random string."
            )
        return token
