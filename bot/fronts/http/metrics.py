"""Prometheus metrics. Their labels name commands and outcomes, never a user or a text."""

from collections.abc import Callable
from functools import cache

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.responses import Response

from bot.core.app import App

BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.3, 1, 3, 10, 30, 120)


class Metrics:
    def __init__(self, app: App) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        durations = Histogram(
            "frostline_command_seconds",
            "Time to answer a command, on any front.",
            ["command", "outcome"],
            registry=registry,
            buckets=BUCKETS,
        )
        responses = Counter("frostline_http_responses", "HTTP responses.", ["status"], registry=registry)
        self._durations, self._responses = cache(durations.labels), cache(responses.labels)
        self.watch("requests_in_flight", "Commands running or waiting to.", lambda: app.scheduler.in_flight)
        self.watch("jobs_waiting", "Costly jobs waiting for a turn.", lambda: app.scheduler.lanes.waiting)
        app.dispatcher.observers.append(self._observe)

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        """Add a gauge that is read at each scrape."""
        Gauge(f"frostline_{name}", meaning, registry=self._registry).set_function(read)

    def count_response(self, status: int) -> None:
        self._responses(status).inc()

    def response(self) -> Response:
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_LATEST)

    def _observe(self, command: str, outcome: str, seconds: float) -> None:
        self._durations(command, outcome).observe(seconds)
