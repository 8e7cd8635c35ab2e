import os
import signal
from pathlib import Path

import pytest
from samples import EXISTENTIAL, FOG, FOG_LABELLED, OWLS, write

import ucxn


@pytest.fixture(autouse=True)
def _shards(_in_scratch_folder):
    write("p.grs", EXISTENTIAL)
    for name in "abcd":
        write(f"in/{name}.conllu", FOG)


def redone(**options):
    return [Path(name).stem for name in ucxn.annotate("in", "out", resume=True, patterns="p.grs", **options).changed]


def test_only_what_has_changed_is_redone():
    ucxn.annotate("in", "out", patterns="p.grs")
    assert redone() == []
    before = Path("in/a.conllu").stat()
    write("in/a.conllu", FOG.replace("fog", "fig"))
    if os.name == "posix":  # which keeps a time of change that no program can set
        os.utime("in/a.conllu", ns=(before.st_atime_ns, before.st_mtime_ns))
    write("out/b.conllu", "cut short"), Path("out/c.conllu").unlink()
    assert (redone(), redone()) == (["a", "b", "c"], [])
    assert sorted(path.name for path in Path("out").iterdir()) == [f"{name}.conllu" for name in "abcd"]

    write("p.grs", EXISTENTIAL.replace("-There", "-Here"))
    assert (len(redone()), len(redone(replace=True)), len(redone())) == (4, 4, 4)


def test_in_place():
    ucxn.annotate("in", in_place=True, patterns="p.grs")
    write("in/a.conllu", OWLS + FOG)
    summary = ucxn.annotate("in", in_place=True, resume=True, patterns="p.grs")
    assert (summary.resumed, summary.files) == (3, 1)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_after_a_kill_in_mid_write(spawn, cli):
    os.mkfifo("c.conllu")
    inputs = "in/a.conllu", "in/b.conllu", "c.conllu", "in/d.conllu"
    process = spawn("annotate", *inputs, "-o", "out", "-p", "p.grs", "-j", 1)
    with Path("c.conllu").open("w"):
        process.send_signal(signal.SIGKILL)
        process.communicate()
    assert len(list(Path("out").glob(".*.part"))) == 1
    Path("c.conllu").unlink(), write("c.conllu", FOG)
    assert "Skipped 2 finished files" in cli("annotate", *inputs, "-o", "out", "-p", "p.grs", "--resume").err
    assert [path.read_text() for path in Path("out").iterdir()] == [FOG_LABELLED] * 4


@pytest.mark.parametrize("jobs", [1, 2])
def test_keep_going_lists_the_broken_files(cli, jobs):
    write("in/b.conllu", FOG + "broken\n"), write("in/bb.conllu.gz", "no gzip"), write("in/e.conllu", b"\xff")
    outcome = cli("annotate", "in", "-o", "out", "-p", "p.grs", "--keep-going", "-j", jobs)
    listed = outcome.err.partition("3 files failed:\n")[2].splitlines()
    assert outcome.status == 2
    assert [Path(line.split(":")[0]).name for line in listed] == ["b.conllu", "bb.conllu.gz", "e.conllu"]
    assert {path.stem: path.read_text() for path in Path("out").iterdir()} == dict.fromkeys("acd", FOG_LABELLED)


def test_a_stream_cannot_be_resumed(cli):
    assert "--resume needs a file" in cli("annotate", "in/a.conllu", "-p", "p.grs", "--resume").err
