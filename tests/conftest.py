import os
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


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("UCXN_TEST_DATA")
    if not folder:
        pytest.skip("UCXN_TEST_DATA does not name a folder of real treebanks and labelled sets")
    return Path(folder)
