"""What the service tells Prometheus. No label's value comes from a request."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from flekta.categorisation.prediction.drift import SIGNALS

# Where several workers keep their counts, so that any of them can report for all.
FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        requests = Counter(
            "flekta_requests", "Requests answered.", ["path", "status"], registry=registry
        )
        seconds = Histogram(
            "flekta_request_seconds",
            "Time to answer.",
            ["path"],
            registry=registry,
            buckets=_BUCKETS,
        )
        documents = Counter(
            "flekta_classified_documents", "Texts classified.", ["model"], registry=registry
        )
        self.reloads = Counter(
            "flekta_model_reloads", "Changed model files.", ["model", "outcome"], registry=registry
        )
        self._drifted = Gauge(
            "flekta_drifted",
            "1 if the latest texts differ clearly from the training texts.",
            ["model", "signal"],
            registry=registry,
            multiprocess_mode="mostrecent",
        )
        # Finding a series by its labels takes longer than adding to it.
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        self._documents = cache(documents.labels)

    def count_request(self, path: str, status: int, seconds: float) -> None:
        self._requests(path, int(status)).inc()
        self._seconds(path).observe(seconds)

    def count_documents(self, model: str, count: int) -> None:
        self._documents(model).inc(count)

    def show_drift(self, model: str, summary: Mapping[str, Any]) -> None:
        for signal in SIGNALS:
            self._drifted.labels(model, signal).set(summary[signal]["drifted"])

    def exposition(self) -> bytes:
        if FOLDER_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        of_all_workers = CollectorRegistry()
        MultiProcessCollector(of_all_workers)  # type: ignore[no-untyped-call]
        return generate_latest(of_all_workers)
