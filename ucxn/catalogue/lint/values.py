"""Slips in the names and values that a pattern tests."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ucxn.catalogue.lint.doubts import Slip
from ucxn.corpus.inventory import tags
from ucxn.errors import closest, did_you_mean
from ucxn.grew.constraints import Among, Constraint, Either, Matching, Query, ValueTest
from ucxn.grew.graph import COLUMN_FEATURES, MISC_PREFIX, ud_name
from ucxn.grew.operands import NUMERIC_FEATURES, EdgeFeature, Feature, Hidden, Meta, Operand
from ucxn.grew.places import Place
from ucxn.grew.syntax import PRESENT
from ucxn.layer.labels import KEYS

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


def value_slips(query: Query, enhanced: bool) -> Iterator[Slip]:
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


def unmet_tests(query: Query) -> Iterator[Slip]:
    """To explain why nothing matches: each test of the pattern, unless some word passes it."""
    for test in query.constraints:
        if isinstance(test, ValueTest) and isinstance(test.operand, Feature | Meta):
            advice = " An expression must match the whole value: add .* where needed." * isinstance(test, Matching)
            advice = " A lemma is the dictionary form, and case counts." if test.operand.name == "lemma" else advice
            advice = (
                " To find a construction and its subtypes, search for its name."
                if test.operand.name in KEYS
                else advice
            )
            yield Slip(test.place, f"nothing in the input passes this test.{advice}", test)


def _flattened(constraints: Iterable[Constraint]) -> Iterator[Constraint]:
    for constraint in constraints:
        if isinstance(constraint, Either):
            yield from _flattened(part for parts in constraint.alternatives for part in parts)
        else:
            yield constraint


def _suggestion(word: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    known = set(known)
    return (
        f" Did you mean {FOREIGN_NAMES[word]}?"
        if FOREIGN_NAMES.get(word) in known
        else did_you_mean(word, known, cutoff)
    )


def _name_slips(operand: Operand, place: Place) -> Iterator[Slip]:
    name, is_present = operand.name, Among(operand, PRESENT, True, place)
    if isinstance(operand, Hidden):
        yield Slip(place, f"rules never see {name}, so here it is always undefined. Only `search` can test it.")
    elif isinstance(operand, Meta) and name not in ("sent_id", "text"):
        yield Slip(place, f"no sentence has a comment # {name} = ...{did_you_mean(name, ['sent_id'])}", is_present)
    elif isinstance(operand, EdgeFeature):
        if name not in EDGE_FEATURES:
            advice = "It has label, 1 (the relation) and 2 (the subtype)."
            advice = f"For any other relation, write -[^{name}]->." if name in tags("DEPREL") else advice
            yield Slip(place, f"an edge has no feature {name}. {advice}")
    elif isinstance(operand, Feature):
        known = {*NODE_FEATURES, *USUAL_MISC_KEYS, *NUMERIC_FEATURES, *tags("FEATS")}
        if ud_name(name.removeprefix(MISC_PREFIX)) not in known:
            advice = f" {NOT_FEATURES[name.lower()]}" if name.lower() in NOT_FEATURES else _suggestion(name, known, 0.8)
            advice = f" Did you mean upos={name}?" if name in tags("UPOS") else advice
            advice = (
                f" For one more value, put | before {name}, not a comma."
                if not advice and place.text == name
                else advice
            )
            yield Slip(place, f"{name} is not a UD feature, and no word here has it.{advice}", is_present)


def _value_slip(feature: Feature, value: str, enhanced: bool) -> str | None:
    relations, name = tags("DEPREL"), feature.name
    if isinstance(feature, EdgeFeature):
        main, _, subtype = value.removeprefix("E:").partition(":")
        if name == "1" and subtype:
            return f"1= takes a relation without its subtype. Write -[{value}]-> or -[1={main}, 2={subtype}]->."
        if name == "label" and value == "ref":
            return "ref is an enhanced relation. Write E:ref, and give --enhanced."
        if name in ("label", "1") and main not in relations and not (enhanced and main == "ref"):
            with_subtypes = [f"{relation}:{sub}" for relation in relations for sub in relations[relation]]
            advice = _suggestion(value, [*relations, *with_subtypes] if name == "label" else relations)
            return f"{value} is not a UD relation.{advice}"
        if name == "label" and subtype and subtype not in relations[main] and not value.startswith("E:"):
            meant = closest(subtype, relations[main], 0.8)
            advice = (
                f"Did you mean {main}:{meant}?"
                if meant
                else f"For the enhanced one, write E:{value} and give --enhanced."
            )
            return f"UD has no basic relation {value}. {advice}"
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
    elif name == "xpos" and value in tags("UPOS"):
        return f"no word here has xpos={value}. Did you mean upos={value}?"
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
