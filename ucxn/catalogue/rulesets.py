"""The rules of one language, run together."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ucxn.catalogue.rules import FROM_THE_CORPUS, Rule
from ucxn.errors import UcxnError
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct
from ucxn.layer.found import Found, Matches
from ucxn.layer.labels import family_of, is_selected

MANY_RULES = 10


class RuleSet:
    """The rules for one language, and the names that they are asked for."""

    def __init__(self, rules: Iterable[Rule], only: Sequence[str] = ()) -> None:
        self.only = only
        self.rules = [rule for rule in rules if any(map(self._may_select, rule.names))]
        names = [name for rule in self.rules for name in rule.names if self._may_select(name)]
        self.names = {name for name in names if FROM_THE_CORPUS not in name}
        self.families = {family for family in map(family_of, names) if FROM_THE_CORPUS not in family}

    def looks_for(self, name: str) -> bool:
        return family_of(name) in self.families and is_selected(name, self.only)

    def find(self, graph: Graph) -> Found:
        whole, start = self._whole(graph)
        found = whole.remember((self, "found"), lambda: self._selected(whole, self._matches(whole)))
        return found if whole is graph else found.within(start, graph.batch.size)

    def givers(self, graph: Graph) -> dict[Construct, list[str]]:
        """The names of the rules that give each construct."""
        (whole, start), givers = self._whole(graph), defaultdict(list)
        for rule, matches in self._matches(whole):
            found = whole.remember((self, rule), partial(self._selected, whole, [(rule, matches)]))
            for construct in found.within(start, graph.batch.size).constructs():
                givers[construct].append(rule.name)
        return dict(givers)

    def _whole(self, graph: Graph) -> tuple[Graph, int]:
        """What to match on, and where the graph starts in it. An error is left to the part, which knows its file."""
        if graph.within and graph.within[0].remember((self, "is sound"), partial(self._can_match, graph.within[0])):
            return graph.within
        return graph, 0

    def _can_match(self, graph: Graph) -> bool:
        with suppress(UcxnError):
            self._matches(graph)
            return True
        return False

    def _matches(self, graph: Graph) -> list[tuple[Rule, Matches]]:
        if len(self.rules) >= MANY_RULES:
            graph.batch.expect_many_questions()
        return graph.remember(self, lambda: [(rule, found) for rule in self.rules if (found := rule.find(graph))])

    def _selected(self, graph: Graph, matches: list[tuple[Rule, Matches]]) -> Found:
        found = Found.of(graph.batch, [own for _, own in matches])
        if not self.only:
            return found
        selected = [number for number, text in enumerate(found.texts) if is_selected(text, self.only)]
        return found.take(np.isin(found.names, selected))

    def _may_select(self, name: str) -> bool:
        fixed, is_open, _ = name.partition(FROM_THE_CORPUS)
        return is_selected(name, self.only) or (bool(is_open) and any(prefix.startswith(fixed) for prefix in self.only))


def signature_of(rules: Sequence[Rule]) -> str:
    texts = {rule.place.document.text for rule in rules}
    texts |= {lexicon.digest for rule in rules for lexicon in rule.lexicons.values()}
    texts |= {f"{rule.language} {rule.name}" for rule in rules}  # which of the shared rules a language includes
    return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:10]
