"""The tables of docs/speed.md: whole-process times and peak memory, beside treesearch and Udapi.

    python benchmarks/speed.py DATA TREESEARCH_PYTHON [--part NAME]...

DATA has the treebanks under ud/, and a UDPipe model under parser/. TREESEARCH_PYTHON is a Python 3.12+ that has the
package treesearch-ud. It needs a POSIX system, Chromium, all extras, and 8 GB of scratch space.
"""

import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import click
import corpora
import in_process

REQUEST = "pattern { V [lemma=be]; Y [xpos=EX]; V -[nsubj]-> P; V -> Y }"
QUERY = 'V [lemma="be"]; P []; Y [xpos="EX"]; V -[nsubj]-> P; V -> Y;'
UDAPI = """import glob, udapi
from udapi.block.read.conllu import Conllu
reader, count = Conllu(files=glob.glob("english/*"), bundles_per_doc=1000), 0
while not reader.finished:
    reader.apply_on_document(document := udapi.Document())
    count += sum(p.deprel == "nsubj" and y.xpos == "EX" and p is not y
                 for v in document.nodes if v.lemma == "be" for p in v.children for y in v.children)"""
FIVE = "Conditional,Existential,Interrogative,NPN,Resultative"
SIZES = {"sentence": "A sentence", "treebank": "A treebank", "large": "9.6M words", "files": "2,000 files"}
OBJECTS = "pattern { V [lemma=dar]; V -[obj]-> O }"
# For each command, its arguments and its Python call. @ stands for the input.
COMMANDS = {
    "annotate": ("annotate @ --lang pt -o out", "annotate('@', 'out', lang='pt')"),
    "annotate --decisions": (
        "annotate @ --lang pt -o out --decisions @.csv",
        "annotate('@', 'out', lang='pt', decisions='@.csv')",
    ),
    "search": (f"search '{OBJECTS}' @", f"search('{OBJECTS}', '@')"),
    "search --count": (f"search '{OBJECTS}' @ --count", f"count('{OBJECTS}', '@')"),
    "report": ("report @-annotated --lang pt", "report('@-annotated', lang='pt')"),
    "report --annotate": ("report @ --lang pt --annotate", "report('@', lang='pt', annotate=True)"),
    "export": ("export @-annotated", "export('@-annotated')"),
    "constructs": (None, "constructs('@-annotated')"),
    "fillers": ("fillers Existential.Pivot @-annotated", "fillers('Existential.Pivot', '@-annotated')"),
    "estimate": ("estimate @ --lang pt --decisions @.csv", "estimate('@', '@.csv', lang='pt')"),
    "validate": ("validate @-annotated", "validate('@-annotated')"),
    "diff": ("diff @ @-annotated --limit 9", "diff('@', '@-annotated')"),
    "explain": ("explain @ --lang pt --line 1", "explain('@', lang='pt', line=1)"),
}
# Requests of other shapes than REQUEST, with treesearch's wording where it has one.
REQUESTS = {
    "Dense hits": ("pattern { H [upos]; H -> D }", "H []; D []; H -> D;"),
    "No lexical anchor": (
        "pattern { V -[obj]-> O; V -[obl]-> X; O << X }",
        "V []; O []; X []; V -[obj]-> O; V -[obl]-> X; O << X;",
    ),
    "Regular expression": (
        "pattern { A [form=/.*mente/]; V -> A; V [upos=VERB] }",
        'A [form=/.*mente/]; V [upos="VERB"]; V -> A;',
    ),
    "One that fixes neither end": (
        "pattern { A [form=/.*nh.*/]; V -> A; V [upos=VERB] }",
        'A [form=/.*nh.*/]; V [upos="VERB"]; V -> A;',
    ),
    "A feature": ("pattern { V [Mood=Sub]; V -[mark]-> M }", 'V [feats.Mood="Sub"]; M []; V -[mark]-> M;'),
    "Unconnected nodes": ("pattern { A [upos=NUM]; B [upos=PROPN] }", 'A [upos="NUM"]; B [upos="PROPN"];'),
    "`->>`": ("pattern { V [upos=VERB]; V ->> P; P [upos=PRON] }", None),
}
# A child's peak memory starts at its parent's, so each command is run from a small process.
STOPWATCH = """import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""

Rows = Iterator[list[str]]  # the first is the header


def command(arguments: str) -> list[str]:
    return [sys.executable, "-m", "ucxn", *shlex.split(arguments)]


def call(expression: str) -> list[str]:
    return [
        sys.executable,
        "-c",
        f"import ucxn; result = ucxn.{expression}; hasattr(result, '__next__') and list(result)",
    ]


class Bench:
    def __init__(self, data: Path, treesearch_python: str, folder: Path, runs: int) -> None:
        self.data, self.treesearch_python, self.folder, self.runs = data, treesearch_python, folder, runs

    def measure(self, arguments: list[str], runs: int = 0) -> tuple[float, float]:
        """The median of the seconds, and the peak MB of the largest process."""
        results = []
        for _ in range(runs or self.runs):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            status, *figures = subprocess.check_output(
                [sys.executable, "-c", STOPWATCH, *arguments], cwd=self.folder
            ).split()
            if int(status) not in (0, 1):
                raise click.ClickException(f"{shlex.join(arguments)} exited {int(status)}")
            results.append(tuple(map(float, figures)))
        return statistics.median(seconds for seconds, _ in results), max(megabytes for _, megabytes in results)

    def treesearch(self, files: str, query: str) -> list[str]:
        hits = f"treesearch.search({files!r}, {f'MATCH {{ {query} }}'!r}, ordered=False)"
        return [self.treesearch_python, "-c", f"import treesearch; print(sum(1 for _ in {hits}))"]

    @cached_property
    def english(self) -> Path:
        corpora.english(self.data, self.folder)
        return self.folder / "train.conllu"

    @cached_property
    def portuguese(self) -> Path:
        corpora.portuguese(self.data, self.folder)
        return self.folder / "large"

    def peers(self) -> Rows:
        assert self.english.exists()
        yield ["9.8M words of English", "Seconds", "Against treesearch", "Peak MB"]
        peer = 0.0
        for label, arguments in {
            "treesearch, one query": self.treesearch("english/*", QUERY),
            "Udapi, the same query, on one core": [sys.executable, "-c", UDAPI],
            "`search --count`, the same query": command(f"search '{REQUEST}' english --count"),
            "`annotate`, five families": command(f"annotate english --lang en -o out --only {FIVE}"),
            "`annotate`, all 17": command("annotate english --lang en -o out"),
        }.items():
            seconds, megabytes = self.measure(arguments, runs=int("Udapi" in label))
            peer = peer or seconds
            yield [label, f"{seconds:.2f}", f"{seconds / peer:.2f}", f"{megabytes:.0f}"]

    def commands(self) -> Rows:
        assert self.portuguese.exists()
        yield ["Seconds: command / Python", *SIZES.values()]
        for label, (arguments, expression) in COMMANDS.items():
            cells = []
            for size in SIZES:
                ways = arguments and command(arguments.replace("@", size)), call(expression.replace("@", size))
                cells.append(" / ".join(f"{self.measure(way, runs=1)[0]:.1f}" if way else "–" for way in ways))
            yield [f"`{label}`", *cells]

    def requests(self) -> Rows:
        assert self.portuguese.exists()
        corpora.lexicon_rule(self.data, self.folder)
        corpora.write_shards(self.folder / "gzip", (self.portuguese / "0.conllu").read_bytes(), 4, ".gz")
        corpora.write_shards(self.folder / "enhanced", self.english.read_bytes() * 12, 4)
        plain = 'V [lemma="dar"]; O []; V -[obj]-> O;'
        cases = {
            label: (f"'{ours}' large", theirs and ("large/*", theirs)) for label, (ours, theirs) in REQUESTS.items()
        }
        cases["gzip"] = f"'{OBJECTS}' gzip", ("gzip/*", plain)
        cases["A lexicon of 100,000 rows"] = "lexicon.grs large", None
        cases["Enhanced edges (English)"] = "'pattern { V -[E:nsubj:xsubj]-> S }' enhanced --enhanced", None
        yield ["`search --count` on 9.6M words", "Seconds", "treesearch", "Ratio"]
        for label, (arguments, query) in cases.items():
            ours = self.measure(command(f"search {arguments} --count"))[0]
            if query:
                both = command(f"search {arguments} --count"), self.treesearch(*query)
                if len({int(subprocess.check_output(own, cwd=self.folder)) for own in both}) > 1:
                    raise click.ClickException(f"treesearch counts otherwise: {label}")
            theirs = query and self.measure(self.treesearch(*query), runs=1)[0]
            yield [label, f"{ours:.2f}", *((f"{theirs:.2f}", f"{ours / theirs:.2f}") if theirs else ("–", "–"))]

    def others(self) -> Rows:
        yield ["Job", "Seconds", "Peak MB"]
        release = shlex.quote(str(self.data / "ud"))
        for label, arguments in {
            "`report --annotate`, all 48 treebanks (1.3M words)": f"report {release} --annotate",
            "The same, as HTML": f"report {release} --annotate --format html",
            "`annotate`, EWT dev (25,000 words)": "annotate dev.conllu --lang en",
            "`search`, a hit for every word of EWT train": f"search 'pattern {{ H -> D }}' {self.english.name}",
            "`export --annotate`, EWT train": "export train.conllu --lang en --annotate",
            "`list`": "list",
            "`test`, all bundled patterns": "test",
        }.items():
            seconds, megabytes = self.measure(command(arguments))
            yield [label, f"{seconds:.2f}", f"{megabytes:.0f}"]

    def scale(self) -> Rows:
        yield ["`annotate`, all English, gzip in and out", "Seconds", "Million words a second", "Peak MB"]
        for shards in (4, 41):
            corpora.write_shards(self.folder / f"{shards}", corpora.bare(self.english.read_bytes()) * 12, shards, ".gz")
            millions = shards * 12 * len(re.findall(rb"(?m)^\d+\t", self.english.read_bytes())) / 1e6
            seconds, megabytes = self.measure(command(f"annotate {shards} --lang en -o out"), runs=1)
            yield [
                f"{millions:.0f}M words, {shards} shards",
                f"{seconds:.1f}",
                f"{millions / seconds:.2f}",
                f"{megabytes:.0f}",
            ]

    def skipping(self) -> Rows:
        text = self.english.read_text("utf-8")
        (self.folder / "train.txt").write_text("\n".join(re.findall(r"(?m)^# text = (.*)", text)), "utf-8")
        words, model = len(re.findall(r"(?m)^\d+\t", text)), shlex.quote(str(next(self.data.glob("parser/*.udpipe"))))
        yield ["`parse --lines` with UDPipe, EWT train's text", "Sentences parsed", "Seconds", "Words a second"]
        for only in ("", "--only PiPP", "--only LetAlone"):
            seconds, _ = self.measure(
                command(f"parse train.txt --lang en --lines --model {model} {only} -o p.conllu"), runs=1
            )
            share = (self.folder / "p.conllu").read_text("utf-8").count("# sent_id") / text.count("# sent_id")
            yield [f"`{only}`" if only else "Everything", f"{share:.1%}", f"{seconds:.1f}", f"{words / seconds:,.0f}"]

    def bridges(self) -> Rows:
        yield ["EWT train, all English", "The library reads and writes", "`ucxn.annotate`", "Ratio"]
        yield from in_process.bridges(self.english)

    def typing(self) -> Rows:
        yield ["Typed into `serve`, on EWT train", "Milliseconds to the first hits"]
        yield from in_process.typing(self.english)


PARTS = ("peers", "requests", "commands", "others", "bridges", "typing", "scale", "skipping")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("treesearch_python")
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--runs", default=3, show_default=True, help="Of the short jobs.")
def main(data: Path, treesearch_python: str, parts: tuple[str, ...], runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(data, treesearch_python, Path(folder), runs)
        for part in parts:
            for number, row in enumerate(getattr(bench, part)()):
                print(f"| {' | '.join(row)} |" + f"\n|---|{'--:|' * (len(row) - 1)}" * (not number), flush=True)
            print()


if __name__ == "__main__":
    main()
