"""Schemathesis against the running server, with every built-in command."""

import subprocess
import sys

import pytest

# No schema can say which styles exist or which offsets fall on a word, so a fitting body may still get 422.
OPTIONS = (
    "--checks all --exclude-checks positive_data_acceptance --phases examples,coverage,fuzzing "
    "--max-examples 10 --seed 1 --generation-database none --suppress-health-check all --no-color"
)


@pytest.fixture
def engine(config):
    """With no neural model, so that hundreds of requests take seconds."""
    from engine import Engine

    return Engine(config)


@pytest.mark.parametrize(
    "settings", [{"MODELS__LANGUAGE": "none", "MODELS__MASKED": "none", "SERVER__REQUESTS_PER_MINUTE": "0"}]
)
def test_no_request_crashes_the_server_or_departs_from_the_schema(server, tmp_path):
    server.offer("shout", "mirror")
    program = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    arguments = [*program, "--header", f"Authorization: Bearer {server.key}", *OPTIONS.split()]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
