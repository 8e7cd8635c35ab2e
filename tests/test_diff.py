import gzip

import pytest
from samples import CAKE, FOG, FOG_LABELLED, OWLS, with_misc, write

import ucxn

SUBTYPE = FOG_LABELLED.replace("-There", "-Here")
EXTRA = with_misc(
    OWLS, w2="Cxn=Existential-There", w1="CxnElt=2:Existential-There.Pivot", w5="CxnElt=2:Existential-There.Pivot@f"
)


@pytest.fixture
def sides():
    return write("a.conllu", FOG_LABELLED * 2 + OWLS + CAKE), write("b.conllu", FOG_LABELLED + SUBTYPE + EXTRA + CAKE)


def test_scores_for_anchors_and_elements(sides):
    by_family = ucxn.diff(*sides).scores.set_index("family").loc["Existential"]
    assert by_family.tolist() == pytest.approx([2, 3, 2 / 3, 1, 0.8, 2, 4, 0.5, 1, 2 / 3])
    by_name = ucxn.diff(*sides, level="name").scores.set_index("name")
    assert by_name.anchors_f1.to_dict() == {"Existential-Here": 0, "Existential-There": 0.5, "(all)": 0.4}


def test_the_differing_sentences_follow(cli, sides):
    outcome = cli("diff", *sides)
    assert outcome.status == 1
    assert outcome.out.endswith(
        "    + B Existential-There on 2:hunt; Pivot 1:Owls, Pivot@f 5:mice\n2 of 4 sentences differ\n"
    )
    assert cli("diff", *sides, "--format", "csv", "--sentences").out.splitlines()[1] == (
        "b.conllu,7,fog,wrong name,Existential-There on 2:was; Pivot 3:fog,"
        "Existential-Here on 2:was; Pivot 3:fog,There was fog"
    )
    unused = cli("diff", *sides, "--only", "NPN")
    assert (unused.status, "no label NPN" in unused.err) == (0, True)


def test_numbering_and_saving_make_no_difference(cli):
    ours = with_misc(OWLS, w3="CxnElt=5:A#1.R", w4="CxnElt=5:A#2.R", w5="Cxn=A#1,A#2")
    theirs = with_misc(OWLS, w3="CxnElt=5:A#2.R", w4="CxnElt=5:A.R", w5="Cxn=A,A#2").replace("\n", "\r\n")
    assert cli("diff", write("a.conllu", ours), write("b.conllu.gz", gzip.compress(theirs.encode()))).status == 0


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (
            FOG + OWLS.replace("\tgrey\t", "\tgray\t", 1),
            "a.conllu:7: sentence owls differs .* word 4 is 'grey' here and 'gray' there",
        ),
        (FOG, "a.conllu:7: sentence owls comes after"),
        (FOG + OWLS + CAKE, "b.conllu:15: sentence cake comes after"),
    ],
)
def test_other_sentences_are_refused(other, cause):
    with pytest.raises(ucxn.UcxnError, match=cause):
        ucxn.diff(write("a.conllu", FOG + OWLS), write("b.conllu", other))
