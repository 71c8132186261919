"""The markers that fixtures imply, and the options `--quick` and `--no-skips`."""

import pytest

from engine.errors import UnavailableError
from engine.resources import Resources

IMPLIED = {
    "browser": {"browser", "tab"},
    "model": {"reading_engine"},
    "slow": {"cluster", "frostline"},
}
"""Each marker, and the fixtures that imply it."""
ASKED = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help=f"leave out the tests marked {', '.join(IMPLIED)}")
    parser.addoption("--no-skips", action="store_true", help="fail if a test is skipped")


def pytest_itemcollected(item):
    for marker, fixtures in IMPLIED.items():
        if fixtures.intersection(item.fixturenames):
            item.add_marker(marker)


def pytest_configure(config):
    if config.getoption("--quick"):
        config.option.markexpr = f"({config.option.markexpr or 'not slow'}) and not ({' or '.join(IMPLIED)})"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Models load on first use, so no fixture tells who needs one. A quick run refuses them all."""
    asked, built = item.stash.setdefault(ASKED, []), Resources.built

    def refuse_models(resources, name, build):
        if name.startswith("models/"):
            asked.append(name)
            raise UnavailableError("A quick run has no models.")
        return built(resources, name, build)

    with pytest.MonkeyPatch.context() as patch:
        if item.config.getoption("--quick"):
            patch.setattr(Resources, "built", refuse_models)
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and item.stash[ASKED]:
        report.outcome = "skipped"
        report.longrepr = str(item.path), item.location[1] + 1, "It loads a model, so mark it `model`."
    return report


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")  # An xdist worker has none.
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("Tests were skipped, which --no-skips forbids.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
