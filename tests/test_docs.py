"""The README and the docs, run as a reader would: each `$` command and `>>>` line must print what is shown."""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from samples import DEMO, ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def pages_with(text):
    return pytest.mark.parametrize("page", [p for p in PAGES if text in p.read_text("utf-8")], ids=lambda p: p.name)


@pytest.fixture(autouse=True)
def _demo(_in_scratch_folder):
    shutil.copytree(DEMO, "treebanks/demo")


@pytest.mark.skipif(os.name != "posix", reason="the commands are written for a POSIX shell")
@pages_with("```console")
def test_commands(page):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for kind, title, body in BLOCK.findall(page.read_text("utf-8")):
        if title:
            write(title, body)
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", body) if kind == "console" else ():
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
            printed = subprocess.run(command, shell=True, env=os.environ | {"PATH": path}, **options).stdout
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"$ {command}\n{printed}"


@pages_with("```pycon")
def test_python(page):
    session = "\n".join(body for kind, _, body in BLOCK.findall(page.read_text("utf-8")) if kind == "pycon")
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0


@pages_with("](")
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / Path(target)).exists()] == []
