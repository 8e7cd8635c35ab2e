from fractions import Fraction
from math import comb, log, log10

import pytest
from samples import OWLS, rule, sentence, write

import ucxn

OPTIONS = {"annotate": True, "patterns": "p.grs"}


def clause(verb, has_object):
    return sentence(f"we/we/PRON/2/nsubj {verb}/{verb}/VERB/0/root it/it/PRON/2/{'obj' if has_object else 'obl'}")


@pytest.fixture(autouse=True)
def _corpus(_in_scratch_folder):
    uses = [("push", True, 9), ("push", False, 1), ("sit", True, 1), ("sit", False, 39), ("sneeze", True, 2)]
    write("en_a-ud-test.conllu", "".join(clause(verb, has_object) * times for verb, has_object, times in uses))
    commands = '_anchor_.Cxn = "Transitive"; _anchor_.CxnElt = "V"; O.CxnElt = "Object"'
    write("p.grs", rule("_anchor_ -[obj]-> O", commands))


def by_hand(in_slot, in_corpus, slot, words):
    """Fisher's tail in exact fractions, and G² from its definition."""
    is_attracted = in_slot * words >= slot * in_corpus
    tail = range(in_slot, min(slot, in_corpus) + 1) if is_attracted else range(in_slot + 1)
    p = Fraction(sum(comb(in_corpus, k) * comb(words - in_corpus, slot - k) for k in tail), comb(words, slot))
    cells = [
        (in_slot, slot * in_corpus),
        (slot - in_slot, slot * (words - in_corpus)),
        (in_corpus - in_slot, (words - slot) * in_corpus),
        (words - slot - in_corpus + in_slot, (words - slot) * (words - in_corpus)),
    ]
    g2 = 2 * sum(seen * log(seen * words / product) for seen, product in cells if seen)
    sign = 1 if is_attracted else -1
    return [slot * in_corpus / words, sign * (log10(p.denominator) - log10(p.numerator)), sign * g2]


def test_lemmas_are_ranked_by_attraction():
    table = ucxn.fillers("Transitive.V", ".", **OPTIONS)
    assert table[["lemma", "in_slot", "in_corpus"]].to_numpy().tolist() == [
        ["push", 9, 10],
        ["sneeze", 2, 2],
        ["sit", 1, 40],
    ]
    for row in table.itertuples():
        assert [row.expected, row.fisher, row.log_likelihood] == pytest.approx(
            by_hand(row.in_slot, row.in_corpus, 12, 156)
        )


def test_a_strong_attraction_does_not_overflow():
    write("en_a-ud-test.conllu", clause("push", True) * 900 + clause("sit", False) * 3000)
    assert ucxn.fillers("Transitive.anchor", ".", **OPTIONS).fisher[0] == pytest.approx(
        by_hand(900, 900, 900, 11700)[1]
    )


def test_relations_are_compared_with_other_words():
    fronted = sentence("what/what/PRON/2/obj see/see/VERB/0/root")
    write("en_a-ud-test.conllu", fronted * 3 + clause("see", True).replace("it\tit", "what\twhat") + OWLS)
    write("p.grs", rule("_anchor_ -> W; W [lemma=what]", '_anchor_.Cxn = "Question"; W.CxnElt = "Wh"'))
    row = ucxn.fillers("Question.Wh", ".", by="relation", **OPTIONS).iloc[0, 1:-1]
    assert row.tolist() == ["obj", 4, 3, 1, 0.75, 0, 1, 0.0]


def test_each_language_is_compared_with_its_own_text():
    write("de_b-ud-test.conllu", clause("push", True) + clause("push", False) * 4)
    table = ucxn.fillers("Transitive.V", ".", limit=1, **OPTIONS)
    assert table[["language", "in_corpus"]].to_numpy().tolist() == [["English", 10], ["German", 5]]


def test_the_terminal_gets_both_tables(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lemmas, relations = cli("fillers", "Transitive.Object", ".", "--annotate", "-p", "p.grs").out.split("\n\n")
    assert lemmas.splitlines()[-1].split()[:3] == ["it", "12", "52"]
    assert relations.splitlines()[-2].split()[:4] == ["obj", "12", "0", "12"]


@pytest.mark.parametrize(
    ("slot", "cause"),
    [("Transitive", "NAME.ROLE"), ("Transitive.Objet", "Did you mean Object"), ("Transitve.V", "Did you")],
)
def test_slips(slot, cause):
    with pytest.raises(ucxn.UcxnError, match=cause):
        ucxn.fillers(slot, ".", **OPTIONS)


def test_blanked_sentences_are_left_out():
    whole = ucxn.fillers("Transitive.V", "en_a-ud-test.conllu", **OPTIONS)
    write("en_b-ud-test.conllu", sentence("_/_/PRON/2/nsubj _/_/VERB/0/root _/_/PRON/2/obj") * 5)
    with pytest.warns(ucxn.UcxnWarning, match="blanked out in UD_English-B"):
        assert ucxn.fillers("Transitive.V", "en_*.conllu", **OPTIONS).equals(whole)
