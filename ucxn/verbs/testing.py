"""Linting pattern files and running their examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.examples import examples_path, read_examples
from ucxn.catalogue.lint import rule_slips
from ucxn.catalogue.lint.doubts import Doubts
from ucxn.catalogue.rulesets import RuleSet
from ucxn.corpus.sentences import Sentence
from ucxn.errors import UcxnError, collecting_warnings
from ucxn.grew.graph import Graph
from ucxn.layer.compare import Difference, differences
from ucxn.layer.constructs import Layer, by_sentence
from ucxn.layer.labels import is_selected
from ucxn.layer.validation import ERROR, findings


class FailedExample(NamedTuple):
    sentence: Sentence
    difference: Difference
    rules: list[str]  # those that gave the hit, if there is one


class FileResult(NamedTuple):
    file: str
    rules: int
    examples: int
    near_misses: int
    failures: list[FailedExample]
    slips: list[str]

    @property
    def passed(self) -> bool:
        return not self.failures and not self.slips


def run_examples(catalogue: Catalogue) -> Iterator[FileResult]:
    files = catalogue.files()
    if not files:
        raise UcxnError("no pattern file fits --lang and --only")
    for file, language in files:
        yield _test_file(catalogue, file, language)


def _test_file(catalogue: Catalogue, file: Path, language: str | None) -> FileResult:
    with collecting_warnings() as caught:
        rules = RuleSet(catalogue.load(file, language), catalogue.only)
    slips = list(map(str, caught))
    graph = Graph(read_examples(file), catalogue.enhanced)
    batch = graph.batch
    doubts = Doubts(rule_slips(rules.rules))
    doubts.cleared_by(graph)
    slips += [str(slip.error()) for slip in (*doubts.certain(), *doubts.remaining())]
    slips += [f"{fault.file}:{fault.line}: {fault.message}" for fault in findings(batch) if fault.severity == ERROR]
    if not rules.rules and not catalogue.only and not slips:
        slips.append(f"{file}: there is no rule in it that can match")

    # Every label counts, so that one with a misspelt family is a miss and not silently ignored.
    labelled = [
        construct for construct in Layer(batch).numbered.values() if is_selected(construct.name, catalogue.only)
    ]
    givers = rules.givers(graph)
    exercised = {name for construct in labelled for name in givers.get(construct, ())}
    for rule in rules.rules:
        if rule.name not in exercised:
            advice = f"Add one to {examples_path(file).name} with `ucxn example`."
            slips.append(f"{rule.place}: rule {rule.name} has no example that it gets right. {advice}")

    expected, found = by_sentence(batch, labelled), by_sentence(batch, givers)
    rules_of: dict[object, list[str]] = {
        (batch.sentences.item(c.anchor), c.with_ids(batch)): names for c, names in givers.items()
    }
    examples = len(expected)
    failures = [
        FailedExample(batch.sentence(number), difference, rules_of.get((number, difference.found), []))
        for number in sorted(expected.keys() | found.keys())
        for difference in differences(expected[number], found[number])
    ]
    return FileResult(str(file), len(rules.rules), examples, batch.sentence_count - examples, failures, slips)
