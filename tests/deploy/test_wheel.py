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
OWNERS = packages_distributions()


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


def used_by(source):
    """The modules that it imports, and the installed packages that it names in order to read their files."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Constant) and "locate_file" in source and node.value in OWNERS:
            yield node.value


def test_every_import_is_declared_and_every_dependency_pinned():
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    imported = {module for path in paths for module in used_by(path.read_text())}
    declared = names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["broker"])
    # These come with, and at the version chosen by, a declared package. Only pytest loads bot.testing.
    bundled = {"mcp_types", "llvmlite", "pytest"}
    foreign = imported - sys.stdlib_module_names - {*PACKAGES} - bundled
    assert {module for module in foreign if declared.isdisjoint(names(OWNERS.get(module, [])))} == set()
    assert declared <= names((ROOT / "deploy" / "constraints.txt").read_text().splitlines())
