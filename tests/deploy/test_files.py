"""Each deployment file passes its own linter, and suits the default models."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from engine import Engine, Settings
from engine.models.runtime.recipes import Recipe
from engine.models.writer import choice
from tests.conftest import ROOT

DEPLOY, BIN = ROOT / "deploy", Path(sys.executable).parent
SERVICE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["frostline"]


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


@pytest.mark.parametrize(
    ("limit_in", "disk_in"), [("compose.yaml", "compose.yaml"), ("frostline.service", "frostline.env")]
)
def test_the_stated_memory_and_disk_get_the_best_models(limit_in, disk_in, tmp_path, monkeypatch):
    (gibibytes,) = re.findall(r"(?:mem_limit: |MemoryMax=)(\d+)[gG]\b", (DEPLOY / limit_in).read_text())
    (gigabytes,) = re.findall(r"(\d+) GB free", (DEPLOY / disk_in).read_text())
    usage = shutil.disk_usage(tmp_path)._replace(free=int(gigabytes) * 10**9)
    monkeypatch.setattr(choice, "available_memory", lambda: int(gibibytes) << 30)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    resources = Engine(Settings(cache_dir=tmp_path, data_dir=tmp_path)).resources
    writer = choice.choose_writer(resources)
    assert (writer.name, writer.recipe) == (choice.DEFAULT_WRITER, Recipe.LAYERED)
    assert choice.choose_poet(resources).name == choice.DEFAULT_POET


def test_the_container_knows_the_host_by_the_name_in_the_manual():
    (host,) = re.findall(r"REMOTE__URL=http://([\w.]+)", (ROOT / "docs" / "operations.md").read_text())
    assert f"{host}:host-gateway" in SERVICE["extra_hosts"]
