import csv
import io
from functools import partial
from pathlib import Path

import pytest
from samples import EXISTENTIAL, FOG, FOG_LABELLED, OWLS, rule, sentence, with_misc, write

import ucxn
from ucxn.run import Runner


@pytest.fixture(autouse=True)
def _release(_in_scratch_folder):
    numbered = with_misc(OWLS, w2="Cxn=Existential-Old,Existential-Old#2,rc-x")
    write("ud/UD_English-EWT/en_ewt-ud-dev.conllu", FOG_LABELLED + FOG)
    write("ud/UD_English-EWT/en_ewt-ud-train.conllu", numbered)
    write("ud/UD_English-GUM/en_gum-ud-dev.conllu", FOG_LABELLED)
    write("ud/grc_proiel-ud-dev.conllu", OWLS)
    write("mine/en/existential.grs", EXISTENTIAL)


def rows(outcome):
    return [row[:-1] for row in csv.reader(io.StringIO(outcome.out))]


def test_the_layer_in_the_files_is_counted_by_treebank(cli):
    outcome = cli("report", "ud", "--format", "csv")
    assert rows(outcome) == [
        ["treebank", "sentences", "words", "Existential", "rc"],
        ["UD_Ancient_Greek-PROIEL", "1", "5", "", ""],
        ["UD_English-EWT", "3", "11", "3", "1"],
        ["UD_English-GUM", "1", "3", "1", ""],
    ]
    assert "no construction layer in UD_Ancient_Greek-PROIEL. Add --annotate" in outcome.err


def test_annotate_counts_what_replace_would_leave(cli):
    assert rows(
        cli("report", "ud", "--annotate", "-p", "mine", "--by", "language", "--level", "name", "--format", "csv")
    ) == [
        ["language", "sentences", "words", "Existential-There", "rc-x"],
        ["Ancient Greek", "1", "5", "", ""],
        ["English", "4", "14", "3", "1"],
    ]


def test_a_pattern_that_finds_nothing_gives_zero():
    table = ucxn.report(write("en_x-ud-test.conllu", OWLS), annotate=True, patterns="mine")
    assert table.iloc[0, :4].tolist() == ["UD_English-X", 1, 5, 0]


def test_the_signature_follows_the_patterns():
    def signature():
        return ucxn.report("ud", annotate=True, patterns="mine").signature[0]

    before = signature()
    assert signature() == before
    write("mine/en/existential.grs", EXISTENTIAL.replace("[lemma=be]", "[]"))
    assert signature() != before


def test_the_terminal_table_fits_the_terminal(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    *table, _, _ = cli("report", "ud", "--level", "name").out.splitlines()
    assert max(map(len, table)) <= 50
    assert all(word in " ".join(table) for word in ("Existential-Old", "Existential-There", "rc-x", "UD_English-GUM"))


def test_the_output_file_is_never_an_input(cli):
    assert cli("report", "ud", "-o", "counts.csv").status == 0
    assert Path("counts.csv").read_text().startswith("treebank,sentences,")
    assert cli("report", "ud", "--format", "csv", "-o", "ud/grc_proiel-ud-dev.conllu").status == 2
    assert Path("ud/grc_proiel-ud-dev.conllu").read_text() == OWLS


def test_other_groupings():
    def groups(by):
        table = ucxn.report("ud", annotate=True, patterns="mine", by=by)
        return dict(zip(table[by], table.sentences, strict=True))

    write("ud/UD_English-GUM/en_gum-ud-test.conllu", "# genre = news\n" + FOG + "# genre = news\n" + OWLS)
    assert groups("language-family") == {"Indo-European": 7}
    assert groups("split") == {"dev": 4, "test": 2, "train": 1}
    assert groups("file")[str(Path("ud/grc_proiel-ud-dev.conllu"))] == 1
    assert groups("meta.genre") == {"__undefined__": 5, "news": 2}
    with pytest.warns(ucxn.UcxnWarning, match="no sentence has a comment `# gnere"):
        groups("meta.gnere")
    with pytest.raises(ucxn.UcxnError, match="Did you mean language"):
        groups("languages")


@pytest.mark.parametrize("chunk_bytes", [100, 1 << 20])
def test_a_documents_metadata_holds_for_all_its_sentences(chunk_bytes, monkeypatch):
    monkeypatch.setattr("ucxn.api.Runner", partial(Runner, chunk_bytes=chunk_bytes))
    documents = [
        "# newdoc id = a\n# meta::genre = news\n# speaker = x\n" + FOG_LABELLED * 5,
        "# newdoc id = b\n" + FOG_LABELLED * 3,
    ]
    write("en_a-ud-test.conllu", FOG_LABELLED + "".join(documents))

    def counts(key):
        return dict(ucxn.report("en_a-ud-test.conllu", by=key)[[key, "Existential"]].to_numpy())

    assert counts("meta.meta::genre") == {"__undefined__": 4, "news": 5}
    assert counts("meta.newdoc id") == {"__undefined__": 1, "a": 5, "b": 3}
    assert counts("meta.speaker") == {"__undefined__": 8, "x": 1}


def test_rates_have_exact_poisson_intervals():
    # The 95% limits for 3 and for 0 events, as in any table of the Poisson distribution.
    write("ud/UD_English-PUD/en_pud-ud-test.conllu", OWLS * 4)
    columns = ["Existential", "Existential.low", "Existential.high"]
    table = ucxn.report("ud", annotate=True, patterns="mine", per="words", by="treebank").set_index("treebank")
    assert table.loc["UD_English-PUD", columns].tolist() == pytest.approx([0, 0, 3.6889 / 20 * 10_000], rel=1e-4)
    table = ucxn.report("ud/UD_English-EWT", per="sentences")
    assert table.loc[0, columns].tolist() == pytest.approx([1000, 618.67 / 3, 8767.27 / 3], rel=1e-4)
    assert "rates per 1,000 sentences from the files" in table.signature[0]


def test_a_rate_is_divided_only_by_the_text_that_was_searched(cli):
    options = {"annotate": True, "patterns": "mine", "by": "language-family", "per": "words"}
    row = ucxn.report("ud", **options).iloc[0]
    assert (row.words, row.Existential) == (19, pytest.approx(3 / 14 * 10_000))
    assert row.signature.endswith("part of the text for Existential")
    assert "3†" in cli("report", "ud", "--annotate", "-p", "mine", "--by", "language-family").out


def test_rows_say_whether_their_rules_are_universal_or_none(cli):
    assert ucxn.report("ud", annotate=True, patterns="mine").signature[0].endswith("; no rules")
    write("mine/universal/existential.grs", EXISTENTIAL)
    greek, english, _ = ucxn.report("ud", annotate=True, patterns="mine").signature
    assert greek == english + "; universal rules for Existential"
    assert cli("report", "ud", "--annotate", "-p", "mine").out.count("0*") == 1


def test_labels_that_no_pattern_redid_are_not_mixed_with_the_patterns_hits():
    write("ud/grc_proiel-ud-dev.conllu", FOG_LABELLED)
    table = ucxn.report("ud", annotate=True, patterns="mine", by="language-family")
    assert table.loc[0, ["Existential", "Existential (kept)", "rc"]].tolist() == [3, 1, 1]


def test_from_files_a_family_without_labels_is_zero_only_where_a_pattern_exists():
    write("ud/grc_proiel-ud-dev.conllu", FOG_LABELLED)
    write("ud/UD_English-PUD/en_pud-ud-test.conllu", with_misc(OWLS, w2="Cxn=Way"))
    table = ucxn.report("ud").set_index("treebank")
    assert table.Way.isna().tolist() == [True, False, False, False]
    assert table.Way["UD_English-GUM"] == 0


def test_a_split_that_lost_its_layer_is_no_part_of_a_rate(cli):
    write("ud/UD_English-GUM/en_gum-ud-train.conllu", OWLS)
    outcome = cli("report", "ud/UD_English-GUM", "--per", "sentences", "--format", "csv")
    assert rows(outcome)[1][:4] == ["UD_English-GUM", "2", "8", "1000.0"]
    assert "en_gum-ud-train.conllu. Add --annotate" in outcome.err


def test_blanked_text_gives_no_false_rate(cli):
    write("ud/UD_English-GUM/en_gum-ud-dev.conllu", sentence("_/_/PRON/2/expl _/_/VERB/0/root _/_/NOUN/2/nsubj") * 9)
    outcome = cli(
        "report", "ud", "--annotate", "-p", "mine", "--by", "language", "--per", "sentences", "--format", "csv"
    )
    assert rows(outcome)[2][:4] == ["English", "12", "38", "666.6667"]
    assert "blanked out in UD_English-GUM" in outcome.err


def test_25_families_are_readable_at_80_columns(cli, monkeypatch):
    families = [f"LongFamilyNamed{letter}x" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]
    write(
        "mine/en/many.grs", "".join(rule("_anchor_ [upos=VERB]", f"_anchor_.Cxn = {name}", name) for name in families)
    )
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli("report", "ud", "--annotate", "-p", "mine", "--per", "words").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert [line.split()[0] for line in lines if "LongFamily" in line] == families


def test_the_published_layer_of_chinese_hk(real_data):
    table = ucxn.report(real_data / "ud/UD_Chinese-HK").drop(columns="signature")
    counts = {
        "sentences": 502,
        "words": 3591,
        "Conditional": 1,
        "Existential": 27,
        "Interrogative": 88,
        "Resultative": 49,
    }
    assert table.iloc[0, 1:].to_dict() == counts


@pytest.mark.parametrize("inputs", ["shards", "shards/a/*.conllu"])
def test_shards_without_a_hit_count_in_a_total_however_they_are_named(inputs):
    write("shards/a/1.conllu", FOG_LABELLED), write(f"shards/{'b' if inputs == 'shards' else 'a'}/2.conllu", OWLS * 3)
    with pytest.warns(ucxn.UcxnWarning, match="counts as text without a hit"):
        assert ucxn.report(inputs, by="language", lang="en", per="sentences").Existential.tolist() == [250]
    with pytest.warns(ucxn.UcxnWarning, match="add --annotate"):
        assert ucxn.report(inputs).Existential.isna().tolist() == [False, True]


def test_a_layer_is_counted_without_a_language():
    files = write("a/a.conllu", FOG_LABELLED), write("b/b.conllu", with_misc(OWLS, w2="Cxn=Hunt"))
    assert ucxn.report(files)[["Existential", "Hunt"]].fillna(-1).to_numpy().tolist() == [[1, -1], [-1, 1]]
