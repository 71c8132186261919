"""Each deployment file passes its own linter."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT

DEPLOY, BIN = ROOT / "deploy", Path(sys.executable).parent


def findings(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return (done.stdout + done.stderr or "failed") if done.returncode else ""


def test_dockerfile():
    assert findings(BIN / "hadolint", DEPLOY / "Dockerfile") == ""


def test_compose_file():
    schema = "--builtin-schema=vendor.compose-spec"
    assert findings(BIN / "check-jsonschema", schema, DEPLOY / "compose.yaml") == ""


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_unit(tmp_path):
    unit = tmp_path / "frostline.service"
    unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/frostline/bin", str(BIN)))
    assert findings("systemd-analyze", "verify", "--recursive-errors=no", unit) == ""
    assert findings("systemd-analyze", "security", "--offline=true", "--threshold=20", unit) == ""
