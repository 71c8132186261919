"""What `--quick` and `--no-skips` do to a small suite."""

import pytest

SUITE = """
import pytest
from engine import Engine, Settings

@pytest.fixture
def browser():
    pass

def test_plain():
    pass

def test_page(browser):
    pass

@pytest.mark.model
def test_marked():
    pass

def test_unmarked(tmp_path):
    Engine(Settings(cache_dir=tmp_path)).resources.built("models/any", lambda folder: None)
"""


@pytest.fixture
def run(pytester):
    pytester.makeini("[pytest]\nmarkers =\n browser\n model\n slow")
    pytester.makepyfile(SUITE)
    return lambda *options: pytester.runpytest("-p", "tests.selection", "-p", "no:asyncio", "-rs", *options)


@pytest.mark.model  # An outer quick run would refuse the stand-in for one.
def test_a_full_run_leaves_nothing_out(run):
    run("--no-skips").assert_outcomes(passed=4)


def test_a_quick_run_loads_no_model_even_for_a_test_that_lacks_the_marker(run):
    done = run("--quick", "--no-skips")
    done.assert_outcomes(passed=1, skipped=1, deselected=2)
    done.stdout.fnmatch_lines(["*mark it `model`*"])
    assert done.ret == pytest.ExitCode.TESTS_FAILED
