"""The order in which a query's variables are bound and its constraints are checked."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ucxn.grew.candidates import Shares
from ucxn.grew.constraints import Compare, Constraint, Dominates, End, Misuse, Offset, Query
from ucxn.grew.injectivity import injectivity
from ucxn.grew.operands import SENTENCE
from ucxn.grew.steps import (
    ORIGIN,
    WORTH_MERGING,
    AlongPaths,
    Check,
    Exists,
    Expansion,
    InSentence,
    Keep,
    Step,
    ToEdges,
    ToEnd,
    ToRows,
)

# Guesses at how many candidates a step gives for each row.
DEPENDENTS, ANCESTORS, DESCENDANTS, WORDS = 3.5, 3.5, 10.0, 25.0
COST_OF_A_POOL = 6.0  # in candidates: finding a row's part of a list of rare words
COST_OF_A_CANDIDATE = 0.1  # against 1 for a row that is left for the later steps


class _Option(NamedTuple):
    step: Step
    candidates: float  # for each row
    settled: Sequence[Constraint]  # what the step itself makes true


class Planner:
    """Plans a query. A filter's planner is told the nodes around it, and the `facts` that hold of them."""

    def __init__(self, query: Query, outer_nodes: Sequence[str] = (), facts: Sequence[Constraint] = ()) -> None:
        self.query = query
        self._constraints = [*query.constraints, *injectivity(query, outer_nodes, facts)]
        nodes, facts = (*outer_nodes, *query.nodes), (*facts, *query.constraints)
        self._filters = [(Planner(block.query, nodes, facts), block.wanted) for block in query.filters]
        used = {variable for constraint in self._constraints for variable in constraint.variables}
        self.needs: frozenset[str] = frozenset(
            used.union(*(inner.needs for inner, _ in self._filters)).difference(query.variables)
        )

    def start(self, share: Shares) -> Constraint | None:
        """The constraint whose candidates the search starts from."""
        variables = {*self.query.nodes, *self.query.edges}
        on_one = (c for c in self.query.constraints if len(c.variables) == 1 and c.variables[0] in variables)
        return min((c for c in on_one if not isinstance(c, Misuse)), key=share, default=None)

    def plan(self, start: Constraint | None, reported: frozenset[str], merge: bool, share: Shares) -> list[Step]:
        """Steps from the candidates of `start`, or from bare sentences, to the matches.

        Only the `reported` variables are kept. With `merge`, parallel edges never repeat a match.
        """
        given = {SENTENCE, *(start.variables if start else ())}
        steps = self.steps(given, share, start)
        # Once all that is reported is bound, the rest only has to succeed once.
        last = max((number for number, step in enumerate(steps) if step.binds in reported), default=-1)
        rest = next((number for number in range(last + 1, len(steps)) if isinstance(steps[number], Expansion)), None)
        if rest is not None:
            needs = frozenset(_needed(steps[rest:], frozenset())[0])
            tail = _with_drops(steps[rest:], {*needs, ORIGIN}, frozenset([ORIGIN]))
            steps[rest:] = [Exists(needs, lambda share: tail, wanted=True)]
        return _with_drops(steps, given, reported, merge)

    def as_filter(self, wanted: bool) -> Exists:
        return Exists(self.needs, self._filter_steps, wanted)

    def _filter_steps(self, share: Shares) -> list[Step]:
        given = {SENTENCE, ORIGIN, *self.needs}
        return _with_drops(self.steps(given, share), given, frozenset([ORIGIN]))

    def steps(self, given: set[str], share: Shares, start: Constraint | None = None) -> list[Step]:
        """Binds every variable, always by the step that should leave the fewest rows, and drops none."""
        bound, rows = set(given), 1.0
        waiting = [c for c in self._constraints if c is not start and not isinstance(c, Misuse)]
        waiting.sort(key=lambda constraint: (constraint.is_costly, share(constraint)))
        stages: list[tuple[list[Step], frozenset[str], float]] = []
        steps: list[Step] = []
        while True:
            ready = [constraint for constraint in waiting if bound.issuperset(constraint.variables)]
            waiting = [constraint for constraint in waiting if constraint not in ready]
            stages.append(([*steps, *map(Check, ready)], frozenset(bound), rows))
            unbound = [variable for variable in self.query.variables if variable not in bound]
            if not unbound:
                break
            rated = (rating for variable in unbound for rating in self._rated(variable, waiting, bound, share))
            _, left, option = min(rated, key=lambda rating: rating[0])
            steps, rows = [option.step], rows * left
            bound.add(str(option.step.binds))
            waiting = [constraint for constraint in waiting if constraint not in option.settled]
        stages[-1][0].extend(Check(c) for c in self.query.constraints if isinstance(c, Misuse))
        # A filter with no variable of its own is as cheap as a check. Others wait for the stage with the fewest rows.
        for inner, wanted in sorted(self._filters, key=lambda pair: len(pair[0].query.variables)):
            possible = [stage for stage in stages if stage[1] >= inner.needs]
            stage = min(reversed(possible), key=lambda stage: stage[2]) if inner.query.variables else possible[0]
            stage[0].append(inner.as_filter(wanted))
        return [step for steps, _, _ in stages for step in steps]

    def _rated(
        self, variable: str, waiting: list[Constraint], bound: set[str], share: Shares
    ) -> Iterator[tuple[float, float, _Option]]:
        """Each way to bind the variable, with its cost and the rows that it should leave of each."""
        known = bound | {variable}
        ready = [c for c in waiting if variable in c.variables and known.issuperset(c.variables)]
        options = list(self._options(variable, ready, share))
        if not options:
            return
        # Every way leaves the same rows, and the narrowest gives the best guess at how many.
        narrowest = min(options, key=lambda option: option.candidates)
        left = narrowest.candidates * math.prod(share(c) for c in ready if c not in narrowest.settled)
        for option in options:
            work = option.candidates
            if isinstance(option.step, InSentence) and option.step.seed:
                work = COST_OF_A_POOL + option.candidates * share(option.step.seed)
            # An edge's end comes first, so that an unnamed edge is dropped before the next expansion.
            is_urgent = isinstance(option.step, ToEnd) and option.step.end.edge in self.query.edges
            yield 0 if is_urgent else left + COST_OF_A_CANDIDATE * work, left, option

    def _options(self, variable: str, ready: list[Constraint], share: Shares) -> Iterator[_Option]:
        links = [constraint for constraint in ready if len(set(constraint.variables)) > 1]
        if variable in self.query.rows:
            joins = [c for c in links if isinstance(c, Compare) and c.sign == "="][:1]
            step = ToRows(variable, self.query.rows[variable], *joins)
            yield _Option(step, 1.2 if joins else 1e9, joins)
            return
        for link in links:
            if isinstance(link, End):
                is_end = variable == link.node
                yield _Option(ToEnd(link), 1, [link]) if is_end else _Option(ToEdges(link), DEPENDENTS, [link])
            elif isinstance(link, Dominates):
                is_upper = variable == link.variables[0]
                yield _Option(AlongPaths(link, variable), ANCESTORS if is_upper else DESCENDANTS, [link])
        if variable in self.query.nodes:
            offsets = [link for link in links if isinstance(link, Offset)]
            width = min([WORDS / (1 + len(offsets)), *(offset.most - offset.least + 1 for offset in offsets)])
            seed = min((c for c in ready if c.variables == (variable,)), key=share, default=None)
            is_useful = seed is not None and share(seed) < 0.3 and width > 2
            yield _Option(InSentence(variable, offsets, seed if is_useful else None), max(width, 1), offsets)


def _needed(steps: Sequence[Step], reported: frozenset[str]) -> list[set[str]]:
    """The variables that are needed before each step, and after the last."""
    needed = [{SENTENCE, *reported}]
    for step in reversed(steps):
        needed.append((needed[-1] - {step.binds}) | step.needs)
    return needed[::-1]


def _with_drops(steps: Sequence[Step], given: set[str], reported: frozenset[str], merge: bool = False) -> list[Step]:
    """The steps, with each variable dropped once nothing needs it, so that no later step has to carry it along."""
    result: list[Step] = []
    held, may_repeat = {SENTENCE, *given}, False
    for step, needed in zip([*steps, None], _needed(steps, reported), strict=True):
        is_dropping, is_expanding = bool(held - needed), isinstance(step, Expansion)
        may_repeat |= is_dropping
        held &= needed
        if may_repeat and (is_expanding or (step is None and merge)):
            result.append(Keep(frozenset(held), 0 if merge else WORTH_MERGING))
            may_repeat = False
        elif is_dropping and (step or ORIGIN not in reported):
            result.append(Keep(frozenset(held), None))
        if step:
            result.append(step)
            held |= {step.binds} if step.binds else set()
    return result
