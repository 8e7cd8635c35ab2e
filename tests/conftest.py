import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from ucxn.cli import run

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=1500)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def cli(capsysbinary):
    """Runs a command in this process."""

    def command(*arguments):
        status = run(list(map(str, arguments)))
        out, err = capsysbinary.readouterr()
        return Outcome(status, out.decode(), err.decode())

    return command


@pytest.fixture
def spawn():
    """Starts a command in a process of its own."""

    def command(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-m", "ucxn", *map(str, arguments)], **pipes | options)

    return command


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips((yield))


def _without_skips(report):
    """With every extra and program installed, a skip would hide a fault."""
    is_about_data = report.skipped and "UCXN_TEST_DATA" in str(report.longrepr)
    if report.skipped and os.environ.get("UCXN_TEST_EVERYTHING") and not is_about_data:
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would be in the way of Dask's."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(browser):
    """A tab in which no script may fail."""
    with browser.new_context() as context:
        context.set_default_timeout(20_000)
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert errors == []


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("UCXN_TEST_DATA")
    if not folder:
        pytest.skip("UCXN_TEST_DATA does not name a folder of real treebanks and labelled sets")
    return Path(folder)
