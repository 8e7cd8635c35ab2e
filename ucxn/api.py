"""The public functions. They mirror the commands, raise UcxnError, and warn with UcxnWarning.

`inputs` is a path or several (CoNLL-U files, folders or release archives), or what a program holds: CoNLL-U text,
`conllu` TokenLists, or a Udapi or Stanza Document. `Options` lists the keyword arguments that most functions share.
"""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar, Unpack, overload

from ucxn.bridges.annotator import Annotator
from ucxn.bridges.documents import held, is_conllu_text, text_source
from ucxn.bridges.parsers import parse_with_model
from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.releases import Release
from ucxn.corpus.sources import Inputs, Source, StrPath, as_list, open_sources
from ucxn.errors import UcxnError
from ucxn.layer.labels import split_names
from ucxn.layer.sheets import Sheets, given_decisions, read_decisions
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
from ucxn.verbs import parse as parsing
from ucxn.verbs import validate as validating
from ucxn.verbs.census import Census
from ucxn.verbs.finding import Finder
from ucxn.verbs.hits import Choice, Hits, counts_table
from ucxn.verbs.instances import Construct, instances
from ucxn.verbs.locate import find_sentence
from ucxn.verbs.lookup import ConstructSearch
from ucxn.verbs.requests import prepare_search, read_request
from ucxn.verbs.rewriting import Rewriting
from ucxn.verbs.search import RequestSearch
from ucxn.verbs.tables import Table

if TYPE_CHECKING:
    from pandas import DataFrame

    from ucxn.render.drawing import Drawing

Names = str | Iterable[str]
Corpus = Inputs | Any  # the libraries that make documents are optional, so their types cannot be named
Document = TypeVar("Document")


class Work(TypedDict, total=False):
    """-j and --scheduler."""

    jobs: int | None
    scheduler: str | None


class Matching(TypedDict, total=False):
    """-p, --lang, --only and --enhanced."""

    patterns: Inputs
    lang: str | None
    only: Names
    enhanced: bool


class Options(Matching, Work, total=False):
    pass


@dataclass
class _Options:
    patterns: Inputs = ()
    lang: str | None = None
    only: Names = ()
    enhanced: bool = False
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        self.patterns, self.only = as_list(self.patterns), split_names(self.only)  # they may be generators

    def catalogue(self) -> Catalogue:
        return Catalogue(self.patterns, self.lang, self.only, self.enhanced)

    def runner(self) -> Runner:
        return Runner(self.jobs, scheduler=self.scheduler)

    @contextmanager
    def census(
        self, inputs: Corpus, annotate: bool, decisions: Sheets, to: Destination | None = None
    ) -> Iterator[Census]:
        with open_sources(_readable(inputs)) as sources:
            census = Census(sources, self.catalogue(), self.runner(), annotate, decisions)
            if to:
                to.check(sources, census.files_read())
            yield census

    @contextmanager
    def search(self, request: StrPath, inputs: Corpus, annotate: bool) -> Iterator[RequestSearch | ConstructSearch]:
        with open_sources(_readable(inputs)) as sources:
            yield prepare_search(
                request, sources, self.runner(), annotate, self.patterns, self.lang, self.only, self.enhanced
            )


def _readable(inputs: Corpus) -> Inputs | Source:
    document, inputs = held(inputs)
    return document.as_source() if document else text_source(str(inputs)) if is_conllu_text(inputs) else inputs


def _frame(table: Table) -> "DataFrame":
    import pandas as pd  # slow to load, and `annotate` and `count` do without it

    return pd.DataFrame(list(table.rows), columns=list(table.columns)).astype(dict.fromkeys(table.integers, "Int64"))


def _destination(output: Output | None, form: str | None, allowed: Sequence[str]) -> Destination | None:
    if output is None and form is not None:
        raise UcxnError("a format needs an output: a path, or a binary stream")
    return None if output is None else Destination.of(output, form, allowed)


@overload
def annotate(  # type: ignore[overload-overlap]
    inputs: PathLike[str], *, replace: bool = ..., decisions: Sheets = ..., **options: Unpack[Options]
) -> str: ...
@overload
def annotate(
    inputs: Document, *, replace: bool = ..., decisions: Sheets = ..., **options: Unpack[Options]
) -> Document: ...
@overload
def annotate(
    inputs: Corpus,
    output: Output | None = ...,
    *,
    in_place: bool = ...,
    check: bool = ...,
    replace: bool = ...,
    decisions: Sheets = ...,
    resume: bool = ...,
    keep_going: bool = ...,
    **options: Unpack[Options],
) -> annotating.Summary: ...
def annotate(
    inputs: Corpus,
    output: Output | None = None,
    *,
    in_place: bool = False,
    check: bool = False,
    replace: bool = False,
    decisions: Sheets = (),
    resume: bool = False,
    keep_going: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Adds the layer. With `output`, `in_place` or `check`, it returns a summary.

    Otherwise it returns a document as `Annotator` does, and for one file its CoNLL-U text.
    """
    given, (document, own) = _Options(**options), held(inputs)
    is_returned = output is None and not in_place and not check
    if is_returned and (document or is_conllu_text(inputs) or (isinstance(inputs, list) and not inputs)):
        matching: dict[str, Any] = {"patterns": given.patterns, "only": given.only, "enhanced": given.enhanced}
        return Annotator(given.lang, replace=replace, decisions=decisions, **matching)(own)
    text = io.BytesIO()
    with open_sources(_readable(own)) as sources:
        finder = Finder(sources, given.catalogue(), given.runner(), given_decisions(decisions, given.only))
        rewriting = Rewriting(resume, keep_going, in_place)
        summary = annotating.annotate(finder, text if is_returned else output, check, replace, rewriting)
    return text.getvalue().decode() if is_returned else summary


def search(
    request: StrPath,
    inputs: Corpus,
    *,
    by: Names = (),
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    annotate: bool = False,
    **options: Unpack[Options],
) -> "DataFrame":
    """A row for each hit or, with the clustering keys `by`, for each group.

    `request` is a Grew request as text or a file, a construction's name, or a pattern file.
    """
    keys, choice = [by] if isinstance(by, str) else list(by), Choice(limit, sample, seed)
    if keys and sample is not None:
        raise UcxnError("`by` counts all hits, so it does not go with `sample`")
    with _Options(**options).search(request, inputs, annotate) as prepared:
        if keys:
            return _frame(counts_table(keys, prepared.count_by(keys), limit))
        with closing(Hits(prepared.pages(choice), prepared.names, choice)) as hits:
            return _frame(hits.table())


def count(request: StrPath, inputs: Corpus, *, annotate: bool = False, **options: Unpack[Options]) -> int:
    """The number of hits that `search` would give."""
    with _Options(**options).search(request, inputs, annotate) as prepared:
        return prepared.count()


def draw(
    request: StrPath,
    inputs: Corpus,
    *,
    limit: int | None = 5,
    sample: int | None = None,
    seed: int = 0,
    annotate: bool = False,
    **options: Unpack[Options],
) -> "Drawing":
    """The first hits of `search`, or a sample, as an object that Jupyter shows with marked words and trees."""
    from ucxn.render.drawing import Drawing

    choice = Choice(limit if sample is None else None, sample, seed)
    with (
        _Options(**options).search(request, inputs, annotate) as prepared,
        closing(Hits(prepared.pages(choice), prepared.names, choice)) as hits,
    ):
        return Drawing(list(hits))


def constructs(
    inputs: Corpus, *, annotate: bool = False, decisions: Sheets = (), **options: Unpack[Options]
) -> Iterator[Construct]:
    """Each construct as a small object, in corpus order. `export` gives them as a table."""
    with _Options(**options).census(inputs, annotate, decisions) as census:
        yield from instances(census)


def report(
    inputs: Corpus,
    output: Output | None = None,
    *,
    format: str | None = None,
    by: str = "treebank",
    level: str = "family",
    per: str | None = None,
    annotate: bool = False,
    decisions: Sheets = (),
    **options: Unpack[Options],
) -> "DataFrame":
    """Counts or rates, with the columns of the CSV report. What nothing looked for is missing. Also writes `output`."""
    to = _destination(output, format, choices.REPORT)
    with _Options(**options).census(inputs, annotate, decisions, to) as census:
        result = counted_for(to, census, by, level, per)
    if to:
        write_report(result, to)
    table = result.table()
    return _frame(table).astype(dict.fromkeys(table.columns[3:-1], "Float64" if per else "Int64"))


def export(
    inputs: Corpus,
    output: Output | None = None,
    *,
    format: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    annotate: bool = False,
    decisions: Sheets = (),
    **options: Unpack[Options],
) -> "DataFrame | Any":
    """A row for each construct, or for a random `sample`. With `output` they stream there, and it returns None."""
    to = _destination(output, format, choices.EXPORT)
    with _Options(**options).census(inputs, annotate, decisions, to) as census:
        if to is None:
            return _frame(exporting.table(census, sample, seed))
        write_export(census, sample, seed, to)
        return None


def fillers(
    slot: str,
    inputs: Corpus,
    *,
    by: str = "lemma",
    limit: int | None = None,
    annotate: bool = False,
    decisions: Sheets = (),
    **options: Unpack[Options],
) -> "DataFrame":
    """What fills the slot NAME.ROLE: by `lemma`, ranked by attraction, or by `relation`."""
    given = _Options(**options)
    given.only, role = filling.split_slot(slot, given.only)
    with given.census(inputs, annotate, decisions) as census:
        return _frame(filling.fillers(census, role).table(by, limit))


class Estimate(NamedTuple):
    precision: "DataFrame"
    agreement: "DataFrame"


def estimate(
    inputs: Corpus, decisions: Sheets, *, per: str = "sentences", annotate: bool = False, **options: Unpack[Options]
) -> Estimate:
    """Precision, corrected counts and rates from the decisions that belong to a random sample."""
    given = _Options(**options)
    judged = read_decisions(decisions, given.only)
    annotate, given.only = estimating.scope(judged, annotate or given.patterns, given.only)
    with given.census(inputs, annotate, ()) as census:
        result = estimating.estimate(census, judged, per)
    return Estimate(_frame(result.precision), _frame(result.agreement))


def collect(sheets: Sheets, decisions: StrPath, *, reviewer: str | None = None) -> collecting.Collected:
    """Copies the verdicts of reviewed sheets into a file of decisions."""
    return collecting.collect(sheets, decisions, reviewer)


def serve(
    inputs: Inputs,
    *,
    decisions: StrPath | None = None,
    reviewer: str | None = None,
    seed: int = 0,
    port: int = 0,
    jobs: int | None = None,
    **options: Unpack[Matching],
) -> None:
    """Prints the address of a local page for writing patterns and reviewing hits, and serves it until interrupted."""
    from ucxn.web import server, workbench

    given, file = _Options(**options), None if decisions is None else Path(decisions)
    matching = as_list(given.patterns), given.lang, split_names(given.only), given.enhanced
    bench = workbench.Workbench(as_list(inputs), *matching, file, jobs)
    server.serve(bench, reviewer, seed, port, lambda address: print(address, flush=True))


def fetch(
    names: Names, folder: StrPath | None = None, *, ud_version: str | None = None, base_url: str | None = None
) -> "DataFrame":
    """Downloads treebanks, languages or "all". A row for each treebank: its status, licence and path."""
    from ucxn.verbs import fetch as fetching  # requests is slow to load

    release = Release(ud_version, base_url)
    fetched = fetching.fetch(split_names(names), Path(folder or release.folder), release, lambda *_: None)
    return _frame(Table(fetching.Fetched._fields, fetched))


def parse(
    texts: Inputs,
    output: Output | None = None,
    *,
    lang: str,
    lines: bool = False,
    field: str | None = None,
    model: StrPath | None = None,
    only: Names = (),
    patterns: Inputs = (),
    resume: bool = False,
    keep_going: bool = False,
    **work: Unpack[Work],
) -> parsing.Summary | Any:
    """Parses files of raw text. With `output` it returns a summary, and otherwise the CoNLL-U text."""
    text, runner = io.BytesIO(), _Options(**work).runner()
    summary = parse_with_model(
        texts, output or text, runner, lang, lines, field, model, only, patterns, resume, keep_going
    )
    return summary if output else text.getvalue().decode()


def validate(inputs: Corpus, **work: Unpack[Work]) -> "DataFrame":
    """The faults of a layer: file, line, severity, kind and message."""
    with open_sources(_readable(inputs)) as sources:
        return _frame(Table(Finding._fields, validating.validate(sources, _Options(**work).runner())))


class Diff(NamedTuple):
    scores: "DataFrame"
    differences: "DataFrame"


def diff(a: Corpus, b: Corpus, *, level: str = "family", only: Names = (), **work: Unpack[Work]) -> Diff:
    """Compares the layer of `b` with that of `a`, the reference."""
    comparison = comparing.diff(_readable(a), _readable(b), level, only, _Options(**work).runner())
    return Diff(_frame(comparison.scores), _frame(comparison.difference_table()))


def explain(
    inputs: Corpus,
    sent: str | None = None,
    *,
    line: int | None = None,
    rules: Names = (),
    request: StrPath | None = None,
    **options: Unpack[Options],
) -> explaining.Explanation:
    """For the sentence with that sent_id or line, what each rule, or else the request, matches or what stops it."""
    given = _Options(**options)
    source, sentence = find_sentence(_readable(inputs), sent, line, given.runner())
    if request is not None:
        return explaining.explain_request(sentence, read_request(request), given.enhanced)
    chosen = given.catalogue().assign([source])[source]
    return explaining.explain_rules(sentence, chosen.rules, split_names(rules), given.enhanced)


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


def languages(patterns: Inputs = (), *, only: Names = ()) -> "DataFrame":
    """What `ucxn list --languages` gives: for each UD language, whether its rules are its own, universal, or none."""
    return _frame(listing.coverage(listing.entries(Catalogue(patterns, only=only)), None))


def new(name: str, folder: StrPath = ".") -> tuple[Path, Path]:
    """Starts a pattern file and its examples file, and returns their paths."""
    return authoring.new_pattern(name, Path(folder))


def example(
    pattern: StrPath,
    inputs: Corpus,
    sent: str | None = None,
    *,
    line: int | None = None,
    near_miss: bool = False,
    anchor: str | int | None = None,
    elements: Mapping[str, str | int] | Iterable[tuple[str, str | int]] = (),
    name: str | None = None,
    lang: str | None = None,
    enhanced: bool = False,
    **work: Unpack[Work],
) -> authoring.AddedExample:
    """Copies a sentence into a pattern file's examples: as the rules label it, as a near miss, or as you label it."""
    pairs = [(role, str(word)) for role, word in (elements.items() if isinstance(elements, Mapping) else elements)]
    if anchor is None and (pairs or name):
        raise UcxnError("--element and --name need --anchor")
    if not Path(pattern).is_file() or Path(pattern).suffix.lower() != ".grs":
        raise UcxnError("the pattern file comes first, and must be a .grs file. `ucxn new` starts one.", str(pattern))
    source, sentence = find_sentence(_readable(inputs), sent, line, _Options(**work).runner())
    rules = Catalogue(pattern, lang, (), enhanced).assign([source])[source]
    labelling = None if anchor is None else authoring.Labelling(str(anchor), pairs, name)
    return authoring.add_example(sentence, Path(pattern), rules, labelling, near_miss, enhanced)
