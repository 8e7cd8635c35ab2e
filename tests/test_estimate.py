import pandas as pd
import pytest
from samples import EXISTENTIAL, FOG, OWLS, fogs, sentence, write

import ucxn
from ucxn.verbs.estimate import corrected

TWO_RULES = "".join(
    EXISTENTIAL.replace("there_be", name)
    .replace("-There", f"-{name}")
    .replace("-> P", f'-> P; P [form=re".*[{ends}]"]')
    for name, ends in (("Low", "0-4"), ("High", "5-9"))
)


@pytest.fixture(autouse=True)
def _corpus(_in_scratch_folder):
    write("a.conllu", fogs(400) + OWLS * 600)
    write("p.grs", EXISTENTIAL)


def review(name, verdicts, inputs="a.conllu", **options):
    sample = ucxn.export(inputs, sample=len(verdicts), **{"annotate": True, "patterns": "p.grs"} | options)
    sample["verdict"] = verdicts
    sample.to_csv(name, index=False)
    return sample


def estimate(*sheets, **options):
    return ucxn.estimate("a.conllu", sheets, patterns="p.grs", **options)


def test_the_figures_of_potts():
    _, count = corrected(5, 1000, 5_814_960)
    assert [round(count.value), round(count.low, -1), round(count.high, -1)] == [29_075, 12_430, 67_750]
    assert round(100 * count.value / 90_739_117, 3) == 0.032


def test_precision_count_and_rate(cli):
    review("s.csv", ["yes"] * 15 + ["no"] * 5)
    table = estimate("s.csv").precision
    assert table[["level", "construction"]].to_numpy().tolist() == [
        ["family", "Existential"],
        ["name", "Existential-There"],
        ["rule", "Existential"],
    ]
    wilson = [0.75, 0.5313, 0.8881]  # (p + z²/2n ± z √(p(1-p)/n + z²/4n²)) / (1 + z²/n)
    assert table.iloc[2, 2:7].tolist() == ["there_be", 400, 20, 15, 0]
    assert table.iloc[2, 7:-1].tolist() == pytest.approx(
        [share * n for n in (1, 400, 400) for share in wilson], rel=1e-4
    )
    assert estimate("s.csv", per="words").precision.rate[0] == pytest.approx(300 / 4200 * 10_000)
    assert "15/20  0.75 [0.53–0.89]" in cli("estimate", "a.conllu", "-p", "p.grs", "--decisions", "s.csv").out


@pytest.mark.filterwarnings("ignore:.*reviewers are tied")
def test_hand_picked_decisions_stay_out():
    sample = review("s.csv", ["yes"] * 20)
    picked = ucxn.export("a.conllu", annotate=True, patterns="p.grs").assign(verdict="no")
    picked.to_csv("picked.csv", index=False)
    with pytest.raises(ucxn.UcxnError, match="no verdict here comes from a random sample"):
        estimate("picked.csv")
    assert estimate("s.csv", "picked.csv").precision.iloc[0, 4:8].tolist() == [len(sample), 20, 0, 1.0]


def test_a_sample_of_one_subtype_does_not_bias_its_family():
    write("p.grs", TWO_RULES)
    review("all.csv", ["yes"] * 20)
    review("high.csv", ["yes"] * 100, only="Existential-High", seed=1)
    with pytest.warns(ucxn.UcxnWarning, match="add --only Existential-High"):
        table = estimate("all.csv", "high.csv").precision
    reviewed = table.query("level != 'rule'").set_index("construction").reviewed
    assert reviewed["Existential-High"] >= 100
    assert reviewed["Existential"] <= 25
    assert estimate("high.csv", only="Existential-High").precision.loc[0, ["count", "rate"]].tolist() == [200, 200]


def test_a_sample_of_other_input_is_not_stretched_over_this():
    review("s.csv", ["yes"] * 20, write("part.conllu", fogs(20)))
    with pytest.warns(ucxn.UcxnWarning, match="no fair sample of these hits"):
        assert estimate("s.csv").precision.reviewed[0] <= 2


def test_a_sample_outlasts_a_narrowing_of_the_rules():
    sample = review("s.csv", ["yes"] * 40)
    write("p.grs", EXISTENTIAL.replace("-> P", '-> P; P [form=re".*[0-4]"]'))
    with pytest.warns(ucxn.UcxnWarning, match="no longer a hit"):
        row = estimate("s.csv").precision.iloc[0]
    assert (row.hits, row.reviewed) == (200, sample.sent_id.str.contains("[0-4]$").sum())


def test_a_sample_drawn_by_other_means_is_taken_on_trust():
    table = ucxn.export("a.conllu", annotate=True, patterns="p.grs").sample(10, random_state=1)
    table.assign(verdict=[1, 0] * 5, sample="from R").to_csv("s.csv", index=False)
    assert estimate("s.csv").precision["count"][0] == 200


def test_a_sample_of_the_layer_still_holds_after_its_decisions_are_applied():
    ucxn.annotate("a.conllu", in_place=True, patterns="p.grs")
    review("s.csv", ["yes", "no"] * 10, annotate=False, patterns=())
    before = ucxn.estimate("a.conllu", "s.csv").precision
    ucxn.annotate("a.conllu", in_place=True, patterns="p.grs", decisions="s.csv")
    pd.testing.assert_frame_equal(ucxn.estimate("a.conllu", "s.csv").precision, before)
    assert before["count"][0] == 200


def test_unanswered_rows_and_a_complete_review():
    review("s.csv", ["yes", "", "skip", "no", "", ""])
    with pytest.warns(ucxn.UcxnWarning, match="2 of 4 sampled hits of Existential have no verdict"):
        assert estimate("s.csv").precision.iloc[0, 4:8].tolist() == [2, 1, 2, 0.5]
    review("s.csv", ["yes", "yes", "yes", "no"] * 100)
    assert estimate("s.csv").precision.loc[0, ["count", "count.low", "count.high"]].tolist() == [300] * 3


def test_agreement(cli):
    # Both yes 20, both no 15, and 5 and 10 apart: agreement is 0.7, chance 0.5, and so kappa 0.4.
    review("first.csv", ["yes"] * 25 + ["no"] * 25)
    review("second.csv", ["yes"] * 20 + ["no"] * 5 + ["yes"] * 10 + ["no"] * 15)
    with pytest.warns(ucxn.UcxnWarning, match="tied|no verdict"):
        (row,) = estimate("first.csv", "second.csv").agreement.itertuples(index=False)
    assert row == ("first", "second", 50, 35, 0.7, pytest.approx(0.4))
    options = "--decisions first.csv --decisions second.csv -p p.grs --agreement --format csv"
    assert cli("estimate", "a.conllu", *options.split()).out.endswith("first,second,50,35,0.7,0.4\n")


def test_a_sample_may_hold_labels_that_no_pattern_defines():
    write("en_own-ud-test.conllu", fogs(3) + OWLS.replace("\t_\n", "\tCxn=rc-wh\n", 1))
    write("en_other-ud-test.conllu", OWLS * 9)
    inputs = ["en_own-ud-test.conllu", "en_other-ud-test.conllu"]
    review("s.csv", ["yes"] * 4, inputs)
    table = ucxn.estimate(inputs, "s.csv", patterns="p.grs").precision.query("level == 'family'")
    # The label's rate is of the one treebank that has it.
    assert table[["construction", "count", "rate"]].to_numpy().tolist() == [
        ["Existential", 3, pytest.approx(3000 / 13)],
        ["rc", 1, 250],
    ]


def test_blanked_text_is_left_out():
    write("a.conllu", fogs(4) + sentence("_/_/PRON/2/expl _/_/VERB/0/root _/_/NOUN/2/nsubj"))
    review("s.csv", ["yes"] * 4)
    with pytest.warns(ucxn.UcxnWarning, match="blanked out in a. Those sentences are left out"):
        assert estimate("s.csv").precision.loc[0, ["count", "rate"]].tolist() == [4, 1000]


def test_a_line_of_underscores_is_no_blanked_text():
    write("a.conllu", fogs(39) + sentence("_/_/X/0/root _/_/X/1/dep _/_/X/1/dep"))
    review("s.csv", ["yes"] * 4)
    assert estimate("s.csv").precision.rate[0] == 975


def test_the_rate_of_a_name_or_rule_is_of_the_languages_that_have_it():
    (
        write("mine/en/a.grs", EXISTENTIAL),
        write("mine/fi/a.grs", EXISTENTIAL.replace("-There", "-Fi").replace("there_be", "fi")),
    )
    inputs = [write("en_a-ud-test.conllu", fogs(4)), write("fi_a-ud-test.conllu", FOG + OWLS * 3)]
    review("s.csv", ["yes"] * 5, inputs, patterns="mine")
    assert ucxn.estimate(inputs, "s.csv", patterns="mine").precision.rate.tolist() == [625, 250, 1000, 250, 1000]


def test_a_sample_is_not_stretched_over_a_small_treebank_that_it_left_out():
    review("s.csv", ["yes"] * 200)
    write("fi_other-ud-test.conllu", fogs(20).replace("There", "Here"))
    with pytest.warns(ucxn.UcxnWarning, match="no fair sample of these hits"):
        row = ucxn.estimate(["a.conllu", "fi_other-ud-test.conllu"], "s.csv", patterns="p.grs").precision.iloc[0]
    assert (row.hits, row.unanswered) == (420, 0)
    assert row.reviewed < 100


def test_the_rate_of_a_layer_is_of_the_text_that_report_divides_by():
    write("ud/en_a-ud-test.conllu", fogs(4) + OWLS * 4), write("ud/fi_b-ud-test.conllu", OWLS * 12)
    ucxn.annotate("ud", in_place=True, patterns="p.grs")
    review("s.csv", ["yes"] * 4, "ud/en_a-ud-test.conllu", annotate=False, patterns=())
    with pytest.warns(ucxn.UcxnWarning, match="no construction layer in UD_Finnish-B"):
        assert ucxn.estimate("ud", "s.csv").precision.rate[0] == 500


def test_rejections_make_no_hits_in_a_corpus_that_lacks_the_layer():
    ucxn.annotate("a.conllu", "b.conllu", patterns="p.grs")
    review("s.csv", ["yes", "no"] * 5, "b.conllu", annotate=False, patterns=())
    with pytest.warns(ucxn.UcxnWarning, match="Add --annotate|left out"):
        assert ucxn.estimate("a.conllu", "s.csv").precision.empty
