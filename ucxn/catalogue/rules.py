"""A Grew rule in the UCxn convention: its commands name a construction and its elements."""

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from ucxn import limits
from ucxn.corpus.arrays import distinct_rows, distinct_with_inverse
from ucxn.corpus.columns import Column
from ucxn.errors import closest, warn
from ucxn.grew.compiler import compile_request
from ucxn.grew.constraints import Among
from ucxn.grew.graph import Graph
from ucxn.grew.lexicons import Lexicon, read_lexicon
from ucxn.grew.matcher import Matcher, concatenate
from ucxn.grew.operands import SENTENCE, Constant, LexiconField, Meta, Table
from ucxn.grew.scope import Scope
from ucxn.grew.steps import WORTH_MERGING, take
from ucxn.grew.syntax import Assignment, Ref, RuleSyntax
from ucxn.layer.found import Matches
from ucxn.layer.labels import CXN, ELEMENT, KEYS

ANCHOR = "_anchor_"
FROM_THE_CORPUS = "*"  # stands, in the list of a rule's names, for a part that a word supplies
UNWRITABLE = {CXN: re.compile(r"^$|[|,#\t\r\n]"), ELEMENT: re.compile(r"^$|[|,#.\t\r\n]")}


class Template:
    """The right side of an assignment."""

    def __init__(self, assignment: Assignment, scope: Scope, key: str) -> None:
        self.place, self.key = assignment.place, key
        self.parts = [scope.operand(x, self.place) if isinstance(x, Ref) else Constant(x) for x in assignment.items]
        self.variables = {variable for part in self.parts for variable in part.variables}
        self._fixed = None if self.variables else self.possible({})[0]

    def possible(self, rows: Table) -> list[str]:
        """Every text that it can give, with the given rows of its lexicons."""
        used = [variable for variable in rows if variable in self.variables]
        texts = []
        for chosen in product(*(rows[variable].tolist() for variable in used)):
            row = dict(zip(used, chosen, strict=True))
            pieces = (
                part.field.vocabulary.values[part.field.codes[row[part.variables[0]]]]
                if isinstance(part, LexiconField)
                else part.value
                if isinstance(part, Constant)
                else FROM_THE_CORPUS
                for part in self.parts
            )
            texts.append(self._joined(*pieces))
        return list(dict.fromkeys(texts))

    def column(self, graph: Graph, table: Table) -> Column:
        if not self.variables:
            return Column.constant(self._fixed, len(table[SENTENCE]))
        columns = [part.column(graph, table) for part in self.parts]
        rows, back = distinct_with_inverse([column.codes for column in columns])
        return Column.of(map(self._joined, *(column.take(rows).tolist() for column in columns))).take(back)

    def _joined(self, *pieces: str | None) -> str:
        if None in pieces:
            raise self.place.error("a feature in this name is undefined on a match. Require it in the pattern.")
        text = "".join(map(str, pieces))
        if UNWRITABLE[self.key].search(text):
            what, banned = ("name", "| , or #") if self.key == CXN else ("role", "| , # or .")
            raise self.place.error(
                f"the {what} {text!r} cannot be written to MISC: it must not be empty or hold {banned}"
            )
        return text


class Rule:
    def __init__(
        self, syntax: RuleSyntax, loaded_from: Path, language: str | None, enhanced: bool, files: dict[Path, Lexicon]
    ) -> None:
        self.language = language
        self.loaded_from = loaded_from  # `file`, or the one that includes it
        self.name, self.place, self.file = syntax.name, syntax.place, Path(syntax.place.document.name)
        self.lexicons = {source.name: read_lexicon(source, files) for source in syntax.lexicons}
        read = {item.owner for command in syntax.assignments for item in command.items if isinstance(item, Ref)}
        scope = Scope(enhanced, self.lexicons, {"lang": language} if language else {}, hidden=frozenset(KEYS))
        self.query, self.scope = compile_request(syntax.request, scope, read)
        for constraint in self.query.all_constraints():
            if any(isinstance(operand, Meta) and operand.name == "lang" for operand in constraint.operands):
                raise constraint.place.error("meta.lang needs the language of the input. Give it with --lang.")

        naming = [command for command in syntax.assignments if command.target == (ANCHOR, CXN)]
        self.scope.node(ANCHOR, naming[-1].place)
        if len({command.items for command in naming}) > 1:
            warn(f"{naming[-1].place}: rule {self.name} sets {ANCHOR}.{CXN} twice. As in Grew, the last counts.")
        self.label = Template(naming[-1], self.scope, CXN)
        self.elements = [self._element(command) for command in syntax.assignments if command not in naming]
        for edit in syntax.edits:
            warn(f"{edit}: {edit.text.split()[0]} is ignored: rules only add to the layer")
        self.names = self.label.possible(self.query.rows)
        self.roles = list(dict.fromkeys(role for _, roles in self.elements for role in roles.possible(self.query.rows)))
        self._matcher = self._build_matcher()

    @property
    def can_match(self) -> bool:
        """False where a lexicon has no row for the language."""
        empty_lists = (c for c in self.query.constraints if isinstance(c, Among) and not c.values and not c.negated)
        return all(len(rows) for rows in self.query.rows.values()) and not any(empty_lists)

    def find(self, graph: Graph) -> Matches | None:
        if graph.enhanced and not self.scope.enhanced:
            found, nodes = self.find(graph.tree), graph.nodes_of_tree
            return found and Matches(
                nodes[found.anchors], found.names, [(nodes[n], roles) for n, roles in found.elements]
            )
        matcher = self._matcher
        rows = [variable for variable in self.query.rows if variable in matcher.reported]
        others = sorted(matcher.reported.difference(rows))

        def first_rows(table: Table) -> Table:
            return take(table, distinct_rows([table[name] for name in others], [table[name] for name in rows]))

        slices = [
            first_rows(table) if len(table[SENTENCE]) > WORTH_MERGING else table
            for table in matcher.kept_slices(graph, limits.MATCHES_PER_WORD)
        ]
        if not slices:
            return None
        table = concatenate(slices, matcher.reported)
        table = first_rows(table) if rows else table
        elements = [(table[node], roles.column(graph, table)) for node, roles in self.elements]
        return Matches(table[ANCHOR], self.label.column(graph, table), elements)

    def _build_matcher(self) -> Matcher:
        reported = {ANCHOR, *self.label.variables}
        for node, roles in self.elements:
            reported |= {node, *roles.variables}
        # The first row is chosen for each match, so the words that choose it must tell matches apart.
        rows = reported.intersection(self.query.rows)
        reported.update(*(c.variables for c in self.query.constraints if rows.intersection(c.variables)))
        return Matcher(self.query, reported, self.place)

    def _element(self, command: Assignment) -> tuple[str, Template]:
        node, attribute = command.target
        if attribute != ELEMENT:
            warn(f"{command.place}: {node}.{attribute} is taken as {node}.{ELEMENT}, which marks an element")
        return self.scope.node(node, command.place), Template(command, self.scope, ELEMENT)


def labelling_rules(rules: Sequence[RuleSyntax]) -> list[RuleSyntax]:
    """Those that name a construction. The others are skipped, with a warning."""
    kept = []
    for rule in rules:
        targets = [command.target for command in rule.assignments]
        if (ANCHOR, CXN) in targets:
            kept.append(rule)
            continue
        near = next((target for target in targets if closest(target.name, KEYS) == CXN), None)
        advice = f" It sets {'.'.join(near)}; the anchor must be named {ANCHOR}, and the key {CXN}." if near else ""
        warn(f"{rule.place}: rule {rule.name} sets no {ANCHOR}.{CXN}, so it is skipped.{advice}")
    return kept
