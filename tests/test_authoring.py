"""new, example, test and list."""

from pathlib import Path

import pytest
from samples import CAKE, EXISTENTIAL, FOG, FOG_LABELLED, OWLS, misc_of, rule, with_misc, write

import ucxn


@pytest.mark.parametrize(
    ("example", "kind"),
    [
        (FOG, "false hit"),
        (with_misc(OWLS, w2="Cxn=Existential-There"), "miss"),
        (with_misc(FOG, w2="Cxn=Existential-There", w1="CxnElt=2:Existential-There.Pivot"), "wrong elements"),
        (with_misc(FOG, w3="Cxn=Existential-There|CxnElt=3:Existential-There.Pivot"), "wrong anchor"),
        (FOG_LABELLED.replace("-There", "-Here"), "wrong name"),
    ],
)
def test_kinds_of_failure_are_told_apart(cli, example, kind):
    write("p.conllu", FOG_LABELLED + example)
    (result,) = ucxn.test(write("p.grs", EXISTENTIAL))
    assert [(failure.sentence.line, failure.difference.kind) for failure in result.failures] == [(7, kind)]
    outcome = cli("test", "p.grs")
    assert outcome.status == 1
    assert f"  {kind}" in outcome.out


def test_examples_and_near_misses_pass(cli):
    write("mine/p.conllu", FOG_LABELLED + OWLS)
    write("mine/p.grs", EXISTENTIAL)
    assert cli("test", "mine") == (0, f"ok   {Path('mine/p.grs')}: 1 rule, 1 example, 1 near miss\n1 file ok\n", "")


def test_a_rule_without_an_example_and_a_broken_example_are_found():
    write("p.conllu", FOG_LABELLED + with_misc(OWLS, w1="CxnElt=2:Existential-There.Pivot"))
    (result,) = ucxn.test(write("p.grs", EXISTENTIAL + rule("_anchor_ [lemma=exist]", name="exist")))
    assert [slip.split(": ")[0] for slip in result.slips] == ["p.conllu:9", "p.grs:5"]


def test_a_new_pattern_runs_at_once_and_overwrites_nothing(cli):
    assert ucxn.new("SharedObject-Plain", "mine") == (Path("mine/shared_object.grs"), Path("mine/shared_object.conllu"))
    ucxn.example("mine/shared_object.grs", write("a.conllu", OWLS), "owls")
    assert cli("test", "mine").status == 0
    assert "exists already" in cli("new", "SharedObject", "-o", "mine").err
    assert "not a construction name" in cli("new", "../up").err


@pytest.fixture
def example(cli):
    corpus = write("a.conllu", with_misc(FOG, w2="Cxn=rc-x|Gloss=be") + OWLS + CAKE.replace("\n", "\r\n"))
    return lambda *arguments: cli("example", write("p.grs", EXISTENTIAL), corpus, *arguments)


def test_a_hit_is_copied_with_just_the_labels_of_the_file(example):
    assert example("--sent", "fog").status == 0
    assert Path("p.conllu").read_text() == with_misc(FOG_LABELLED, w2="Cxn=Existential-There|Gloss=be")


def test_a_miss_is_copied_with_the_labels_that_it_should_get(example):
    assert "--near-miss" in example("--sent", "owls").err
    assert example("--sent", "owls", "--anchor", "hunt", "--element", "Pivot=5").status == 0
    assert misc_of(Path("p.conllu").read_text()) == {
        "2": "Cxn=Existential-There",
        "5": "CxnElt=2:Existential-There.Pivot",
    }
    assert "Did you mean mice" in example("--sent", "owls", "--anchor", "mise").err


@pytest.mark.parametrize("saved", [OWLS, OWLS[:-1], OWLS[:-2], OWLS.replace("\n", "\r\n")])
def test_examples_are_added_to_the_file_as_it_was_saved(example, saved):
    write("p.conllu", saved)
    example("--sent", "fog")
    example("--sent", "cake", "--near-miss")
    assert "Replaced" in example("--sent", "fog", "--near-miss").err
    expected = OWLS + with_misc(FOG, w2="Gloss=be") + CAKE
    assert Path("p.conllu").read_bytes().decode() == (expected.replace("\n", "\r\n") if "\r" in saved else expected)


def test_list_draws_on_comments_and_examples(cli):
    write("mine/en/p.conllu", FOG_LABELLED)
    header = "% Existential: something exists.\n% Existential-There: said with there.\n"
    other = rule("_anchor_ [lemma=exist]", '_anchor_.Cxn = "Existential-Verb"').replace("{\n", "{ % Fog exists.\n", 1)
    write("mine/en/p.grs", header + EXISTENTIAL + other)
    assert ucxn.constructions("mine").iloc[:, :5].to_numpy().tolist() == [
        ["Existential-There", "en", "Pivot", "said with there.", "There was fog"],
        ["Existential-Verb", "en", "", "something exists.", "Fog exists."],
    ]
    assert cli("list", "-p", "mine", "--only", "Existential-There").out.startswith("Existential-There  [en]  Pivot\n")
