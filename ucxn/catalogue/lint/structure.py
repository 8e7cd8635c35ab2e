"""Slips in how a pattern's nodes hang together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from ucxn.catalogue.lint.doubts import Slip
from ucxn.catalogue.rules import ANCHOR, Rule
from ucxn.errors import closest
from ucxn.grew.constraints import Among, Compare, Constraint, End, Offset, Query
from ucxn.grew.injectivity import transitive
from ucxn.grew.operands import EdgeFeature, LexiconField


def structure_slips(query: Query, outer_nodes: Sequence[str] = (), facts: Sequence[Constraint] = ()) -> Iterator[Slip]:
    nodes, everything = (*outer_nodes, *query.nodes), (*facts, *query.constraints)
    yield from _misspelt_nodes(query, nodes, everything)
    heads: dict[str, End] = {}
    for end in _tree_edges(everything, nodes):
        other = heads.setdefault(end.edge, end)
        if other.node != end.node and "$" not in other.node + end.node and end in query.constraints:
            advice = "In a tree a word has one head, and different names are different words."
            yield Slip(end.place, f"{end.edge} cannot depend on both {other.node} and {end.node}. {advice}")
    labels = [
        c for c in query.constraints if isinstance(c, Among) and isinstance(c.operand, EdgeFeature) and not c.negated
    ]
    for first, second in combinations(labels, 2):
        is_same_edge = (first.variables, first.operand.name) == (second.variables, second.operand.name)
        if is_same_edge and first.values.isdisjoint(second.values):
            yield Slip(second.place, "a word has one relation, and another clause gives this word a different one.")
    orders = [c for c in query.constraints if isinstance(c, Offset) and c.least > 0]
    for links, what in ((orders, "precede"), (_tree_edges(query.constraints, nodes), "depend on")):
        closed = transitive({(link.variables[0], link.variables[1]) for link in links})
        if looping := [link for link in links if link.variables[::-1] in closed]:
            yield Slip(looping[-1].place, f"with the other clauses, {looping[-1].variables[0]} would {what} itself.")
    for block in query.filters:
        yield from structure_slips(block.query, nodes, everything)


def _tree_edges(constraints: Iterable[Constraint], nodes: Sequence[str]) -> list[End]:
    return [c for c in constraints if isinstance(c, End) and c.is_source and c.edge in nodes]


def _misspelt_nodes(query: Query, nodes: Sequence[str], constraints: Sequence[Constraint]) -> Iterator[Slip]:
    """A misspelt name declares a new node, which nothing ties to the one that was meant."""
    tied = transitive(
        {(a, b) for constraint in constraints for a in constraint.variables for b in constraint.variables}
    )
    for first, second in combinations(nodes, 2):
        stems = [name.rstrip("0123456789$") for name in (first, second)]
        if second not in query.nodes or (first, second) in tied or stems[0] == stems[1]:
            continue
        is_alike = stems[0].lower() == stems[1].lower() or (
            min(map(len, stems)) > 2 and closest(stems[0], stems[1:], 0.66)
        )
        place = next((constraint.place for constraint in query.constraints if second in constraint.variables), None)
        if is_alike and place:
            yield Slip(place, f"{second} and {first} are two nodes, and no clause ties them. Is one misspelt?")


def anchor_slips(rules: Sequence[Rule]) -> Iterator[Slip]:
    """An element above the anchor. Beside an upright rule for the same name, that is a fallback for odd trees."""
    slips = {rule: list(_elements_above_anchor(rule)) for rule in rules}
    upright = {name for rule in rules if not slips[rule] for name in rule.names}
    return (slip for rule in rules if upright.isdisjoint(rule.names) for slip in slips[rule])


def _elements_above_anchor(rule: Rule) -> Iterator[Slip]:
    above = transitive({(end.edge, end.node) for end in _tree_edges(rule.query.constraints, rule.query.nodes)})
    for node, roles in rule.elements:
        if (ANCHOR, node) in above:
            yield Slip(roles.place, f"{node} lies above {ANCHOR}, but the anchor should dominate all the elements.")


def lexicon_slips(rule: Rule) -> Iterator[Slip]:
    joins = [c for c in rule.query.constraints if isinstance(c, Compare) and isinstance(c.right, LexiconField)]
    chosen = {join.right.variables[0] for join in joins if join.sign == "="}
    for join in joins:
        if join.right.variables[0] not in chosen:
            advice = 'For "not in the lexicon", put the test with = in a without block.'
            yield Slip(join.place, f"<> holds if any one row differs, and so nearly always. {advice}")
    for template in (rule.label, *(roles for _, roles in rule.elements)):
        unchosen = template.variables.intersection(rule.query.rows) - chosen
        if unchosen and len(template.possible(rule.query.rows)) > 1:
            advice = "Test the lexicon in the pattern block; a with block chooses no row."
            yield Slip(template.place, f"this always takes the first row of the lexicon. {advice}")
