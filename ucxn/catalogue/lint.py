"""Slips that Grew allows, but that make a pattern silently match nothing, or the wrong thing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from ucxn.catalogue.rules import FROM_THE_CORPUS, Rule
from ucxn.corpus.inventory import tags
from ucxn.errors import UcxnError, closest, did_you_mean
from ucxn.grew.candidates import candidates
from ucxn.grew.constraints import Among, Constraint, Either, End, Matching, Offset, Query, ValueTest
from ucxn.grew.graph import COLUMN_FEATURES, MISC_PREFIX, Graph, ud_name
from ucxn.grew.injectivity import transitive
from ucxn.grew.operands import NUMERIC_FEATURES, SENTENCE, EdgeFeature, Feature, Hidden, Meta, Operand
from ucxn.grew.places import Place
from ucxn.grew.syntax import PRESENT
from ucxn.layer.labels import KEYS, NAME_SYNTAX, ROLE_SYNTAX

NODE_FEATURES = {*COLUMN_FEATURES, "textform", "wordform"}
USUAL_MISC_KEYS = {"SpaceAfter", "Gloss", "Translit", "LTranslit", "Lang", "CorrectForm", *KEYS}
EDGE_FEATURES = {"label", "1", "2", "enhanced", "type"}
# Names from UD version 1, Stanford dependencies and other tools.
FOREIGN_NAMES = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "name": "flat",
    "mwe": "fixed",
    "prep": "case",
    "pobj": "obl",
    "subj": "nsubj",
    "relcl": "acl:relcl",
    "poss": "nmod:poss",
    "prt": "compound:prt",
    "CONJ": "CCONJ",
    "PREP": "ADP",
    "N": "NOUN",
    "V": "VERB",
    "pos": "upos",
    "tag": "upos",
    "cat": "upos",
    "word": "form",
    "token": "form",
    "text": "form",
}
NOT_FEATURES = {
    "deprel": "A relation is tested on an edge, as in H -[obj]-> D.",
    "head": "A head is found by an edge, as in H -> D.",
    "id": "For a position, compare A.__id__ with < or >.",
    "__id__": "A.__id__ works with < and > only.",
    "feats": "Name the feature itself, as in [Number=Plur].",
    "misc": "Name the key itself, as in [SpaceAfter=No].",
}
REGEX_ADVICE = {
    "|": r'a bare | is a plain character in re"...". For "or", write \| or use slashes: /a|b/.',
    "(": r'bare ( ) are plain characters in re"...". For a group, write \( \) or use slashes: /(ab)+/.',
    "{": r're"..." has no counted repetition. Use slashes: /a{2,3}/.',
    **{
        rf"\{letter}": rf'\{letter} is just the letter {letter} in re"...". Use slashes: /\{letter}+/.'
        for letter in "dws"
    },
}


class Slip(NamedTuple):
    place: Place
    message: str
    # Treebanks have their own subtypes and keys: if something in the corpus passes this, there is no slip.
    unless: Constraint | None = None

    def error(self) -> UcxnError:
        return self.place.error(self.message)


class Doubts:
    """Slips that the corpus may yet clear. A job calls `cleared_by` for each chunk, and the caller collects them."""

    def __init__(self, slips: Iterable[Slip]) -> None:
        self.slips = list({(slip.place, slip.message): slip for slip in slips}.values())
        self.cleared: set[int] = set()

    def certain(self) -> list[Slip]:
        return [slip for slip in self.slips if slip.unless is None]

    def cleared_by(self, graph: Graph) -> set[int]:
        for number, slip in enumerate(self.slips):
            if slip.unless and number not in self.cleared and _passes_somewhere(graph, slip.unless):
                self.cleared.add(number)
        return set(self.cleared)

    def remaining(self) -> list[Slip]:
        return [slip for number, slip in enumerate(self.slips) if slip.unless and number not in self.cleared]


def _passes_somewhere(graph: Graph, test: Constraint) -> bool:
    if test.variables == (SENTENCE,):
        return bool(test.holds(graph, {SENTENCE: graph.batch.sentences.take(graph.batch.roots)}).any())
    return len(candidates(graph, test)) > 0


def rule_slips(rule: Rule) -> Iterator[Slip]:
    yield from query_slips(rule.query, rule.scope.enhanced)
    for name in rule.names:
        if not (NAME_SYNTAX.fullmatch(name.replace(FROM_THE_CORPUS, "X")) and name[0] == name[0].upper()):
            advice = "Use capitalised parts joined by hyphens, as in Interrogative-Polar-Direct."
            yield Slip(rule.label.place, f"{name!r} is not a well-formed construction name. {advice}")
    for _, template in rule.elements:
        for role in template.possible(rule.query.rows):
            if not (ROLE_SYNTAX.fullmatch(role.replace(FROM_THE_CORPUS, "X")) and role[0] == role[0].upper()):
                advice = "Use one capitalised word, as in Pivot, perhaps followed by @f, @p or a span such as @3-5."
                yield Slip(template.place, f"{role!r} is not a well-formed role. {advice}")


def query_slips(query: Query, enhanced: bool) -> Iterator[Slip]:
    tests = list(_flattened(query.all_constraints()))
    for test in tests:
        for operand in test.operands:
            yield from _name_slips(operand, test.place)
        if isinstance(test, Among) and isinstance(test.operand, Feature):
            for value in sorted(filter(None, test.values)):
                if message := _value_slip(test.operand, value, enhanced):
                    yield Slip(test.place, message, Among(test.operand, frozenset([value]), False, test.place))
        elif isinstance(test, Matching):
            yield from _regex_slips(test)
    for first, second in pairwise(tests):
        yield from _split_values(first, second)
    yield from _structure_slips(query, (), ())


def unmet_tests(query: Query) -> Iterator[Slip]:
    """To explain why nothing matches: each test of the pattern, unless some word passes it."""
    for test in query.constraints:
        if isinstance(test, ValueTest) and isinstance(test.operand, Feature | Meta):
            advice = " An expression must match the whole value: add .* where needed." * isinstance(test, Matching)
            advice = " A lemma is the dictionary form, and case counts." if test.operand.name == "lemma" else advice
            yield Slip(test.place, f"nothing in the input passes this test.{advice}", test)


def _flattened(constraints: Iterable[Constraint]) -> Iterator[Constraint]:
    for constraint in constraints:
        if isinstance(constraint, Either):
            yield from _flattened(part for parts in constraint.alternatives for part in parts)
        else:
            yield constraint


def _suggestion(word: str, known: Iterable[str]) -> str:
    known = set(known)
    return f" Did you mean {FOREIGN_NAMES[word]}?" if FOREIGN_NAMES.get(word) in known else did_you_mean(word, known)


def _name_slips(operand: Operand, place: Place) -> Iterator[Slip]:
    name, is_present = operand.name, Among(operand, PRESENT, True, place)
    if isinstance(operand, Hidden):
        yield Slip(place, f"rules never see {name}, so here it is always undefined. Only `search` can test it.")
    elif isinstance(operand, Meta) and name not in ("sent_id", "text"):
        yield Slip(place, f"no sentence has a comment # {name} = ...{did_you_mean(name, ['sent_id'])}", is_present)
    elif isinstance(operand, EdgeFeature):
        if name not in EDGE_FEATURES:
            yield Slip(place, f"an edge has no feature {name}. It has label, 1 (the relation) and 2 (the subtype).")
    elif isinstance(operand, Feature):
        known = {*NODE_FEATURES, *USUAL_MISC_KEYS, *NUMERIC_FEATURES, *tags("FEATS")}
        if ud_name(name.removeprefix(MISC_PREFIX)) not in known:
            advice = f" {NOT_FEATURES[name.lower()]}" if name.lower() in NOT_FEATURES else _suggestion(name, known)
            advice = f" Did you mean upos={name}?" if name in tags("UPOS") else advice
            yield Slip(place, f"{name} is not a UD feature, and no word here has it.{advice}", is_present)


def _value_slip(feature: Feature, value: str, enhanced: bool) -> str | None:
    relations, name = tags("DEPREL"), feature.name
    if isinstance(feature, EdgeFeature):
        main, _, subtype = value.removeprefix("E:").partition(":")
        if name == "1" and subtype:
            return f"1= takes a relation without its subtype. Write -[{value}]-> or -[1={main}, 2={subtype}]->."
        if name in ("label", "1") and main not in relations and not (enhanced and main == "ref"):
            with_subtypes = [f"{relation}:{sub}" for relation in relations for sub in relations[relation]]
            advice = _suggestion(value, [*relations, *with_subtypes] if name == "label" else relations)
            return f"{value} is not a UD relation.{advice}"
        if name == "label" and subtype and subtype not in relations[main] and not value.startswith("E:"):
            return f"UD has no {value}.{did_you_mean(value, (f'{main}:{known}' for known in relations[main]))}"
        if name == "2" and not enhanced and value not in (subtypes := frozenset().union(*relations.values())):
            return f"UD has no subtype {value}.{did_you_mean(value, subtypes)}"
    elif name == "upos" and value not in tags("UPOS"):
        advice = _suggestion(value, tags("UPOS")) or f" A treebank's own tag is tested with xpos={value}."
        return f"{value} is not a UD part of speech.{advice}"
    elif known := tags("FEATS").get(ud_name(name)):
        if unknown := [part for part in value.split(",") if part not in known]:
            meant = next((v for v in sorted(known) if unknown[0].lower().startswith(v.lower())), None)
            meant = closest(unknown[0], known, 0.8) or meant or closest(unknown[0], known, 0.6)
            advice = f" Did you mean {meant}?" if meant else f" It has {', '.join(sorted(known)[:20])}."
            return f"UD has no {name}={unknown[0]}.{advice}"
    elif value == "__EMPTY__" and not enhanced:
        return "empty nodes are seen only with --enhanced."
    elif value == "_" and name in ("lemma", "xpos"):
        return f"a {name} of _ is undefined. Test for it with !{name}."
    elif re.search(r"\w\|\w", value):
        return f'"{value}" is one value with a bar in it. Put the bars between the quotes: "a"|"b".'
    elif re.search(r"\w\.?\*|\*\w", value):
        return f'"{value}" is taken letter for letter. For a wildcard, write a regular expression: re".*ing".'
    return None


def _regex_slips(test: Matching) -> Iterator[Slip]:
    source, literal = test.regex.source, test.regex.literal_operators()
    matches = Matching(test.operand, test.regex, False, test.place) if test.operand.variables else None
    if "|" in literal:
        yield Slip(test.regex.place, REGEX_ADVICE["|"])
    elif isinstance(test.operand, Feature | Meta):
        for piece in sorted(literal):
            if piece not in "({" or re.search(r"\)[?*+]" if piece == "(" else r"\{\d", source):
                yield Slip(test.regex.place, REGEX_ADVICE[piece], matches)
        if re.fullmatch(r"\^\w+|\w+\$|\*\w+", source):
            advice = 'an expression must match the whole value. For a prefix or suffix, write re"un.*" or re".*ing".'
            yield Slip(test.regex.place, advice, matches)


def _split_values(first: Constraint, second: Constraint) -> Iterator[Slip]:
    """[PronType=Int,Rel] is two tests."""
    if isinstance(first, Among) and isinstance(second, Among) and first.variables == second.variables:
        name, stray = first.operand.name, second.operand.name
        if second.place.text == stray and stray in tags("FEATS").get(name, ()):
            advice = f'For either value, write {name}=a|{stray}. For a word with both, write {name}="a,{stray}".'
            yield Slip(second.place, f"after the comma, {stray} is read as a feature of its own. {advice}", second)


def _structure_slips(query: Query, outer_nodes: tuple[str, ...], facts: tuple[Constraint, ...]) -> Iterator[Slip]:
    nodes, everything = (*outer_nodes, *query.nodes), (*facts, *query.constraints)
    for first, second in combinations(nodes, 2):
        if first.lower() == second.lower() and second in query.nodes and len(first) > 1:
            place = next((c.place for c in query.constraints if second in c.variables), None)
            yield from [Slip(place, f"{second} and {first} are two nodes, since case counts.")] if place else []
    heads: dict[str, End] = {}
    for end in (c for c in everything if isinstance(c, End) and c.is_source and c.edge in nodes):
        other = heads.setdefault(end.edge, end)
        if other.node != end.node and "$" not in other.node + end.node and end in query.constraints:
            advice = "In a tree a word has one head, and different names are different words."
            yield Slip(end.place, f"{end.edge} cannot depend on both {other.node} and {end.node}. {advice}")
    labels: dict[object, list[frozenset[str | None]]] = defaultdict(list)
    for test in (c for c in query.constraints if isinstance(c, Among) and isinstance(c.operand, EdgeFeature)):
        key = test.variables, test.operand.name
        if not test.negated and any(test.values.isdisjoint(earlier) for earlier in labels[key]):
            yield Slip(test.place, "a word has one relation, and another clause gives this word a different one.")
        labels[key] += [] if test.negated else [test.values]
    orders = [c for c in query.constraints if isinstance(c, Offset) and c.least > 0]
    for links, what in ((orders, "precede"), ([c for c in heads.values() if c in query.constraints], "depend on")):
        closed = transitive({(link.variables[0], link.variables[1]) for link in links})
        if looping := [link for link in links if link.variables[::-1] in closed]:
            yield Slip(looping[-1].place, f"with the other clauses, {looping[-1].variables[0]} would {what} itself.")
    for block in query.filters:
        yield from _structure_slips(block.query, nodes, everything)
