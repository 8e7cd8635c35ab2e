"""The public functions. They mirror the commands, raise UcxnError, and warn with UcxnWarning.

`inputs` is a path or several: CoNLL-U files, folders or release archives.
`patterns`, `lang`, `only`, `enhanced` and `jobs` are the command line's -p, --lang, --only, --enhanced and -j.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.releases import Release
from ucxn.corpus.sources import Inputs, StrPath, as_list, open_sources
from ucxn.errors import UcxnError
from ucxn.layer.labels import split_names
from ucxn.layer.sheets import read_decisions
from ucxn.layer.validation import Finding
from ucxn.render import choices
from ucxn.render.formats import Destination, Output
from ucxn.render.report import counted_for, write_report
from ucxn.render.results import write_export
from ucxn.run import Runner
from ucxn.verbs import annotate as annotating
from ucxn.verbs import authoring, listing, testing
from ucxn.verbs import collect as collecting
from ucxn.verbs import diff as comparing
from ucxn.verbs import estimate as estimating
from ucxn.verbs import explain as explaining
from ucxn.verbs import export as exporting
from ucxn.verbs import fillers as filling
from ucxn.verbs import validate as validating
from ucxn.verbs.census import Census
from ucxn.verbs.finding import Finder
from ucxn.verbs.hits import Choice, Hits, counts_table
from ucxn.verbs.locate import find_sentence
from ucxn.verbs.requests import prepare_search, read_request
from ucxn.verbs.tables import Table

if TYPE_CHECKING:
    from pandas import DataFrame

    from ucxn.render.drawing import Drawing

Names = str | Iterable[str]


def _frame(table: Table) -> "DataFrame":
    import pandas as pd  # slow to load, and `annotate` and `count` do without it

    return pd.DataFrame(list(table.rows), columns=list(table.columns)).astype(dict.fromkeys(table.integers, "Int64"))


def annotate(
    inputs: Inputs,
    output: StrPath | IO[bytes] | None = None,
    *,
    in_place: bool = False,
    check: bool = False,
    replace: bool = False,
    decisions: Inputs = (),
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> annotating.Summary:
    """Adds the layer, and says what it did. Give one of `output`, `in_place` and `check`."""
    with open_sources(inputs) as sources:
        finder = Finder(sources, Catalogue(patterns, lang, only, enhanced), Runner(jobs), decisions)
        return annotating.annotate(finder, output, in_place, check, replace)


def search(
    request: StrPath,
    inputs: Inputs,
    *,
    by: Names = (),
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    annotate: bool = False,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> "DataFrame":
    """A row for each hit or, with the clustering keys `by`, for each group.

    `request` is a Grew request as text or a file, a construction's name, or a pattern file.
    """
    keys, choice = [by] if isinstance(by, str) else list(by), Choice(limit, sample, seed)
    if keys and sample is not None:
        raise UcxnError("`by` counts all hits, so it does not go with `sample`")
    with open_sources(inputs) as sources:
        prepared = prepare_search(request, sources, Runner(jobs), annotate, patterns, lang, only, enhanced)
        if keys:
            return _frame(counts_table(keys, prepared.count_by(keys), limit))
        with closing(Hits(prepared.pages(choice), prepared.names, choice)) as hits:
            return _frame(hits.table())


def count(
    request: StrPath,
    inputs: Inputs,
    *,
    annotate: bool = False,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> int:
    """The number of hits that `search` would give."""
    with open_sources(inputs) as sources:
        return prepare_search(request, sources, Runner(jobs), annotate, patterns, lang, only, enhanced).count()


@contextmanager
def _census(
    inputs: Inputs, to: Destination | None, annotate: bool, decisions: Inputs, catalogue: Catalogue, jobs: int | None
) -> Iterator[Census]:
    with open_sources(inputs) as sources:
        census = Census(sources, catalogue, Runner(jobs), annotate, decisions)
        if to:
            to.check(sources, census.files_read())
        yield census


def _destination(output: Output | None, form: str | None, allowed: Sequence[str]) -> Destination | None:
    if output is None and form is not None:
        raise UcxnError("a format needs an output: a path, or a binary stream")
    return None if output is None else Destination.of(output, form, allowed)


def report(
    inputs: Inputs,
    output: Output | None = None,
    *,
    format: str | None = None,
    by: str = "treebank",
    level: str = "family",
    per: str | None = None,
    annotate: bool = False,
    decisions: Inputs = (),
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> "DataFrame":
    """Counts or rates, with the columns of the CSV report. What nothing looked for is missing. Also writes `output`."""
    to = _destination(output, format, choices.REPORT)
    with _census(inputs, to, annotate, decisions, Catalogue(patterns, lang, only, enhanced), jobs) as census:
        result = counted_for(to, census, by, level, per)
    if to:
        write_report(result, to)
    table = result.table()
    return _frame(table).astype(dict.fromkeys(table.columns[3:-1], "Float64" if per else "Int64"))


def export(
    inputs: Inputs,
    output: Output | None = None,
    *,
    format: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    annotate: bool = False,
    decisions: Inputs = (),
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> "DataFrame | None":
    """A row for each construct, or for a random `sample`. With `output` they stream there, and none is returned."""
    to = _destination(output, format, choices.EXPORT)
    with _census(inputs, to, annotate, decisions, Catalogue(patterns, lang, only, enhanced), jobs) as census:
        if to is None:
            return _frame(exporting.table(census, sample, seed))
        write_export(census, sample, seed, to)
        return None


def fillers(
    slot: str,
    inputs: Inputs,
    *,
    by: str = "lemma",
    limit: int | None = None,
    annotate: bool = False,
    decisions: Inputs = (),
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> "DataFrame":
    """What fills the slot NAME.ROLE: by `lemma`, ranked by attraction, or by `relation`."""
    names, role = filling.split_slot(slot, only)
    with _census(inputs, None, annotate, decisions, Catalogue(patterns, lang, names, enhanced), jobs) as census:
        return _frame(filling.fillers(census, role).table(by, limit))


class Estimate(NamedTuple):
    precision: "DataFrame"
    agreement: "DataFrame"


def estimate(
    inputs: Inputs,
    decisions: Inputs,
    *,
    per: str = "sentences",
    annotate: bool = False,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> Estimate:
    """Precision, corrected counts and rates from the decisions that belong to a random sample."""
    judged = read_decisions(decisions, only)
    annotate, names = estimating.scope(judged, annotate or patterns, only)
    with _census(inputs, None, annotate, (), Catalogue(patterns, lang, names, enhanced), jobs) as census:
        result = estimating.estimate(census, judged, per)
    return Estimate(_frame(result.precision), _frame(result.agreement))


def collect(sheets: Inputs, decisions: StrPath, *, reviewer: str | None = None) -> collecting.Collected:
    """Copies the verdicts of reviewed sheets into a file of decisions."""
    return collecting.collect(sheets, decisions, reviewer)


def fetch(
    names: Names, folder: StrPath | None = None, *, ud_version: str | None = None, base_url: str | None = None
) -> "DataFrame":
    """Downloads treebanks, languages or "all". A row for each treebank: its status, licence and path."""
    from ucxn.verbs import fetch as fetching  # requests is slow to load

    release = Release(ud_version, base_url)
    fetched = fetching.fetch(split_names(names), Path(folder or release.folder), release, lambda *_: None)
    return _frame(Table(fetching.Fetched._fields, fetched))


def serve(
    inputs: Inputs,
    *,
    decisions: StrPath | None = None,
    reviewer: str | None = None,
    seed: int = 0,
    port: int = 0,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> None:
    """Prints the address of a local page for writing patterns and reviewing hits, and serves it until interrupted."""
    from ucxn.web import server, workbench

    file = None if decisions is None else Path(decisions)
    given = workbench.Workbench(as_list(inputs), as_list(patterns), lang, split_names(only), enhanced, file, jobs)
    server.serve(given, reviewer, seed, port, lambda address: print(address, flush=True))


def draw(
    request: StrPath,
    inputs: Inputs,
    *,
    limit: int | None = 5,
    sample: int | None = None,
    seed: int = 0,
    annotate: bool = False,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> "Drawing":
    """The first hits of `search`, or a sample, as an object that Jupyter shows with marked words and trees."""
    from ucxn.render.drawing import Drawing

    choice = Choice(limit if sample is None else None, sample, seed)
    with open_sources(inputs) as sources:
        prepared = prepare_search(request, sources, Runner(jobs), annotate, patterns, lang, only, enhanced)
        with closing(Hits(prepared.pages(choice), prepared.names, choice)) as hits:
            return Drawing(list(hits))


def validate(inputs: Inputs, *, jobs: int | None = None) -> "DataFrame":
    """The faults of a layer: file, line, severity, kind and message."""
    with open_sources(inputs) as sources:
        return _frame(Table(Finding._fields, validating.validate(sources, Runner(jobs))))


class Diff(NamedTuple):
    scores: "DataFrame"
    differences: "DataFrame"


def diff(a: Inputs, b: Inputs, *, level: str = "family", only: Names = (), jobs: int | None = None) -> Diff:
    """Compares the layer of `b` with that of `a`, the reference."""
    comparison = comparing.diff(a, b, level, only, Runner(jobs))
    return Diff(_frame(comparison.scores), _frame(comparison.difference_table()))


def explain(
    inputs: Inputs,
    sent: str | None = None,
    *,
    line: int | None = None,
    rules: Names = (),
    request: StrPath | None = None,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> explaining.Explanation:
    """For the sentence with that sent_id or line, what each rule, or else the request, matches or what stops it."""
    source, sentence = find_sentence(inputs, sent, line, Runner(jobs))
    if request is not None:
        return explaining.explain_request(sentence, read_request(request), enhanced)
    chosen = Catalogue(patterns, lang, only, enhanced).assign([source])[source]
    return explaining.explain_rules(sentence, chosen.rules, split_names(rules), enhanced)


def test(
    patterns: Inputs = (), *, lang: str | None = None, only: Names = (), enhanced: bool = False
) -> list[testing.FileResult]:
    """Lints each pattern file and runs its examples."""
    return list(testing.run_examples(Catalogue(patterns, lang, only, enhanced)))


def constructions(
    patterns: Inputs = (), *, lang: str | None = None, only: Names = (), enhanced: bool = False
) -> "DataFrame":
    """What `ucxn list` prints: a row for each construction and language."""
    return _frame(listing.as_table(listing.entries(Catalogue(patterns, lang, only, enhanced))))


def new(name: str, folder: StrPath = ".") -> tuple[Path, Path]:
    """Starts a pattern file and its examples file, and returns their paths."""
    return authoring.new_pattern(name, Path(folder))


def example(
    pattern: StrPath,
    inputs: Inputs,
    sent: str | None = None,
    *,
    line: int | None = None,
    near_miss: bool = False,
    anchor: str | int | None = None,
    elements: Mapping[str, str | int] | Iterable[tuple[str, str | int]] = (),
    name: str | None = None,
    lang: str | None = None,
    enhanced: bool = False,
    jobs: int | None = None,
) -> authoring.AddedExample:
    """Copies a sentence into a pattern file's examples: as the rules label it, as a near miss, or as you label it."""
    pairs = [(role, str(word)) for role, word in (elements.items() if isinstance(elements, Mapping) else elements)]
    if anchor is None and (pairs or name):
        raise UcxnError("--element and --name need --anchor")
    if not Path(pattern).is_file() or Path(pattern).suffix.lower() != ".grs":
        raise UcxnError("the pattern file comes first, and must be a .grs file. `ucxn new` starts one.", str(pattern))
    source, sentence = find_sentence(inputs, sent, line, Runner(jobs))
    rules = Catalogue(pattern, lang, (), enhanced).assign([source])[source]
    labelling = None if anchor is None else authoring.Labelling(str(anchor), pairs, name)
    return authoring.add_example(sentence, Path(pattern), rules, labelling, near_miss, enhanced)
