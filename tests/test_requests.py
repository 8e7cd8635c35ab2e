"""The request language, on sentences small enough to work the answers out by eye."""

import pytest
from samples import sentence, write

import ucxn

pytestmark = pytest.mark.filterwarnings("ignore::ucxn.UcxnWarning")

TREE = """\
# sent_id = one
# genre = news
# genre = second
# speaker-id = 7
1-2\tShe's\t_\t_\t_\t_\t_\t_\t_\t_
1\tShe\tshe\tPRON\tPRP$\tCase=Nom|Person=3|PronType=Int,Rel\t3\tnsubj:pass\t3:nsubj:pass|5.1:nsubj\tCase=Acc|Duration=120.0
2\t's\tbe\tAUX\tVBZ\tNumber[psor]=Sing\t3\taux:pass\t3:aux:pass\twordform=is|Duration=80
3\tsent\tsend\tVERB\tVBN\tExtPos=ADJ\t0\troot\t0:root\t_
4\t_\t_\tSYM\t_\t_\t3\tobj\t3:obj\tGloss=7
5\t,\t,\tPUNCT\t,\t_\t6\tpunct\t6:punct\t_
5.1\tsent\tsend\tVERB\t_\t_\t_\t_\t3:conj:and\t_
6\tÉté\tété\tNOUN\tNN\t_\t3\tconj\t5.1:obl:in:gen\t_

"""


def words(request, enhanced=False):
    """The IDs that W takes."""
    return " ".join(ucxn.search(request, write("in.conllu", TREE), enhanced=enhanced)["W.id"])


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("", "0 1 2 3 4 5 6"),
        ("upos", "1 2 3 4 5 6"),
        ("!lemma", "0 4"),
        ("form=__0__", "0"),
        ('form="_"', "4"),
        ('lemma="_"', ""),
        ("Case<>Acc", "1"),
        ("Case=Nom, __MISC__Case=Acc,", "1"),
        ("PronType=Int", ""),
        ('PronType="Int,Rel"', "1"),
        ("Number__psor=Sing", "2"),
        ("xpos=PRP$", "1"),
        ("Person=3.0", "1"),
        ("Gloss=007", "4"),
        ("Duration=120", "1"),
        ("ExtPos=ADJ/upos=NOUN", "3 6"),
        ('textform="She\'s"', "1"),
        ("textform=_", "2"),
        ("wordform=is|UNDERSCORE", "2 4"),
        ("__RAW_MISC__", ""),
        ('form="*"', ""),
        ('lemma=re"..."', "1 6"),
        (r'form=re"s\|sent"', "3"),
        ('form=re"s|sent"', ""),
        (r'lemma=re"\(.\)t\1"', "6"),
        (r'form=re"[]\,]+"', "5"),
        (r'form=re"\bS[^0-9]*?"', "1"),
        ('form<>re".*e.*"', "0 2 4 5 6"),
        ("form=/éTÉ|s/i", "6"),
        (r"form=/[[:upper:]]\w{2}/", "1 6"),
    ],
)
def test_node_tests(test, expected):
    assert words(f"pattern {{ W [{test}] }}") == expected


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("H -[nsubj]-> W", ""),
        ("H -[1=nsubj|aux]-> W", "1 2"),
        ("H -[^obj|punct|root]-> W", "1 2 6"),
        ('H -[2="pass", 1<>aux]-> W', "1"),
        ("W -[punct]-> *", "6"),
        ("* -[!2]-> W; W []", "3 4 5 6"),
        ("e: H -> W; e.delta = -2", "1"),
        ('e: H -> W; e.label = "aux:pass"; !e.label', "2"),
        ("e: H -[conj]-> D; W []; W << e", "4 5"),
        ("W []; W.Duration > 100", "1"),
        ("W []; W.__id__ = 3", ""),
        ("W []; 2 ≥ W.__id__", "0 1 2"),
        ('W []; W.ExtPos/upos = "ADJ"', "3"),
        ("A [lemma=send]; W$ [upos<>PRON|AUX]; A ->> W$; W []; delta(W, W$) = 0", "4 5 6"),
        ("W []; proj_size(W) = 5; constituent_size(W) = 4; height(W) = 2", "3"),
        ("W [upos=VERB]; meta.genre = news; meta.speaker-id = 7; !meta.text; global.is_tree", "3"),
    ],
)
def test_clauses(clauses, expected):
    is_declared = "" if "W [" in clauses or "-> W" in clauses else "W [];"
    assert words(f"pattern {{ {is_declared} {clauses} }}") == expected


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("pattern { H -[E:nsubj]-> W }", "1"),
        ('pattern { H -[1=obl, 2="in:gen", enhanced=yes]-> W }', "6"),
        ("pattern { H -> W; W [lemma=be] }", "2"),
        ("pattern { e: H -> W; W [lemma=be] }", "2 2"),
        ("pattern { W [wordform=__EMPTY__] }", "5.1"),
        ("pattern { A [upos=PUNCT]; W []; A < W }", "5.1"),
        ("pattern { W [upos=VERB]; B [lemma=she]; W ->> B } global { is_not_tree }", "3 5.1"),
    ],
)
def test_the_enhanced_graph(request_text, expected):
    assert words(request_text, enhanced=True) == expected


def test_injectivity_reaches_into_filters():
    assert words("pattern { W -[obj]-> O } without { W -[obj]-> X }") == "3"
    assert words("pattern { W -[obj]-> O } without { W -[obj]-> X$ }") == ""


@pytest.mark.parametrize(
    ("request_text", "count"),
    [("", 1), ("pattern { }", 1), ("with { }", 1), ("without { }", 0), ("global { genre = second }", 0)],
)
def test_a_request_without_nodes_matches_sentences(request_text, count):
    assert ucxn.count(write("request.req", request_text), write("in.conllu", TREE)) == count


@pytest.mark.parametrize(
    "clauses",
    ["A -[E:obj]-> B", "A -[enhanced=yes]-> B", 'A -[re"E:.*"]-> B', "e: A -> B; e.enhanced", "A []; * -[E:ref]-> A"],
)
def test_a_clause_for_enhanced_edges_names_the_option(clauses):
    with pytest.raises(ucxn.UcxnError, match="--enhanced"):
        words(f"pattern {{ {clauses} }}")


@pytest.mark.parametrize(
    ("request_text", "cause"),
    [
        ("pattern { W [upos=X]; W [upos=SYM] }", "contradicts"),
        ("pattern { W [Case]; W [!Case] }", "contradicts"),
        ("pattern { W [upos=X]; W.upos <> X }", "contradicts"),
        ("pattern { W [] } with { X [upos=X]; X [upos=SYM] }", "contradicts"),
        ('pattern { W [form=re"a"]; W [form=b] }', "cannot merge"),
        ("pattern { W -> * }", "W is not declared"),
        ("pattern { W []; meta [] }", "stands for the sentence's comments"),
        ("pattern { W: A -> W }", "in use already"),
        ("pattern { e: A -> W } with { e: W -> B }", "in use already"),
        ("pattern { e: A -> W; e < W }", "is an edge"),
        ("pattern { A -> W; A >< W }", "compares two named edges"),
        ("pattern { W []; W.Person < 3 }", "Person is text"),
        ('pattern { e: A -> W; e.length = re"1" }', "is a number"),
        ("pattern { W []; W.Duration }", "is a number"),
        ("pattern { W []; height(W) = 1.5 }", "whole number"),
        ("pattern { W []; delta(W) = 1 }", "two nodes"),
        ("pattern { W []; !global.is_tree }", "negated in its name"),
        ("global { is_tre }", "Did you mean is_tree"),
        ("pattern { W [form=/(?=a)a/] }", "look-around"),
        (r"pattern { W [form=/(a)\1/] }", "back-references"),
        (r"pattern { W [form=/\p{L}/] }", "no \\\\p"),
        (r'pattern { W [form=re"\(a"] }', "not closed"),
        ('pattern { W [form=re"[a"] }', "not closed"),
        ("pattern { A -[2=in:gen]-> W }", "quote the value"),
        ("pattern { W [!from] }", "reserved word"),
        ('global { genre <> re"n.*" }', "Write without"),
        ("pattern { rule [] }", "reserved word"),
        ("pattern { W [] } commands { }", "commands belong in a rule"),
    ],
)
def test_what_grew_refuses_is_refused(request_text, cause):
    with pytest.raises(ucxn.UcxnError, match=cause) as caught:
        words(request_text)
    assert caught.value.excerpt.endswith("^")


def test_a_numeric_feature_must_be_a_number():
    with pytest.raises(ucxn.UcxnError, match=r"in.conllu:7: Duration=long is not a number"):
        ucxn.count("pattern { W []; W.Duration > 1 }", write("in.conllu", TREE.replace("=80", "=long")))


def test_a_pattern_that_is_too_loose_is_refused_with_the_sentence(monkeypatch):
    monkeypatch.setattr("ucxn.limits.PARTIAL_MATCHES", 500_000)
    flat = sentence("w/w/X/0/root " + "w/w/X/1/dep " * 59)
    with pytest.raises(ucxn.UcxnError, match=r"too loose.* in.conllu:1\b"):
        ucxn.count("pattern { A []; B []; C []; D []; E []; F [] }", write("in.conllu", flat))


def test_a_regular_expression_that_backtracks_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr("ucxn.limits.SECONDS_PER_VALUE", 0.05)
    corpus = write("in.conllu", sentence("a" * 80 + "b/a/X/0/root"))
    with pytest.raises(ucxn.UcxnError, match="repetition inside a repetition"):
        ucxn.count("pattern { W [form=/(a|aa)+(a|aa)+/] }", corpus)
