"""Counting constructs by treebank or language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.batch import Batch
from ucxn.corpus.chunks import Chunk
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify, language_name
from ucxn.errors import UcxnError, warn
from ucxn.layer.constructs import Layer
from ucxn.layer.labels import grouping, is_selected, warn_of_absent
from ucxn.layer.merge import Tally
from ucxn.run import Runner
from ucxn.verbs.finding import Finder
from ucxn.verbs.tables import Cell, Table
from ucxn.version import VERSION

GROUPS = ("treebank", "language")


@dataclass
class _Group:
    tally: Tally = field(default_factory=Tally)
    sought: set[str] = field(default_factory=set)  # the names that patterns looked for


@dataclass(frozen=True)
class Report:
    table: Table  # None where no pattern looked for a construction, and the files have none
    signature: str


def report(
    sources: Sequence[Source], catalogue: Catalogue, annotate: bool, by: str, level: str, runner: Runner
) -> Report:
    if by not in GROUPS:
        raise UcxnError(f"a report is by {' or '.join(GROUPS)}, not by {by}")
    if catalogue.is_custom and not annotate:
        raise UcxnError(
            "patterns are used only with --annotate. Without it, the report counts the labels in the files."
        )
    column_of = grouping(level)
    keys = {source: _key(source, by, catalogue.language) for source in sources}
    groups: dict[str, _Group] = defaultdict(_Group)
    tallies: Iterator[tuple[Source, Tally]]
    if annotate:
        finder = Finder(sources, catalogue, runner)
        merged = finder.map(lambda source, graph: finder.merge(source, graph, replace=True).tally)
        tallies = ((source, tally) for source, _, tally in merged)
        for source, rules in finder.rules.items():
            groups[keys[source]].sought.update(rules.names)
    else:
        tallies = _tallies_of_files(sources, runner)
    for source, tally in tallies:
        groups[keys[source]].tally.update(tally)

    origin = f"patterns {catalogue.signature()}" if annotate else "the files"
    origin += " on the enhanced graph" * (annotate and catalogue.enhanced)
    signature = f"ucxn {VERSION}; raw counts from {origin}" + f"; only {' '.join(catalogue.only)}" * bool(
        catalogue.only
    )
    counts = {key: _counts(groups[key], column_of, catalogue.only) for key in sorted(groups)}
    # Other people's lower-case labels come last.
    columns = sorted({column for row in counts.values() for column in row}, key=lambda c: (c[:1].islower(), c.lower()))
    rows: list[list[Cell]] = []
    for key, row in counts.items():
        tally = groups[key].tally
        missing = None if annotate or not tally.kept else 0
        rows.append([key, tally.sentences, tally.words, *(row.get(column, missing) for column in columns), signature])
    if not annotate and (bare := [key for key in counts if not groups[key].tally.kept]):
        warn(f"no construction layer in {', '.join(bare)}. Add --annotate to count with the patterns.")
    elif not annotate:
        warn_of_absent(catalogue.only, (name for group in groups.values() for name in group.tally.kept))
    return Report(Table([by, "sentences", "words", *columns, "signature"], rows), signature)


def _key(source: Source, by: str, given_language: str | None) -> str:
    treebank = identify(source, given_language)
    if by == "treebank":
        return treebank.name
    if treebank.language is None:
        raise UcxnError("its name does not tell its language. Give one with --lang.", source.name)
    return language_name(treebank.language)


def _tallies_of_files(sources: Sequence[Source], runner: Runner) -> Iterator[tuple[Source, Tally]]:
    def job(source: Source, chunk: Chunk) -> Tally:
        batch = Batch(chunk)
        constructs = {(node, label.name, label.number) for node, label in Layer(batch).labels}
        return Tally(batch.sentence_count, batch.word_count, kept=Counter(name for _, name, _ in constructs))

    for source, _, tally in runner.map(job, sources):
        yield source, tally


def _counts(group: _Group, column_of: Callable[[str], str], only: Sequence[str]) -> dict[str, int]:
    counts: dict[str, int] = defaultdict(int)
    present = group.tally.kept + group.tally.added
    for name in group.sought | present.keys():
        if is_selected(name, only):
            counts[column_of(name)] += present[name]
    return counts
