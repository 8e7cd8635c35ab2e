"""From the syntax tree to a Query: names are resolved, and what Grew refuses is refused."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from ucxn import limits
from ucxn.errors import did_you_mean, warn
from ucxn.grew import syntax
from ucxn.grew.constraints import (
    UNBOUNDED,
    Among,
    Compare,
    Constraint,
    Dominates,
    Either,
    End,
    Filter,
    HasShape,
    Matching,
    Misuse,
    Offset,
    Query,
    Spans,
    ValueTest,
)
from ucxn.grew.merging import contradiction
from ucxn.grew.operands import Constant, EdgeFeature, LexiconField, Measured, Operand, as_number_text
from ucxn.grew.places import Place
from ucxn.grew.regexes import Regex
from ucxn.grew.scope import NamedEdge, Scope, row_variable
from ucxn.grew.syntax import ABSENT, PRESENT, Ref, Test, number_text
from ucxn.grew.trees import SHAPES

_serial = count()


def compile_request(request: syntax.Request, scope: Scope, lexicons_read: Collection[str] = ()) -> tuple[Query, Scope]:
    """The query, and the names that its matches bind. Matches also bind a row of each lexicon in `lexicons_read`."""
    clauses = [clause for block in request if block.kind in ("pattern", "global") for clause in block.clauses]
    pattern = _BlockCompiler(clauses, scope)
    node_clauses = [c for c in clauses if not isinstance(c, syntax.RefTest) or c.owner in pattern.scope.nodes]
    if error := contradiction(node_clauses, is_pattern=True):
        raise error
    blocks = (block for block in request if block.kind in ("with", "without"))
    filters = filter(None, (compile_filter(block, pattern.scope, pattern.constraints) for block in blocks))
    query = pattern.query(inherited=(), kept_rows=set(map(row_variable, lexicons_read)))
    return query._replace(filters=(*query.filters, *filters)), pattern.scope


def compile_filter(block: syntax.Block, scope: Scope, outer: Sequence[Constraint] = ()) -> Filter | None:
    compiler = _BlockCompiler(block.clauses, scope)
    if error := contradiction(block.clauses, is_pattern=False):
        if block.kind == "with":
            raise error
        warn(block.place.error(f"this block excludes nothing. On line {error.line}, {error.cause}"))
        return None
    return Filter(compiler.query(outer, kept_rows=set()), block.kind == "with", block.place)


class _BlockCompiler:
    def __init__(self, clauses: Sequence[syntax.Clause], outer: Scope) -> None:
        self.edges: list[str] = []
        self.filters: list[Filter] = []
        self.nodes, self.scope = _declare(clauses, outer)
        self.constraints = [constraint for clause in clauses for constraint in self._clause(clause)]

    def query(self, inherited: Sequence[Constraint], kept_rows: set[str]) -> Query:
        """A filter chooses its own lexicon row, from those that the pattern's `inherited` constraints leave."""
        constraints, rows = list(self.constraints), {}
        for name, lexicon in self.scope.lexicons.items():
            row = row_variable(name)
            own = [constraint for constraint in constraints if row in constraint.variables]
            if not own and row not in kept_rows:
                continue
            constraints = [constraint for constraint in constraints if constraint not in own]
            on_row = own + [constraint for constraint in inherited if row in constraint.variables]
            candidates, joins = lexicon.rows, []
            for constraint in on_row:
                if isinstance(constraint, ValueTest) and isinstance(constraint.operand, LexiconField):
                    candidates = candidates[constraint.test(constraint.operand.field.take(candidates))]
                else:
                    joins.append(constraint)
            equalities = [join for join in joins if isinstance(join, Compare) and join.sign == "="]
            for join in equalities:
                assert isinstance(join.right, LexiconField)
                listed = frozenset(join.right.field.take(candidates).tolist())
                constraints.append(Among(join.left, listed, False, join.place))
            # A lone equality is just that list of values, and needs no row.
            if row in kept_rows or len(joins) != 1 or not equalities:
                rows[row] = candidates
                constraints += joins
        return Query(self.nodes, tuple(self.edges), rows, tuple(constraints), tuple(self.filters))

    def _clause(self, clause: syntax.Clause) -> list[Constraint]:
        match clause:
            case syntax.NodeClause(node, brackets, place):
                for test in (test for tests in brackets for test in tests if isinstance(test.value, Ref)):
                    self._check_lexicon_test(node, test, in_disjunction=len(brackets) > 1)
                alternatives = [[self._test(node, test) for test in tests] for tests in brackets]
                return alternatives[0] if len(brackets) == 1 else [Either(alternatives, (node,), place)]
            case syntax.EdgeClause():
                return self._edge(clause)
            case syntax.Relation():
                return [self._relation(clause)]
            case syntax.RefTest(owner, test, place):
                operand = self.scope.operand(Ref(owner, test.feature), place)
                if test.value == ABSENT and owner in self.scope.edges and test.feature in ("label", "length", "delta"):
                    return []  # always true in Grew
                if test.value == PRESENT and operand.is_numeric:
                    return [Misuse([operand], f"{test.feature} is a number. Compare it with one, as in >= 0.", place)]
                return [self._test(owner, test)]
            case syntax.Comparison():
                return [self._comparison(clause)]
            case syntax.Shape(word, place):
                shapes = {f"is_{no}{shape}": (shape, bool(no)) for shape in SHAPES for no in ("", "not_")}
                if word not in shapes:
                    advice = did_you_mean(word, shapes) or f" To ask for that comment, write {word} = *."
                    raise place.error(f"{word} is not a shape such as is_projective or is_not_tree.{advice}")
                return [HasShape(*shapes[word], place)]

    def _check_lexicon_test(self, node: str, test: Test, in_disjunction: bool) -> None:
        assert isinstance(test.value, Ref)
        written = ".".join(test.value)
        if not self.scope.is_lexicon(test.value.owner):
            is_node = test.value.owner in self.scope.nodes
            advice = did_you_mean(test.value.owner, self.scope.lexicons) or f' For that text, write "{written}".'
            advice = f" To compare nodes, write a clause: {node}.{test.feature} = {written}." if is_node else advice
            raise test.place.error(f"in a bracket {written} names a lexicon, but there is none of that name.{advice}")
        if in_disjunction:
            raise test.place.error("a lexicon cannot be used in [...]|[...]. Write one rule for each bracket.")

    def _test(self, owner: str, test: Test) -> Constraint:
        for value in test.value if isinstance(test.value, frozenset) and len(test.value) == 1 else ():
            if (lexicon := self.scope.lexicons.get(str(value).partition(".")[0])) and not self.scope.is_lexicon(owner):
                field = f"{str(value).partition('.')[0]}.{next(iter(lexicon.columns))}"
                warn(
                    test.place.error(
                        f"this is the text {value}. For the lexicon, write a column such as {field}, unquoted."
                    )
                )
        operand = self.scope.operand(Ref(owner, test.feature), test.place)
        if isinstance(test.value, Ref):
            right = self.scope.operand(test.value, test.place)
            return Compare(operand, "<>" if test.negated else "=", right, test.place)
        constraint = self._value_test(operand, test)
        if test.otherwise is None:
            return constraint
        otherwise = [Among(operand, ABSENT, False, test.place), self._test(owner, test.otherwise)]
        variables = tuple({variable: None for part in otherwise for variable in part.variables})
        return Either([[constraint], otherwise], variables, test.place)

    def _value_test(self, operand: Operand, test: Test) -> Constraint:
        assert not isinstance(test.value, Ref)
        if isinstance(operand, EdgeFeature) and not self.scope.enhanced and _only_enhanced_edges_pass(test):
            raise test.place.error("only an enhanced edge can match this. Add --enhanced to see those edges.")
        if isinstance(test.value, Regex):
            if operand.is_numeric:
                return Misuse([operand], f"{test.feature} is a number, so no regular expression applies", test.place)
            return Matching(operand, test.value, test.negated, test.place)
        if isinstance(operand, LexiconField) and not test.negated:
            known = list(map(str, operand.field.vocabulary.values))
            for value in test.value.difference(known, ABSENT):
                warn(
                    test.place.error(
                        f"no row of the lexicon has {test.feature}={value}.{did_you_mean(str(value), known)}"
                    )
                )
        values = frozenset(as_number_text(value) or value for value in test.value) if operand.is_numeric else test.value
        return Among(operand, values, test.negated, test.place)

    def _edge(self, clause: syntax.EdgeClause) -> list[Constraint]:
        enhanced, place = self.scope.enhanced, clause.place
        source, target = (self.scope.node(end, place) if end else None for end in (clause.source, clause.target))
        edge = self.scope.edges[clause.name].variable if clause.name else f"@edge {next(_serial)}"
        edge = target if target and not enhanced else edge
        tests = clause.tests if source and clause.tests else (*clause.tests, Test("label", PRESENT, True, place))
        constraints = [self._value_test(EdgeFeature(edge, test.feature), test._replace(place=place)) for test in tests]
        if source:
            constraints.append(End(edge, source, True, place))
        if target and enhanced:
            constraints.append(End(edge, target, False, place))
        if edge == target:
            return constraints
        if source and target:
            self.edges.append(edge)
            return constraints
        self.filters.append(Filter(Query((), (edge,), {}, tuple(constraints)), True, place))
        return []

    def _relation(self, clause: syntax.Relation) -> Constraint:
        left, sign, right, place = clause
        if sign in (">", ">>"):
            left, sign, right = right, sign.replace(">", "<"), left
        first, second = self.scope.edges.get(left), self.scope.edges.get(right)
        if second and (sign == "<<" or (first and sign in ("<>", "><"))):
            return Spans(first[1:] if first else (self.scope.node(left, place),), sign, second[1:], place)
        if first and sign == "<<":
            raise place.error(f"an edge cannot lie inside a node. For a node inside an edge, write {right} << {left}.")
        if sign in ("<>", "><"):
            raise place.error(f"{sign} compares two named edges. Nodes with different names differ already.")
        left, right = self.scope.node(left, place), self.scope.node(right, place)
        if sign == "->>":
            return Dominates(left, right, place)
        return Offset(left, right, 1, 1 if sign == "<" else UNBOUNDED, place)

    def _comparison(self, clause: syntax.Comparison) -> Constraint:
        sign, place = clause.operator, clause.place
        is_equality = sign in ("=", "<>")
        left, right = (self._side(side, is_equality, place) for side in (clause.left, clause.right))
        if (
            isinstance(left, Measured)
            and isinstance(clause.right, float)
            and (offset := _as_offset(left, sign, clause.right, place))
        ):
            return offset
        if not is_equality and not (left.is_numeric and right.is_numeric):
            text = right.name if left.is_numeric else left.name
            cause = f"{text} is text in Grew, and {sign} needs numbers. List the values instead, as in [{text}=1|2]."
            return Misuse([left, right], cause, place)
        if isinstance(left, LexiconField):
            if isinstance(right, LexiconField):
                raise place.error("a lexicon's field can be compared with a value or a feature, not with another field")
            left, right = right, left
        for constant, other in ((left, right), (right, left)):
            if is_equality and isinstance(constant, Constant) and constant.value is not None:
                return Among(other, frozenset([constant.value]), sign == "<>", place)
        return Compare(left, sign, right, place)

    def _side(self, side: Ref | syntax.Measure | float, is_equality: bool, place: Place) -> Operand:
        if isinstance(side, float):
            return Constant(number_text(side), is_numeric=True)
        if isinstance(side, Ref) and side.name == "__id__" and not is_equality:
            return Measured("__id__", (self.scope.node(side.owner, place),))
        return self.scope.operand(side, place)


def _declare(clauses: Sequence[syntax.Clause], outer: Scope) -> tuple[tuple[str, ...], Scope]:
    """The block's own nodes, and its scope."""
    nodes = tuple(dict.fromkeys(name for name, _ in _node_names(clauses) if name not in outer.nodes))
    edges: dict[str, NamedEdge] = {}
    for clause in clauses:
        if isinstance(clause, syntax.EdgeClause) and clause.name and clause.source and clause.target:
            if clause.name in (*edges, *outer.edges, *nodes, *outer.nodes, "meta"):
                raise clause.place.error(f"the name {clause.name} is in use already. Give this edge another.")
            edges[clause.name] = NamedEdge(
                clause.name if outer.enhanced else clause.target, clause.source, clause.target
            )
    for name, place in _node_names(clauses):
        if name in nodes[max(limits.NODES - len(outer.nodes), 0) :][:1]:
            raise place.error(
                f"a pattern may have {limits.NODES} nodes, with those of one filter, and {name} is one more"
            )
        if name == "meta" or name in outer.edges:
            taken = "the sentence's comments" if name == "meta" else "an edge"
            raise place.error(f"{name} stands for {taken}. Give this node another name.")
    return nodes, outer.declaring(nodes, edges)


def _node_names(clauses: Sequence[syntax.Clause]) -> Iterator[tuple[str, Place]]:
    for clause in clauses:
        if isinstance(clause, syntax.NodeClause):
            yield clause.node, clause.place
        elif isinstance(clause, syntax.EdgeClause) and clause.source and clause.target:
            yield from ((clause.source, clause.place), (clause.target, clause.place))


def _only_enhanced_edges_pass(test: Test) -> bool:
    if test.feature == "enhanced":
        return test.value != ABSENT
    if test.feature != "label" or test.negated:
        return False
    if isinstance(test.value, Regex):
        return test.value.only_matches_enhanced_labels()
    return all(label and label.startswith("E:") for label in test.value)


def _as_offset(measure: Measured, sign: str, number: float, place: Place) -> Offset | None:
    """A limit on distance as a range of positions, in which the matcher can look for a node."""
    if measure.name not in ("delta", "length") or not number.is_integer() or abs(number) >= UNBOUNDED:
        return None
    n = int(number)
    spans = {
        "=": (n, n),
        "<": (-UNBOUNDED, n - 1),
        "<=": (-UNBOUNDED, n),
        ">": (n + 1, UNBOUNDED),
        ">=": (n, UNBOUNDED),
    }
    if sign not in (spans if measure.name == "delta" else ("<", "<=")):
        return None
    (first, second), (least, most) = measure.variables, spans[sign]
    return Offset(first, second, least if measure.name == "delta" else -most, most, place)
