"""The page's scripts, without a browser."""

import re
import shutil
import subprocess

import pytest

from bot.fronts.web import STATIC
from tests.conftest import ROOT

AFTER_IOS_16 = re.compile(r"\(\?<[=!]|light-dark\(|color-mix\(|\d(?:lh|cap)\b|AbortSignal\.any|static \{")
"""Syntax that Safari 16.0 lacks. Its JavaScript library is the type check's concern."""


def test_the_caret_and_diff_properties_hold():
    if not (shutil.which("node") and (ROOT / "node_modules/fast-check").exists()):
        pytest.skip("There is no node on PATH, or `make lint` has not installed its packages.")
    done = subprocess.run(["node", "--test", ROOT / "tests/web/text.test.js"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_ios_16_can_read_every_file():
    files = [path for path in STATIC.rglob("*") if path.suffix in (".js", ".css")]
    assert {path.name: found for path in files if (found := AFTER_IOS_16.findall(path.read_text()))} == {}
