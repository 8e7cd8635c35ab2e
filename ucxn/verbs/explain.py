"""For one sentence, what each rule matches, or what stops it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ucxn import limits
from ucxn.catalogue.rules import Rule
from ucxn.corpus.sentences import Sentence
from ucxn.errors import UcxnError, did_you_mean
from ucxn.grew.compiler import compile_request
from ucxn.grew.constraints import Constraint, End, Filter, Query
from ucxn.grew.graph import Graph
from ucxn.grew.matcher import Matcher
from ucxn.grew.nearest import Failure, nearest_miss
from ucxn.grew.operands import SENTENCE, Constant, EdgeFeature, LexiconField, Measured, Meta, Table
from ucxn.grew.parser import parse_request
from ucxn.grew.places import Document, Place
from ucxn.grew.scope import Scope
from ucxn.grew.steps import take
from ucxn.layer.constructs import Construct
from ucxn.layer.found import Found

MATCHES_SHOWN = 20


class Obstacle(NamedTuple):
    where: str  # file:line
    clause: str  # as written
    reason: str  # what the words really are


class Verdict(NamedTuple):
    rule: str
    where: str
    matches: list[dict[str, str]]  # node names to IDs
    constructs: list[Construct]  # with word IDs
    nearest: dict[str, str]  # without a match, the binding that comes nearest
    obstacles: list[Obstacle]
    distance: float = 0.0


class Explanation(NamedTuple):
    sentence: Sentence
    verdicts: list[Verdict]  # matches first, then misses from the nearest


def explain_rules(sentence: Sentence, rules: Sequence[Rule], names: Sequence[str], enhanced: bool) -> Explanation:
    """`names` chooses among the rules, with or without their packages."""
    known = {name for rule in rules for name in (rule.name, rule.name.rpartition(".")[2])}
    for name in set(names) - known:
        raise UcxnError(f"there is no rule {name}.{did_you_mean(name, known)}")
    graph, verdicts = _graph(sentence, enhanced), []
    for rule in rules:
        if not names or {rule.name, rule.name.rpartition(".")[2]}.intersection(names):
            matches = rule.find(graph)
            constructs = Found.of(graph.batch, [matches]).constructs() if matches else []
            verdict = _verdict(rule.name, rule.place, rule.query, graph if rule.scope.enhanced else graph.tree)
            verdicts.append(verdict._replace(constructs=[construct.with_ids(graph.batch) for construct in constructs]))
    return Explanation(sentence, sorted(verdicts, key=lambda verdict: (not verdict.matches, verdict.distance)))


def explain_request(sentence: Sentence, document: Document, enhanced: bool) -> Explanation:
    query, _ = compile_request(parse_request(document), Scope(enhanced))
    return Explanation(sentence, [_verdict("request", Place(document, 0, 0), query, _graph(sentence, enhanced))])


def _graph(sentence: Sentence, enhanced: bool) -> Graph:
    graph = Graph(sentence.as_chunk(), enhanced)
    if graph.batch.word_count > limits.EXPLAINED_WORDS:
        cause = f"only a sentence of up to {limits.EXPLAINED_WORDS:,} words can be explained"
        raise UcxnError(cause, sentence.file, sentence.line)
    return graph


def _verdict(name: str, place: Place, query: Query, graph: Graph) -> Verdict:
    def ids(binding: Table) -> dict[str, str]:
        return {node: graph.batch.id_texts(binding[node])[0] for node in query.nodes}

    if table := next(Matcher(query, query.nodes, place).slices(graph), None):
        matches = [ids(take(table, np.array([row]))) for row in range(min(len(table[SENTENCE]), MATCHES_SHOWN))]
        return Verdict(name, str(place), [m for n, m in enumerate(matches) if m not in matches[:n]], [], {}, [])
    miss = nearest_miss(query, graph, place)
    if miss is None:
        too_short = Obstacle(
            str(place), ", ".join(query.nodes), "the sentence has too few words to give each node its own"
        )
        return Verdict(name, str(place), [], [], {}, [too_short], np.inf)
    obstacles = [obstacle for failure in miss.failures for obstacle in _Wording(graph, query, failure).obstacles()]
    return Verdict(name, str(place), [], [], ids(miss.binding), obstacles, miss.distance)


class _Wording:
    def __init__(self, graph: Graph, query: Query, failure: Failure) -> None:
        self.graph, self.failure, self.binding = graph, failure, failure.binding
        self.nodes = query.nodes + (failure.cause.query.nodes if isinstance(failure.cause, Filter) else ())

    def obstacles(self) -> Iterator[Obstacle]:
        cause = self.failure.cause
        if isinstance(cause, Constraint):
            reason = self._facts(cause)
        elif not cause.wanted and cause.query.nodes:
            reason = f"fired on {', '.join(map(self._named, cause.query.nodes))}"
        elif not cause.wanted:
            facts = dict.fromkeys(map(self._facts, cause.query.all_constraints()))
            reason = f"fired, as {', '.join(facts) or 'an empty block always does'}"
        elif cause.place.text.startswith("with") and self.failure.clauses:
            reason = "; ".join(f"fails at {c.place.text}, as {self._facts(c)}" for c in self.failure.clauses)
        else:
            ends = [c for c in cause.query.constraints if isinstance(c, End)]
            reason = self._edges_of(ends[0]) if ends and not cause.query.nodes else "is not met by any word"
        yield Obstacle(str(cause.place), cause.place.text, reason)

    def _word(self, node: int) -> str:
        nodes = np.array([node])
        (word_id,), (form,) = self.graph.batch.id_texts(nodes), self.graph.feature("form", nodes).tolist()
        return f"{word_id}:{form}" if node else "node 0"

    def _named(self, variable: str) -> str:
        return f"{variable} = {self._word(self.binding[variable][0])}"

    def _edge(self, edge: int) -> str:
        source, target = self.graph.edges.sources[edge], self.graph.edges.targets[edge]
        if source < 0:
            return f"{self._word(target)} has no head"
        (label,) = self.graph.edge_feature("label", np.array([edge])).tolist()
        return f"{self._word(target)} is {label} of {self._word(source)}"

    def _edges_of(self, end: End) -> str:
        graph, node = self.graph, self.binding[end.node]
        _, edges = (graph.edges_from if end.is_source else graph.edges_into).take(node).expand()
        if not end.is_source:
            return ", ".join(map(self._edge, edges))
        labels = graph.edge_feature("label", edges).tolist()
        dependents = [f"{label} {self._word(graph.edges.targets[e])}" for label, e in zip(labels, edges, strict=True)]
        return f"{self._word(node[0])} has {', '.join(dependents) or 'no dependents'}"

    def _facts(self, constraint: Constraint) -> str:
        """The values that the clause looked at."""
        facts = [self._edge(self.binding[constraint.edge][0])] if isinstance(constraint, End) else []
        for operand in constraint.operands:
            if isinstance(operand, EdgeFeature):
                facts.append(self._edge(self.binding[operand.variables[0]][0]))
            elif not isinstance(operand, Constant | LexiconField):
                (value,) = operand.column(self.graph, self.binding).tolist()
                words = " and ".join(self._word(self.binding[v][0]) for v in operand.variables if v != SENTENCE)
                owner = "the sentence" if isinstance(operand, Meta) else words
                verb = "have" if isinstance(operand, Measured) and len(operand.variables) > 1 else "has"
                facts.append(
                    f"{owner} {verb} " + (f"no {operand.name}" if value is None else f"{operand.name}={value}")
                )
            elif isinstance(operand, LexiconField) and not constraint.holds(self.graph, self.binding)[0]:
                facts.append("no one row of the lexicon fits every test")
        facts = facts or [self._named(variable) for variable in constraint.variables if variable in self.nodes]
        return ", ".join(dict.fromkeys(facts)) or "the shape of the tree decides"
