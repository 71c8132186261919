"""The manual's examples run: each `python` block, and each `$` line of a `console` block.

Its links lead somewhere, and it names every option, dependency and release.
"""

import os
import re
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.able_writer import able_writer
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BEYOND_135M = re.compile(r"frostline (doctor|translate)")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.fixture(autouse=True)
def default_folders(tmp_path, monkeypatch):
    """An example that makes its own `Settings` must not touch the developer's folders."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    return [
        line[2:] for block in blocks(page, "console") for line in block.splitlines() if line.startswith("$ ")
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples(page, config, tmp_path):
    script = tmp_path / "example.py"
    script.write_text("\n\n".join(blocks(page, "python")))
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_console_examples(page, config, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for line in commands(page):
        with able_writer(monkeypatch) if BEYOND_135M.search(line) else nullcontext():
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", line],
                cwd=tmp_path,
                input="",
                capture_output=True,
                text=True,
            )
        assert done.returncode == 0, (line, done.stderr)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("name", ["spin", "translate", "synonyms", "poem", "predict", "segment"])
async def test_each_option_of_a_writing_command_is_on_its_page(name, app):
    spec = app.registry[name].spec
    page = ROOT / "docs" / f"{'spin' if name in ('translate', 'synonyms') else name}.md"
    assert [option for option in spec.options if f"`{option}`" not in page.read_text()] == []


def test_each_dependency_has_its_licence_stated():
    stated = set(re.findall(r"[\w-]+", (ROOT / "docs" / "licences.md").read_text().lower()))
    needed = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["broker"]
    assert {Requirement(line).name for line in needed} - stated == set()


def test_the_changelog_opens_with_this_release():
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[0] == PROJECT["version"]
