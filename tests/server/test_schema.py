"""Schemathesis against the running server, with every built-in command."""

import subprocess
import sys

import pytest

from engine import Engine

SETTINGS = """
seed = 1
request-timeout = 300
suppress-health-check = ["all"]
generation = { max-examples = 8, database = "none" }
phases = { coverage.enabled = false, stateful.enabled = false }

[checks]
# No schema can say which styles exist or which offsets fall on a word, so a fitting body may get 422.
positive_data_acceptance.enabled = false
# The neural methods are turned off here, and may say so with 503.
not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]

[[operations]]
include-path-regex = "^/v1/(commands/shout|history|style)$"
phases.coverage.enabled = true
"""


@pytest.fixture
def engine(config):
    """With no neural model, so that hundreds of requests take seconds."""
    return Engine(config)


@pytest.mark.parametrize(
    "settings",
    [
        {f"MODELS__{model}": "none" for model in ("LANGUAGE", "MASKED", "WRITER")}
        | {"SERVER__REQUESTS_PER_MINUTE": "0"}
    ],
)
def test_no_request_crashes_the_server_or_departs_from_the_schema(server, tmp_path):
    server.offer("shout", "mirror")
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    program = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    arguments = [*program, "--header", f"Authorization: Bearer {server.key}", "--no-color"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
