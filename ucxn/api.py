"""The public functions. They mirror the commands, raise UcxnError, and warn with UcxnWarning.

`inputs` is a path or several: CoNLL-U files, folders or release archives.
`patterns`, `lang`, `only`, `enhanced` and `jobs` are the command line's -p, --lang, --only, --enhanced and -j.
"""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from ucxn.catalogue.choice import Catalogue, split_names
from ucxn.corpus.sources import Inputs, StrPath, open_sources
from ucxn.errors import UcxnError
from ucxn.layer.validation import Finding
from ucxn.run import Runner
from ucxn.verbs import annotate as annotating
from ucxn.verbs import authoring, listing, testing
from ucxn.verbs import diff as comparing
from ucxn.verbs import explain as explaining
from ucxn.verbs import report as reporting
from ucxn.verbs import validate as validating
from ucxn.verbs.finding import Finder
from ucxn.verbs.hits import Choice, Hits, counts_table
from ucxn.verbs.locate import find_sentence
from ucxn.verbs.requests import prepare_search, read_request
from ucxn.verbs.tables import Table

if TYPE_CHECKING:
    from pandas import DataFrame

Names = str | Iterable[str]


def _frame(table: Table) -> "DataFrame":
    import pandas as pd  # slow to load, and `annotate` and `count` do without it

    return pd.DataFrame(list(table.rows), columns=list(table.columns))


def annotate(
    inputs: Inputs,
    output: StrPath | IO[bytes] | None = None,
    *,
    in_place: bool = False,
    check: bool = False,
    replace: bool = False,
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> annotating.Summary:
    """Adds the layer, and says what it did. Give one of `output`, `in_place` and `check`."""
    with open_sources(inputs) as sources:
        finder = Finder(sources, Catalogue(patterns, lang, only, enhanced), Runner(jobs))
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


def report(
    inputs: Inputs,
    *,
    annotate: bool = False,
    by: str = "treebank",
    level: str = "family",
    patterns: Inputs = (),
    lang: str | None = None,
    only: Names = (),
    enhanced: bool = False,
    jobs: int | None = None,
) -> "DataFrame":
    """Counts of constructs, with the columns of the CSV report. A count that nothing looked for is missing."""
    with open_sources(inputs) as sources:
        table = reporting.report(
            sources, Catalogue(patterns, lang, only, enhanced), annotate, by, level, Runner(jobs)
        ).table
    return _frame(table).astype(dict.fromkeys(table.columns[3:-1], "Int64"))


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
