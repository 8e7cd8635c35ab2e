"""The results of the commands for pattern authors: explain, test, diff and list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import wrap

from click import style

from ucxn.catalogue.choice import UNIVERSAL
from ucxn.corpus.sentences import Sentence
from ucxn.errors import counted
from ucxn.layer.compare import Difference
from ucxn.layer.constructs import describe
from ucxn.render.tables import text_lines
from ucxn.render.text import printable
from ucxn.render.trees import tree_lines
from ucxn.verbs.diff import UNITS, Comparison
from ucxn.verbs.explain import Explanation, Verdict
from ucxn.verbs.listing import OWN, Entry
from ucxn.verbs.tables import Table
from ucxn.verbs.testing import FileResult

MOST_LANGUAGES = 30


def _heading(sentence: Sentence) -> str:
    return printable(f"{sentence.file}:{sentence.line}  {sentence.sent_id or ''}".rstrip())


def explanation_lines(explanation: Explanation, enhanced: bool, most_misses: int | None) -> Iterator[str]:
    sentence = explanation.sentence
    yield from (_heading(sentence), printable(sentence.text), "", *tree_lines(sentence, enhanced))
    yield from verdict_lines(explanation, most_misses)
    if hidden := len(explanation.verdicts) - len(_shown(explanation, most_misses)):
        yield f"\n{counted(hidden, 'more rule')} came less near. Choose rules with --only or --rule, or give --all."


def _shown(explanation: Explanation, most_misses: int | None) -> list[Verdict]:
    matches = sum(bool(verdict.matches) for verdict in explanation.verdicts)
    return explanation.verdicts[: None if most_misses is None else matches + most_misses]


def verdict_lines(explanation: Explanation, most_misses: int | None) -> Iterator[str]:
    forms = explanation.sentence.forms() | {"0": "ROOT"}

    def binding(nodes: dict[str, str]) -> str:
        return printable(", ".join(f"{name} = {word}:{forms[word]}" for name, word in nodes.items())) or "the sentence"

    for verdict in _shown(explanation, most_misses):
        outcome = style("match", fg="green", bold=True) if verdict.matches else style("no match", fg="red", bold=True)
        yield f"\n{outcome}  {verdict.rule}  {style(verdict.where, dim=True)}"
        yield from (f"  {binding(match)}" for match in verdict.matches)
        yield from (f"  gives {printable(describe(construct, forms))}" for construct in verdict.constructs)
        if verdict.nearest:
            yield f"  nearest: {binding(verdict.nearest)}"
        for where, clause, reason in verdict.obstacles:
            yield f"  line {where.rpartition(':')[2]}: {style(printable(clause), bold=True)}"
            yield f"    {printable(reason)}"
    if not explanation.verdicts:
        yield "\nNo patterns apply to this language."


def _difference_lines(sentence: Sentence, difference: Difference, sides: tuple[str, str]) -> Iterator[str]:
    for side, construct in zip(sides, difference[1:], strict=True):
        if construct:
            yield f"    {side} {printable(describe(construct, sentence.forms()))}"


def test_lines(result: FileResult) -> Iterator[str]:
    outcome = style("ok  ", fg="green") if result.passed else style("FAIL", fg="red", bold=True)
    sizes = (
        counted(result.rules, "rule"),
        counted(result.examples, "example"),
        counted(result.near_misses, "near miss", "near misses"),
    )
    yield f"{outcome} {result.file}: {', '.join(sizes)}"
    yield from ("  " + printable(slip).replace("\n", "\n  ") for slip in result.slips)
    for sentence, difference, rules in result.failures:
        by = f" by {', '.join(rules)}" if rules else ""
        yield f"  {style(difference.kind, bold=True)}{by}  {_heading(sentence)}"
        yield f"    {printable(sentence.text)}"
        yield from _difference_lines(sentence, difference, ("expected", "found   "))


def comparison_lines(comparison: Comparison, width: int, limit: int | None) -> Iterator[str]:
    for number, unit in enumerate(UNITS):
        rows = [[row[0], *row[1 + 5 * number :][:5]] for row in comparison.scores.rows]
        yield from text_lines(Table([unit, "in A", "in B", "precision", "recall", "F1"], rows), width)
        yield ""
    for sentence, differences in comparison.differing[:limit]:
        yield from (style(_heading(sentence), dim=True), f"  {printable(sentence.text)}")
        for difference in differences:
            yield from _difference_lines(sentence, difference, (style("- A", fg="red"), style("+ B", fg="green")))
    yield f"{len(comparison.differing):,} of {counted(comparison.sentences, 'sentence')} differ"


def catalogue_lines(entries: Iterable[Entry]) -> Iterator[str]:
    """Of several languages, English gives the description and example, or else one with the commonest description."""
    for name, group in groupby(entries, key=lambda entry: entry.construction):
        own = list(group)
        roles = dict.fromkeys(role for entry in own for role in entry.roles)
        languages = dict.fromkeys(entry.language or "any language" for entry in own)
        uses = Counter(entry.description for entry in own)
        shown = max(own, key=lambda entry: (entry.language == "en", uses[entry.description]))
        yield f"{style(name, bold=True)}  [{', '.join(languages)}]  {', '.join(roles) or 'no roles'}"
        yield from [f"    {printable(shown.description)}"] * bool(shown.description)
        yield from [f"    “{printable(shown.example)}”"] * bool(shown.example)


def coverage_lines(coverage: Table, width: int) -> Iterator[str]:
    """Languages that have the same rules are named together."""
    groups = defaultdict(list)
    for name, code, _, *kinds in coverage.rows:
        groups[tuple(kinds)].append(f"{name} ({code})".replace(" ", "\u00a0"))
    for own, languages in sorted(groups.items(), key=lambda group: -group[0].count(OWN)):
        many = len(languages) > MOST_LANGUAGES and OWN not in own
        heading = counted(len(languages), "other language") if many else ", ".join(languages)
        yield from (style(line.replace("\u00a0", " "), bold=True) for line in wrap(heading, width))
        for kind in (OWN, UNIVERSAL):
            if families := [family for family, has in zip(coverage.columns[3:], own, strict=True) if has == kind]:
                yield from wrap(
                    f"{kind} rules: {', '.join(families)}", width, initial_indent="  ", subsequent_indent="    "
                )
        yield from ["  no rules"] * (not any(own))
