"""The wheel holds all that the program needs, and the program needs nothing undeclared."""

import ast
import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.conftest import ROOT

PACKAGES = ("bot", "engine")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_the_wheel_works_from_any_folder(config, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    sources = (path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.is_file())
    assert [
        path
        for path in sources
        if not (site / path.relative_to(ROOT)).exists() and "__pycache__" not in path.parts
    ] == []

    def run(*args):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *args], cwd=tmp_path, env=environment, text=True)

    assert run("-c", "import bot; print(bot.__file__)").startswith(str(site))
    assert run("-m", "bot", "config") == (ROOT / "config.yaml").read_text()
    assert run("-m", "bot", "predict", "--method=backoff", "--top=1", "one of").strip() == "the"


def test_every_import_is_declared_and_every_dependency_pinned():
    imported = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    declared = names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["broker"])
    owners = packages_distributions()
    # These come with, and at the version chosen by, a declared package. Only pytest loads bot.testing.
    bundled = {"pydantic_core", "starlette", "mcp_types", "uvloop", "llvmlite", "pytest"}
    foreign = imported - sys.stdlib_module_names - {*PACKAGES} - bundled
    assert {module for module in foreign if declared.isdisjoint(names(owners.get(module, [])))} == set()
    assert declared <= names((ROOT / "deploy" / "constraints.txt").read_text().splitlines())
