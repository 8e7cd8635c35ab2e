"""A real Dask cluster on loopback, against a local run."""

import gzip
import os
import socket
import time
from pathlib import Path

import pytest
from samples import DEMO, EXISTENTIAL, FOG, fogs, write

import ucxn
from ucxn import cluster as our_cluster

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")  # it comes with Dask
DEMO_TEXT = next(DEMO.rglob("*.conllu")).read_text("utf-8")


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, silence_logs=50) as own:
        yield own


@pytest.fixture(autouse=True)
def _shards(_in_scratch_folder):
    write("p.grs", EXISTENTIAL)
    write("in/en_a-ud-test.conllu", DEMO_TEXT)
    write("in/deep/en_b-ud-test.conllu.gz", gzip.compress((fogs(50) + DEMO_TEXT).encode()))
    write("in/fi_c-ud-test.conllu", FOG)


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_annotate_writes_the_same_bytes(cluster, cli):
    ucxn.export("in", sample=6, annotate=True).assign(verdict="no").to_csv("d.csv", index=False)
    local = cli("annotate", "in", "-o", "here", "--decisions", "d.csv")
    assert (
        cli("annotate", "in", "-o", "there", "--decisions", "d.csv", "--scheduler", cluster.scheduler_address) == local
    )
    assert files("here") == files("there") != {}


@pytest.mark.parametrize(
    "command",
    [
        "report in --annotate --per words --format html",
        "export in --annotate",
        "export in --annotate -p p.grs --sample 5",
        "fillers Existential.Pivot in --annotate",
        "search pattern{X[upos=VREB|NOUN]} in --format jsonl",
        "search Existential in --annotate --by name",
        "explain in --sent demo-3 -p p.grs",
        "estimate in -p p.grs --decisions d.csv",
        "validate in",
        "diff in in",
        "annotate in --check",
    ],
)
def test_other_commands_print_the_same(cluster, cli, command):
    ucxn.export("in", sample=6, annotate=True, patterns="p.grs").assign(verdict=1).to_csv("d.csv", index=False)
    local = cli(*command.split())
    assert local.status < 2
    assert cli(*command.split(), "--scheduler", cluster.scheduler_address) == local


def test_parse(cluster, real_data):
    pytest.importorskip("ufal.udpipe")
    write("text/a.txt", "Hard though it was, we won. We left."), write("text/b.txt", "It rained.")
    options = {"lang": "en", "model": real_data / "parser/en_ewt_gum.udpipe", "only": "PiPP"}
    assert ucxn.parse("text", "here", **options) == ucxn.parse(
        "text", "there", scheduler=cluster.scheduler_address, **options
    )
    assert files("here") == files("there")


def test_broken_files_and_resuming(cluster):
    write("in/en_d-ud-test.conllu", FOG + "broken\n")
    options = {"patterns": "p.grs", "scheduler": cluster.scheduler_address}
    with pytest.raises(ucxn.UcxnError, match=r"en_d-ud-test\.conllu:7: "):
        ucxn.report("in", annotate=True, **options)
    summary = ucxn.annotate("in", "out", keep_going=True, **options)
    assert (summary.files, [error.line for error in summary.broken]) == (3, [7])
    write("in/en_d-ud-test.conllu", FOG)
    assert ucxn.annotate("in", "out", resume=True, **options).resumed == 3


def test_a_worker_that_is_killed_in_mid_write_loses_and_doubles_nothing(cluster, spawn, cli):
    for number in range(6):
        write(f"big/{number}.conllu", DEMO_TEXT * 400)
    with distributed.Client(cluster) as client:
        workers = list(map(psutil.Process, client.run(os.getpid).values()))
    process = spawn("annotate", "big", "-o", "there", "--lang", "en", "--scheduler", cluster.scheduler_address)
    while not (writers := [w for w in workers if any(file.path.endswith(".part") for file in w.open_files())]):
        assert process.poll() is None, "the run ended before a worker could be killed"
        time.sleep(0.005)
    writers[0].kill()
    _, notes = process.communicate()
    assert (process.returncode, notes.decode()) == (0, cli("annotate", "big", "-o", "here", "--lang", "en").err)
    assert files("there") == files("here")


def test_what_a_cluster_cannot_do(cluster, cli, monkeypatch):
    address = "--scheduler", cluster.scheduler_address
    assert "needs a file for each input" in cli("annotate", "in/en_a-ud-test.conllu", *address).err
    assert "workers read files" in cli("report", "-", *address).err
    monkeypatch.setattr(our_cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "no Dask scheduler" in cli("report", "in", "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}").err
