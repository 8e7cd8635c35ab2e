"""Typical slips in a pattern, and the advice that each gets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CAKE, EXISTENTIAL, FOG, OWLS, rule, with_misc, write

import ucxn

LEXICON = "#BEGIN lex\nverb\tkind\nbe\tState\ngo\tMotion\n#END"
REFUSED = {
    "V [upos=VERB]\n V -[obj]-> O": "a ; is missing",
    "V -[obj]-> O\n O [upos=NOUN]": "a ; is missing",
    "V [upos=VERB], V -[obj]-> O": "separated by ;",
    "V [upos=VERB; lemma=be]": "separated by commas",
    "V [upos=VERB lemma=be]": "separated by commas",
    "V [upos=VERB & lemma=be]": "separated by commas",
    "V [upos=VERB or AUX]": "joined by |",
    "V [upos=VERB|lemma=be]": "A [f=a]|[g=b]",
    "V [upos=VERB": "a ] is missing",
    "V [upos!=VERB]": "<> for 'is not'",
    "V [upos==VERB]": "a single =",
    "V [upos:VERB]": "tested with =",
    "V [lemma=“be”]": "typographic quotes",
    "V [lemma='be']": "double quotes",
    'V [lemma="be]': "quote",
    "V [xpos=VB*]": "wildcard",
    "V –[obj]–> O": "typographic dash",
    "V [lemma=être]": "needs quotes",
    "V [form=?]": "needs quotes",
    "V [form=,]": "needs quotes",
    "V [lemma=from]": 'Put it in quotes: "from"',
    "V [Number[psor]=Sing]": "Number__psor",
    "V\u00a0[upos=VERB]": "NO-BREAK SPACE",
    "V -obj-> O": "A -[obj]-> B",
    "V [obj]-> O": "starts with -[",
    "V -[obj]> O": "ends in ]->",
    "V -[obj] -> O": "without a space",
    "O <-[obj]- V": "from head to dependent",
    "V -[obj,iobj]-> O": "joined by |",
    "V -[obl*]-> O": "-[1=obl]->",
    "V -[/ob./]-> O": 're"..."',
    "V -[obj]-> O -[det]-> D": "cannot be chained",
    "A []; B []; C []; A < B < C": "cannot be chained",
    "V [upos=VERB] -[obj]-> O": "separate clauses",
    "V -[obj]-> O [upos=NOUN]": "separate clauses",
    "V []; V.upos = VERB|AUX": "goes in a bracket",
    "[upos=VERB]": "follows the name of a node",
    "upos=VERB": "names its node",
    "Verb [upos=VERB]; Vreb.lemma = be": "Did you mean Verb",
    "V -> O; O [Number=V.Number]": "O.Number = V.Number",
    "V [upos=VERB]; V [upos=AUX]": "V [f=a|b]",
    "V [] # verbs": "starts with %",
    "V []; without { V -> O }": "a } is missing before without",
    "V [] } witout { V -> O": "Did you mean without",
}
WARNED = {
    "V -[dobj]-> O": "dobj is not a UD relation. Did you mean obj?",
    "V -[nsbuj]-> O": "Did you mean nsubj?",
    "V -[nsubj:pas]-> O": "Did you mean nsubj:pass?",
    'V -[1="aux:pass"]-> O': "-[1=aux, 2=pass]->",
    "V -[2=pas]-> O": "Did you mean pass?",
    "e: V -> O; e.deprel = obj": "an edge has no feature deprel",
    "V [upos=verb]": "Did you mean VERB?",
    "V [upos=CONJ]": "Did you mean CCONJ?",
    "V [upos=NNS]": "xpos=NNS",
    "V [VERB]": "Did you mean upos=VERB?",
    "V [pos=VERB]": "Did you mean upos?",
    "V [Lemma=be]": "Did you mean lemma?",
    "V [deprel=obj]": "tested on an edge",
    "V [Numbr=Sing]": "Did you mean Number?",
    "V [Number=Plural]": "Did you mean Plur?",
    "V [PronType=Int,Rel]": "PronType=a|Rel",
    'V [lemma=re"be|have"]': r"write \|",
    r'V [form=re"\d+"]': "just the letter d",
    'V [form=re"(un)?do"]': r"\( \)",
    'V [form=re"ing$"]': "whole value",
    'V [lemma="be|have"]': "between the quotes",
    'V [form="*ing"]': "wildcard",
    'V [lemma="_"]': "!lemma",
    "V [form=Mr.]": "drops the dot",
    "V [wordform=__EMPTY__]": "--enhanced",
    "V []; V.__id__ = 1": "< and > only",
    "V []; meta.sentid = fog": "Did you mean sent_id?",
    "Verb [upos=VERB]; verb -[obj]-> O": "Is one misspelt",
    "Verb [upos=VERB]; Vreb -[obj]-> O": "Is one misspelt",
    "V -[!obj]-> O": "-[^obj]->",
    "V -[obl:in]-> O": "write E:obl:in",
    "V -[ref]-> O": "Write E:ref",
    "V [lemma=go,come]": "put | before come",
    "V [xpos=VERB]": "Did you mean upos=VERB",
    "V -[obj]-> O; W -[nsubj]-> O": "one head",
    "V -[obj]-> O; V -[nsubj]-> O": "one relation",
    "A []; B []; A << B; B < A": "precede itself",
}


def both_commands(cli, clauses):
    corpus = write("in.conllu", FOG + OWLS + CAKE)
    yield cli("search", f"pattern {{ {clauses} }}", corpus, "--count"), "<request>:1: "
    yield cli("annotate", corpus, "-p", write("p.grs", rule(f"_anchor_$ []; _anchor_ []; {clauses}"))), "p.grs:2: "


@pytest.mark.parametrize(("clauses", "advice"), REFUSED.items())
def test_a_slip_that_is_not_grew_is_refused_with_advice(cli, clauses, advice):
    for outcome, place in both_commands(cli, clauses):
        message, _, caret = outcome.err.splitlines()
        assert (outcome.status, caret.strip()) == (2, "^")
        assert place in message
        assert advice in message


@pytest.mark.parametrize(("clauses", "advice"), WARNED.items())
def test_a_slip_that_would_match_nothing_gets_a_warning(cli, clauses, advice):
    for outcome, place in both_commands(cli, clauses):
        assert outcome.status == 0
        assert place in outcome.err
        assert advice in outcome.err
    tested = cli("test", "p.grs")
    assert tested.status == 1
    assert advice in tested.out


@pytest.mark.parametrize(
    ("rules", "advice"),
    [
        (rule("_anchor_ []", '_anchor_.Cxn = "my cxn"'), "not a well-formed construction name"),
        (rule("_anchor_ -> P", '_anchor_.Cxn = A; P.CxnElt = "Pivot@x"'), "not a well-formed role"),
        (rule("V -[nsubj]-> _anchor_", "_anchor_.Cxn = A; V.CxnElt = V"), "V lies above _anchor_"),
        (rule("_anchor_ [lemma<>lex.verb]") + LEXICON, "in a without block"),
        (rule("_anchor_ [lemma=lex]") + LEXICON, "such as lex.verb"),
        (rule("_anchor_ [lemma=lex.verb]; lex.kind = Stat") + LEXICON, "Did you mean State"),
        (
            rule("_anchor_ []", "_anchor_.Cxn = lex.kind", more="with { _anchor_.lemma = lex.verb }") + LEXICON,
            "first row",
        ),
        (FOG, "this is CoNLL-U"),
        (rule("anchor []", "anchor.Cxn = A"), "must be named _anchor_"),
        ("rule r { pattern { _anchor_ [] } }", "has no commands"),
        ("pattern { V [] }", "A rule looks like"),
        (EXISTENTIAL[:-2], "a } is missing"),
        (EXISTENTIAL.replace('"; P', '"\n P'), "a ; is missing"),
        (EXISTENTIAL.replace("commands", "command"), "Did you mean commands"),
    ],
)
def test_slips_around_the_pattern(cli, rules, advice):
    assert advice in cli("annotate", write("in.conllu", FOG), "-p", write("p.grs", rules)).err


def test_the_caret_stands_under_the_slip(cli):
    outcome = cli("test", write("p.grs", "% A comment.\nrule r {\n\tpattern { V [upos==VERB] }\n}"))
    assert outcome.err.splitlines()[1:] == ["    pattern { V [upos==VERB] }", "                      ^"]


def test_a_treebanks_own_subtypes_and_keys_are_no_slip(cli):
    corpus = write("in.conllu", with_misc(FOG, w3="Weather=bad").replace("nsubj", "nsubj:pivot"))
    assert cli("search", "pattern { V -[nsubj:pivot]-> P; P [Weather] }", corpus, "--count") == (0, "1\n", "")


@pytest.mark.filterwarnings("ignore::ucxn.UcxnWarning")
@given(st.integers(0, len(EXISTENTIAL)), st.integers(0, 4), st.text('[]{};|"/\\.*-><=!%#: 1e\né', max_size=3))
def test_damage_to_a_rule_gives_a_result_or_a_placed_error(position, removed, inserted):
    patterns = write("p.grs", EXISTENTIAL[:position] + inserted + EXISTENTIAL[position + removed :])
    try:
        assert ucxn.annotate(write("in.conllu", FOG), check=True, patterns=patterns).sentences == 1
    except ucxn.UcxnError as error:
        assert (error.file, error.excerpt[-1]) == ("p.grs", "^")
