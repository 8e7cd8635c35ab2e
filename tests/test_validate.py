import pytest
from samples import FOG, OWLS, rule, with_misc, write

import ucxn

GOOD = {"w5": "Cxn=A", "w4": "CxnElt=5:A.R"}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (GOOD, []),
        ({"w5": "Cxn=A,A#2", "w3": "CxnElt=5:A.R@f", "w4": "CxnElt=5:A#2.R@3-4"}, []),
        ({"w5": "Cxn=rc-wh-obj_xcomp"}, []),
        (GOOD | {"w1": "CxnElt=9:A.R"}, [(3, "error", "dangling element")]),
        (GOOD | {"w1": "CxnElt=2:A.R"}, [(3, "error", "dangling element")]),
        (GOOD | {"w3": "CxnElt=5:A#2.R"}, [(5, "error", "dangling element")]),
        (GOOD | {"w3": "CxnElt=mice:A.R"}, [(5, "error", "malformed element")]),
        (GOOD | {"w3": "CxnElt=5:A"}, [(5, "error", "malformed element")]),
        (GOOD | {"w3": "CxnElt=5:A.Q@x"}, [(5, "error", "malformed element")]),
        (GOOD | {"w3": "CxnElt=5:A.Q@4-3,5:A.S@3-9"}, [(5, "error", "malformed element")] * 2),
        ({"w1": "Cxn=free=rc"}, [(3, "error", "malformed name")]),
        (GOOD | {"w5": "Cxn=A,"}, [(7, "error", "empty value")]),
        (GOOD | {"w5": "Cxn=A|Cxn=rc"}, [(7, "error", "repeated key")]),
        (GOOD | {"w5": "Cxn=A,A"}, [(7, "error", "repeated value")]),
        ({"w5": "Cxn=A#2", "w4": "CxnElt=5:A#2.R"}, [(7, "error", "bad numbering")]),
        ({"w5": "Cxn=A#1,A#2", "w4": "CxnElt=5:A#1.R,5:A#2.R"}, [(7, "error", "bad numbering")]),
        (
            {"w5": "Cxn=A#1,A#2", "w3": "CxnElt=5:A#2.R", "w4": "CxnElt=5:A#1.R"},
            [(7, "warning", "numbered out of order")],
        ),
        (GOOD | {"w1": "CxnElt=5:A.Q"}, [(7, "warning", "anchor does not dominate")]),
        (GOOD | {"w3": "CxnElt=5:A.R"}, [(7, "warning", "repeated role")]),
        (GOOD | {"w5": "Cxn=A,A-B"}, [(7, "warning", "no elements"), (7, "warning", "two names of a family")]),
    ],
)
def test_each_fault_is_found_on_its_line(cli, fields, expected):
    corpus = write("a.conllu", with_misc(OWLS, **fields))
    assert list(ucxn.validate(corpus)[["line", "severity", "kind"]].itertuples(index=False)) == expected
    outcome = cli("validate", corpus)
    assert outcome.status == any(severity == "error" for _, severity, _ in expected)
    assert [line.split(": ")[0] for line in outcome.out.splitlines()] == [f"a.conllu:{line}" for line, *_ in expected]


@pytest.mark.parametrize("token", ["1-2", "0.1"])
def test_only_words_carry_the_layer(token):
    corpus = write("a.conllu", OWLS.replace("1\tOwls", token + "\t_" * 8 + "\tCxn=A\n1\tOwls"))
    assert ucxn.validate(corpus).kind.tolist() == ["not a word"]


def test_a_kind_can_be_ignored(cli):
    file = write("a.conllu", with_misc(FOG, w2="Cxn=rc-x:y"))
    assert [
        cli("validate", file, *options).status for options in ([], ["--ignore", "malformed name"], ["--ignore", "x"])
    ] == [1, 0, 2]


def test_our_own_numbering_is_in_order_where_one_construct_has_more_elements():
    fewer = rule("_anchor_ -[expl]-> T", "_anchor_.Cxn = A; T.CxnElt = B", "fewer")
    more = rule("_anchor_ -[expl]-> T; _anchor_ -[nsubj]-> P", "_anchor_.Cxn = A; T.CxnElt = B; P.CxnElt = C", "more")
    text = ucxn.annotate(FOG, patterns=write("p.grs", fewer + more))
    assert "2:A#2.C" in text
    assert ucxn.validate(text).empty
