"""Rule files: the spellings and slips of the published UCxn rules, lexicons, and files that use other files."""

import io

import pytest
from samples import CAKE, EXISTENTIAL, FOG, OWLS, misc_of, rule, sentence, write

import ucxn


def layer(rules, corpus=FOG, **options):
    output = io.BytesIO()
    ucxn.annotate(write("in.conllu", corpus), output, patterns=write("p.grs", rules), **options)
    return misc_of(output.getvalue().decode())


ON_THE_VERB = {"2": "Cxn=Test"}
SPELLINGS = {
    "no spaces": "rule r{pattern{_anchor_-[expl]->T;T<_anchor_;e:_anchor_-[nsubj]->P;P>>T}commands{_anchor_.Cxn=Test}}",
    "lopsided spaces and tabs": rule("_anchor_-> T ;\tT <_anchor_;\t*-[root]->_anchor_; _anchor_-[nsubj]->* ;"),
    "glued comment": 'rule r {%see "x" %y }\n pattern {%{\n _anchor_ [lemma=be] } commands { _anchor_.Cxn=Test; }%z\n}',
    "names": rule("root -[root]-> _anchor_; _anchor_ -> t; _anchor_ -> IF; AUX$ []; t << IF", name="Big-Rule_2"),
    "quoted labels": rule('_anchor_ -["expl"|"iobj"]-> T'),
    "mixed lists": rule('_anchor_ [Tense=Past|"Past,Pres", upos<>NUM|NUM-X, !Person]'),
    "constraint first": rule('_anchor_.lemma = re"b.*"; _anchor_ -> P; _anchor_ -[nsubj]-> P'),
    "loose node": rule(
        "_anchor_ [upos=VERB]; Q [upos=NOUN]", more='without { X [form="?"] } with { _anchor_ [upos=VERB] }'
    ),
    "global last": rule("_anchor_ [upos=VERB]", more='global { sent_id = "fog" }'),
    "global first": rule("_anchor_ [upos=VERB]").replace("pattern", 'global { text = re".*fog" } pattern'),
    "node 0": rule('_anchor_ [upos=VERB]; Z [form="__0__"|":"]; Z << _anchor_'),
    "expressions": rule(
        r'_anchor_ -[re".subj"]-> P; P [form=re"x\|fog"]', more=r'without { Q [form=re".*\?"]|[form=re".*[!].*"] }'
    ),
    "edge tests": rule('e: _anchor_ -[^obj]-> P; e.label = "nsubj"; _anchor_ -[1=expl]-> T; P.form <> T.form'),
    "strategies": "strat main { Seq(Onf(p.r), If(Empty, Try(p), Alt(Pick(p), Iter(p),))) }"
    + rule("_anchor_ [upos=VERB]"),
    "uncalled package": "strat main { Onf(a) } package a { } package b { " + rule("_anchor_ [upos=VERB]") + "}",
    "anchor set twice alike": rule("_anchor_ [upos=VERB]", "_anchor_.Cxn = Test; _anchor_.Cxn = Test"),
    "bom and crlf": "\ufeff" + rule("_anchor_ [upos=VERB]").replace("\n", "\r\n"),
}


@pytest.mark.filterwarnings("ignore:.*NUM-X")
@pytest.mark.parametrize("rules", SPELLINGS.values(), ids=SPELLINGS)
def test_published_spellings_run(rules):
    assert layer(rules) == ON_THE_VERB


def test_commands_take_bare_names_units_and_two_roles_on_a_word():
    commands = '_anchor_.Cxn=Some-Name; P.CxnElt="Role@p"; P.CxnElt=Other; _anchor_.CxnElt=V'
    assert layer(rule("_anchor_ -[nsubj]-> P", commands)) == {
        "2": "Cxn=Some-Name|CxnElt=2:Some-Name.V",
        "3": "CxnElt=2:Some-Name.Other,2:Some-Name.Role@p",
    }


@pytest.mark.parametrize("attribute", ["CXnElt", "Pivot", "Cxn"])
def test_any_other_assignment_is_an_element(attribute):
    with pytest.warns(ucxn.UcxnWarning, match=rf"p.grs:3: P.{attribute} is taken as P.CxnElt"):
        found = layer(rule("_anchor_ -[nsubj]-> P", f"_anchor_.Cxn = Test; P.{attribute} = Pivot"))
    assert found == ON_THE_VERB | {"3": "CxnElt=2:Test.Pivot"}


def test_a_clean_up_rule_is_skipped():
    with pytest.warns(ucxn.UcxnWarning, match="p.grs:1: rule tidy sets no _anchor_.Cxn"):
        assert layer(rule("X [Cxn]", "del_feat X.Cxn", "tidy") + rule("_anchor_ [upos=VERB]")) == ON_THE_VERB


def test_two_rules_of_one_name_both_run():
    rules = rule("_anchor_ [upos=VERB]") + rule("_anchor_ [upos=NOUN]")
    with pytest.warns(ucxn.UcxnWarning, match="p.grs:5: rule p.r has the name of the rule at p.grs:1"):
        assert layer(f"package p {{ {rules} }}") == ON_THE_VERB | {"3": "Cxn=Test"}


def test_a_misspelt_feature_is_undefined():
    with pytest.warns(ucxn.UcxnWarning, match="Did you mean Tense"):
        assert layer(rule("_anchor_ [upos=VERB]", more="without { _anchor_ [Tens=Past] }")) == ON_THE_VERB


@pytest.mark.parametrize(
    "edit",
    [
        "del_feat P.Number",
        "add_edge _anchor_ -[obj]-> P",
        "del_node P",
        "add_node N :< P",
        "shift P =[^obj]=> _anchor_",
    ],
)
def test_commands_that_edit_the_tree_are_ignored(edit):
    with pytest.warns(ucxn.UcxnWarning, match="is ignored"):
        assert layer(rule("_anchor_ -[nsubj]-> P", f"{edit}; _anchor_.Cxn = Test")) == ON_THE_VERB


def test_node_0_and_empty_nodes_are_never_labelled():
    assert layer(rule("_anchor_ -[root]-> V", "_anchor_.Cxn = Test; V.CxnElt = V")) == {}
    corpus = FOG.replace("3\tfog", "2.1\tx" + "\t_" * 6 + "\t2:dep\t_\n3\tfog")
    rules = rule("Z -[root]-> _anchor_; _anchor_ -[E:dep]-> E", "_anchor_.Cxn = Test; Z.CxnElt = Z; E.CxnElt = E")
    assert layer(rules, corpus, enhanced=True) == ON_THE_VERB


def test_matches_that_agree_are_one_construct_and_others_are_numbered():
    assert layer(rule("_anchor_ -[amod]-> A") + rule("_anchor_ [lemma=mouse]", name="s"), OWLS) == {"5": "Cxn=Test"}
    assert layer(rule("_anchor_ -[amod]-> A", "_anchor_.Cxn = Test; A.CxnElt = A"), OWLS) == {
        "3": "CxnElt=5:Test#1.A",
        "4": "CxnElt=5:Test#2.A",
        "5": "Cxn=Test#1,Test#2",
    }


@pytest.mark.parametrize("order", ["; A << B; B << C; C << D; D << E; E << F; F << G; G << H", ""])
def test_loose_nodes_are_not_enumerated(order):
    corpus = sentence("v/v/VERB/0/root " + "n/n/NOUN/1/obj " * 80)
    nodes = "; ".join(f"{node} [upos=NOUN]" for node in "ABCDEFGH"[: 8 if order else 3])
    assert layer(rule(f"_anchor_ [upos=VERB]; {nodes}{order}"), corpus) == {"1": "Cxn=Test"}


VERBS = (
    "% verbs\nlemma\tobject\tkind\tlang\nhunt\tfox\tSport\ten\n\n"
    "hunt\tmouse\tPrey\ten\nhunt\tmouse\tPest\ten\nsend\tcake\tGift\tde\n"
)


@pytest.mark.parametrize(
    ("clauses", "more", "expected"),
    [
        ("_anchor_ [lemma=lex.lemma]", "", "Sport Gift"),
        ("_anchor_ [lemma=lex.lemma]; O.lemma = lex.object", "", "Prey Gift"),
        ("_anchor_ [lemma=lex.lemma]; O [lemma<>lex.object]", "", "Sport"),
        ("_anchor_.lemma = lex.lemma; lex.kind <> Sport; lex.lang = meta.lang", "", "Prey"),
        ("_anchor_ [lemma=lex.lemma]; lex.kind = Sport", "without { O.lemma = lex.object }", "Sport"),
        ("_anchor_ [lemma=lex.lemma]", "without { O.lemma = lex.object }", ""),
    ],
)
def test_lexicons(clauses, more, expected):
    write("words/verbs.tsv", VERBS)
    body = rule(f"_anchor_ -[obj]-> O; {clauses}", '_anchor_.Cxn = "Test-" + lex.kind', more=more)
    from_file = body.replace("rule r", 'rule r (lex from "words/verbs.tsv")')
    for rules in (from_file, f"{body}#BEGIN lex\n{VERBS}#END\n"):
        found = ucxn.search(write("p.grs", rules), write("in.conllu", OWLS + CAKE), lang="en")
        assert found.construction.tolist() == [f"Test-{kind}" for kind in expected.split()]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufefflemma\tx\r\nbe\t\r\n",
        "lemma\t\t\n\t\t\n be \t\t\n",
        "lemma\nbe",
        '"lemma"\t"x"\n"be"\t""\n',
        'lemma\n"\nbe',
    ],
)
def test_a_lexicon_as_editors_and_spreadsheets_save_it(saved):
    write("words.tsv", saved)
    assert layer(rule("_anchor_ [lemma=lex.lemma]", name='r (lex from "words.tsv")')) == ON_THE_VERB


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("lemma;kind\nbe;x\n", "words.tsv:1: the first line must name the columns, with tabs"),
        ("lemma\tkind\nbe x\n", "words.tsv:2: 1 column where the header, on line 1, has 2"),
        ("be\nhave\n", "has no column lemma"),
        ("", "is empty"),
        ("lemma\ncrème".encode("cp1252"), "words.tsv:2: byte 0xE8 is not UTF-8"),
    ],
)
def test_a_broken_lexicon_is_refused(saved, cause):
    write("words.tsv", saved)
    with pytest.raises(ucxn.UcxnError, match=cause):
        layer(rule("_anchor_ [lemma=lex.lemma]", name='r (lex from "words.tsv")'))


@pytest.mark.parametrize(
    ("rules", "warning"),
    [("% Nothing yet.", "no rule in it"), (rule("_anchor_ [lemma=lex.a]") + "#BEGIN lex\na\n#END", "only its header")],
)
def test_a_file_that_can_find_nothing_is_pointed_out(rules, warning):
    with pytest.warns(ucxn.UcxnWarning, match=warning):
        assert layer(rules) == {}


def test_a_name_can_take_a_feature_but_cannot_break_misc():
    rules = rule("_anchor_ [upos=VERB]", '_anchor_.Cxn = "Test-" + _anchor_.lemma')
    assert layer(rules) == layer(rules, only="Test-be") == {"2": "Cxn=Test-be"}
    with pytest.raises(ucxn.UcxnError, match="cannot be written to MISC"):
        layer(rules, FOG.replace("\tbe\t", "\tbe|is\t"))


def test_languages_share_a_rule_and_differ_in_their_rows():
    write("mine/common/verbs.tsv", VERBS)
    shared = rule("_anchor_ [lemma=lex.lemma]; lex.lang = meta.lang", name='r (lex from "verbs.tsv")')
    write("mine/common/test.grs", shared)
    write("mine/universal/test.grs", rule("_anchor_ [upos=VERB]"))
    for language, keyword in (("en", "include"), ("de", "import")):
        write(f"mine/{language}/test.grs", f'{keyword} "../common/test.grs"')
    corpus = write("in.conllu", OWLS + CAKE)
    found = {
        lang: ucxn.search("Test", corpus, patterns="mine", lang=lang).sent_id.tolist() for lang in ("en", "de", "fi")
    }
    assert found == {"en": ["owls"], "de": ["cake"], "fi": ["owls", "cake"]}
    with pytest.raises(ucxn.UcxnError, match="--lang"):
        ucxn.search("Test", corpus, patterns="mine/en/test.grs")
    assert ucxn.count("mine/en/test.grs", write("mine/en/test.conllu", OWLS)) == 1  # its examples are English
    assert ucxn.constructions("mine/en").language.isna().all()  # named alone, it serves every language


def test_import_wraps_a_file_in_a_package():
    write("other.grs", EXISTENTIAL)
    explanation = ucxn.explain(
        write("in.conllu", FOG), "fog", patterns=write("p.grs", 'import "other.grs"' + EXISTENTIAL)
    )
    assert [verdict.rule for verdict in explanation.verdicts] == ["other.there_be", "there_be"]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('include "gone.grs"', "p.grs:1: there is no file gone.grs"),
        ('\ninclude "back.grs"', "back.grs:1: p.grs includes itself"),
        (rule("V []"), "p.grs:3: _anchor_ is not declared"),
        (rule("_anchor_ []", "_anchor_.Cxn = A; X.CxnElt = B", more="with { X [] }"), "X is not declared"),
        (rule("_anchor_ []", '_anchor_.Cxn = "A,B"'), "cannot be written"),
        (rule("_anchor_ [lemma=lex.a]|[upos=X]") + "#BEGIN lex\na\nb\n#END", "a lexicon cannot be used"),
    ],
)
def test_a_broken_rule_file_is_refused(rules, cause):
    write("back.grs", 'include "p.grs"')
    with pytest.raises(ucxn.UcxnError, match=cause):
        layer(rules)
