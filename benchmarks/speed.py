"""Whole-process times and peak memory, beside treesearch.

    python benchmarks/speed.py UD_English-EWT TREESEARCH_PYTHON

TREESEARCH_PYTHON is a Python 3.12+ that has the package treesearch-ud. Needs a POSIX system.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from xopen import xopen

UCXN = [sys.executable, "-m", "ucxn"]
REQUEST = "pattern { V [lemma=be]; Y [xpos=EX]; V -[nsubj]-> P; V -> Y }"
QUERY = 'MATCH { V [lemma="be"]; P []; Y [xpos="EX"]; V -[nsubj]-> P; V -> Y; }'
FIVE = "Conditional,Existential,Interrogative,NPN,Resultative"
# A child's peak memory starts at its parent's, so each command is run from a small process.
STOPWATCH = """import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


def read(folder: Path, split: str) -> bytes:
    with xopen(next(folder.glob(f"*-ud-{split}.conllu*")), "rb") as file:
        return file.read()


def bare(data: bytes) -> bytes:
    """Without the layer, and without the enhanced graph, which treesearch refuses."""
    data = re.sub(rb"\|Cxn(Elt)?=[^|\n]*|(?<=\t)(Cxn(Elt)?=[^|\n]*\|?)+", b"", data).replace(b"\t\n", b"\t_\n")
    data = re.sub(rb"(?m)^\d+\.\d+\t.*\n", b"", data)
    return re.sub(rb"(?m)\t[^\t\n]*(\t[^\t\n]*)$", rb"\t_\1", data)


def commands(treesearch_python: str) -> dict[str, list[str]]:
    program = f"import treesearch; print(sum(1 for _ in treesearch.search('large/*', {QUERY!r}, ordered=False)))"
    call = "import ucxn; ucxn.{}".format
    return {
        "48 x train: treesearch, one query": [treesearch_python, "-c", program],
        "48 x train: `search --count`, the same query": [*UCXN, "search", REQUEST, "large", "--count"],
        "48 x train: `ucxn.count`, the same query": [sys.executable, "-c", call(f"count({REQUEST!r}, 'large')")],
        "48 x train: `annotate`, five families": [*UCXN, "annotate", "large", "--lang=en", "-oout", "--only", FIVE],
        "48 x train: `annotate`, all English": [*UCXN, "annotate", "large", "--lang=en", "-oout"],
        "48 x train: `ucxn.annotate`, all English": [sys.executable, "-c", call("annotate('large', 'out', lang='en')")],
        "48 x train: `report --annotate`": [*UCXN, "report", "large", "--lang=en", "--annotate"],
        "train: `annotate`": [*UCXN, "annotate", "train.conllu", "--lang=en"],
        "train: `search`, concordance": [*UCXN, "search", REQUEST, "train.conllu"],
        "train: `search`, a hit for every word": [*UCXN, "search", "pattern { H -> D }", "train.conllu"],
        "train: `search --by`": [*UCXN, "search", "pattern { e: H -> D }", "train.conllu", "--by=e.label"],
        "train: `explain`, all English": [*UCXN, "explain", "train.conllu", "--lang=en", "--line=100"],
        "train: `report`": [*UCXN, "report", "annotated.conllu"],
        "train: `validate`": [*UCXN, "validate", "annotated.conllu"],
        "train: `diff`": [*UCXN, "diff", "train.conllu", "annotated.conllu"],
        "dev: `annotate`": [*UCXN, "annotate", "dev.conllu", "--lang=en"],
        "`test`, all bundled patterns": [*UCXN, "test"],
        "`list`": [*UCXN, "list"],
    }


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    shutil.rmtree(folder / "out", ignore_errors=True)
    status, seconds, megabytes = subprocess.check_output(
        [sys.executable, "-c", STOPWATCH, *command], cwd=folder
    ).split()
    if int(status) not in (0, 1):
        raise click.ClickException(f"{' '.join(command)} exited {int(status)}")
    return float(seconds), float(megabytes)


@click.command(help=__doc__)
@click.argument("ewt", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("treesearch_python")
@click.option("--runs", default=3, show_default=True)
def main(ewt: Path, treesearch_python: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, train = Path(name), read(ewt, "train")
        (folder / "train.conllu").write_bytes(train)
        (folder / "dev.conllu").write_bytes(read(ewt, "dev"))
        (folder / "large").mkdir()
        for part in range(4):
            (folder / f"large/{part}.conllu").write_bytes(bare(train) * 12)
        measure([*UCXN, "annotate", "train.conllu", "--lang=en", "--replace", "-oannotated.conllu"], folder)
        print("| Input and command | Seconds | Peak MB |\n|---|--:|--:|")
        for label, command in commands(treesearch_python).items():
            times, peaks = zip(*(measure(command, folder) for _ in range(runs)), strict=True)
            print(f"| {label} | {statistics.median(times):.2f} | {max(peaks):.0f} |", flush=True)


if __name__ == "__main__":
    main()
