"""Merging with the labels that a file has already."""

import io

import pytest
from samples import EXISTENTIAL, FOG, FOG_LABELLED, OWLS, misc_of, rule, with_misc, write

import ucxn
from ucxn.layer.labels import CXN, ELEMENT, edit_field


def annotated(text, rules=EXISTENTIAL, **options):
    output = io.BytesIO()
    summary = ucxn.annotate(write("in.conllu", text), output, patterns=write("p.grs", rules), **options)
    return output.getvalue().decode(), summary


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("_", "Cxn=M"),
        ("CorrectForm=x|SpaceAfter=No", "CorrectForm=x|Cxn=M|SpaceAfter=No"),
        ("align=1|Zed=2|bare", "align=1|Cxn=M|Zed=2|bare"),
        ("|bare|bare|A=", "|bare|bare|A=|Cxn=M"),
        ("CxnElt=2:A.B", "Cxn=M|CxnElt=2:A.B"),
        ("Cxn=A,rc-x:y", "Cxn=A,M,rc-x:y"),
        ("Cxn=Z,A", "Cxn=M,Z,A"),
        ("Cxn=A|X=1|Cxn=Z", "Cxn=A,M|X=1|Cxn=Z"),
        ("\u200b_", "Cxn=M|\u200b_"),
        ("_ \r", "Cxn=M \r"),
    ],
)
def test_a_label_goes_in_its_place_and_comes_out_again(old, new):
    assert edit_field(old, ((CXN, "M"),)) == new
    assert edit_field(new, (), ((CXN, "M"),)) == old


def test_elements_are_sorted_by_anchor_number_then_name_number_and_role():
    ordered = ["2:B.R", "10:A#2.R", "10:A#10.Q", "10:A#10.R", "10:A-B.R"]
    assert edit_field("_", tuple((ELEMENT, value) for value in reversed(ordered))) == "CxnElt=" + ",".join(ordered)


@pytest.mark.parametrize(
    "old",
    [{"w2": "Cxn=Existential-ByHand"}, {"w3": "CxnElt=2:Existential.Pivot"}, {"w2": "Cxn=A|Cxn=Existential"}],
)
def test_an_existing_label_of_the_family_wins(old):
    assert annotated(with_misc(FOG, **old))[0] == with_misc(FOG, **old)


def test_the_summary_tells_how_the_patterns_disagree():
    text = FOG_LABELLED + with_misc(FOG, w2="Cxn=Existential-ByHand") + with_misc(OWLS, w2="Cxn=Existential,rc-x") + FOG
    _, summary = annotated(text)
    assert summary.added == {"Existential-There": 1}
    assert summary.kept.total() == 4
    assert (summary.not_found, summary.found_otherwise) == ({"Existential": 1}, {"Existential-ByHand": 1})


def test_replace_redoes_its_families_with_their_dangling_elements():
    old = with_misc(
        FOG,
        w1="CxnElt=9:Existential.Pivot,be:Existential.X",
        w2="Z=1|Cxn=Existential-Old,rc-x",
        w3="CxnElt=2:Existential-Old.Pivot,7:Other.X",
    )
    new, summary = annotated(old, replace=True)
    assert misc_of(new) == {"2": "Z=1|Cxn=Existential-There,rc-x", "3": "CxnElt=2:Existential-There.Pivot,7:Other.X"}
    assert (summary.removed, summary.kept) == ({"Existential-Old": 1}, {"rc-x": 1})


def test_replace_with_only_redoes_just_those_names():
    old = with_misc(OWLS, w1="Cxn=Existential-There-Sub", w2="Cxn=Existential-Thereabouts")
    assert misc_of(annotated(old, replace=True, only="Existential-There")[0]) == {"2": "Cxn=Existential-Thereabouts"}


def test_replace_does_not_rewrite_a_sentence_only_to_renumber_it():
    rules = rule("_anchor_ -[amod]-> A", "_anchor_.Cxn = Test; A.CxnElt = A")
    published = with_misc(OWLS, w3="CxnElt=5:Test#2.A", w4="CxnElt=5:Test.A", w5="Z=1|Cxn=Test,Test#2")
    new, summary = annotated(published, rules, replace=True)
    assert (new, summary.changed) == (published, [])


def test_rules_never_see_the_layer():
    with pytest.warns(ucxn.UcxnWarning, match="rules never see Cxn"):
        assert annotated(FOG_LABELLED, rule("_anchor_ [Cxn]"))[0] == FOG_LABELLED
    assert ucxn.count("pattern { W [Cxn] }", "in.conllu") == 1
