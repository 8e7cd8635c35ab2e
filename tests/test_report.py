import csv
import io
from pathlib import Path

import pytest
from samples import EXISTENTIAL, FOG, FOG_LABELLED, OWLS, with_misc, write

import ucxn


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
        ["UD_English-GUM", "1", "3", "1", "0"],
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
    *table, _ = cli("report", "ud", "--level", "name").out.splitlines()
    assert max(map(len, table)) <= 50
    assert all(word in " ".join(table) for word in ("Existential-Old", "Existential-There", "rc-x", "UD_English-GUM"))


def test_the_output_file_is_never_an_input(cli):
    assert cli("report", "ud", "-o", "counts.csv").status == 0
    assert Path("counts.csv").read_text().startswith("treebank,sentences,")
    assert cli("report", "ud", "--format", "csv", "-o", "ud/grc_proiel-ud-dev.conllu").status == 2
    assert Path("ud/grc_proiel-ud-dev.conllu").read_text() == OWLS
