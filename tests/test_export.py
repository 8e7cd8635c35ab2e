import csv
import io
import json
import os
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from samples import DEMO, EXISTENTIAL, FOG, FOG_LABELLED, HOSTILE, HOSTILE_FOG, OWLS, fogs, sentence, with_misc, write

import ucxn
from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.sources import open_sources
from ucxn.run import Runner
from ucxn.verbs import export
from ucxn.verbs.census import Census

IF_IT_RAINS = sentence(
    "Well/well/INTJ/8/discourse if/if/SCONJ/4/mark it/it/PRON/4/nsubj rains/rain/VERB/8/advcl/_/SpaceAfter=No "
    ",/,/PUNCT/4/punct we/we/PRON/8/nsubj will/will/AUX/8/aux stay/stay/VERB/0/root in/in/ADV/8/advmod "
    "and/and/CCONJ/11/cc read/read/VERB/8/conj",
    "rain",
)


def record(text, **fields):
    return ucxn.export(write("a.conllu", with_misc(text, **fields))).iloc[0]


def test_a_row_has_context_phrases_and_paths():
    row = record(IF_IT_RAINS, w4="CxnElt=8:C.Protasis|SpaceAfter=No", w8="Cxn=C|CxnElt=8:C.Apodosis")
    assert (row.sent_id, row.line, row.anchor, row.word, row.elements) == (
        "rain",
        10,
        8,
        "stay",
        "Protasis=4 Apodosis=8",
    )
    assert (row.left, row.match, row.right) == ("Well if it", "rains, we will stay", "in and read")
    assert (row["Protasis.phrase"], row["Apodosis.phrase"]) == ("if it rains", "Well … we will stay in")
    assert (row["Protasis.path"], row["Protasis.lemma_path"]) == (">advcl", "stay >advcl rain")


def test_paths_go_up_where_the_anchor_does_not_dominate():
    row = record(IF_IT_RAINS, w3="CxnElt=7:C.X", w7="Cxn=C")
    assert (row["X.path"], row["X.lemma_path"]) == ("<aux >advcl >nsubj", "will <aux stay >advcl rain >nsubj it")


def test_units_and_repeated_roles():
    row = record(IF_IT_RAINS, w3="CxnElt=8:C.X@2-3", w6="CxnElt=8:C.X", w8="Cxn=C|CxnElt=8:C.All@f")
    assert (row["X.phrase"], row["X#2.phrase"]) == ("if it", "we")
    assert row["All.phrase"] == "Well if it rains, we will stay in and read"


def test_contractions_are_spelt_as_written():
    text = sentence("vient/venir/VERB/0/root de/de/ADP/4/case le/le/DET/4/det nord/nord/NOUN/1/obl", "fr")
    text = text.replace("2\tde", "2-3\tdu" + "\t_" * 8 + "\n2\tde")
    row = record(text, w1="Cxn=C", w2="CxnElt=1:C.P")
    assert (row.match, row.right, row["P.phrase"]) == ("vient du", "nord", "de")
    assert record(text, w1="Cxn=C", w4="CxnElt=1:C.N")["N.phrase"] == "du nord"
    misplaced = "2-3\tdu" + "\t_" * 8 + "\n" + sentence("vient/venir/VERB/0/root de/de/X/1/dep le/le/X/1/dep")
    assert record(misplaced, w1="Cxn=C", w3="CxnElt=1:C.P").match == "vient de le"


def test_all_formats_have_the_same_rows(cli):
    expected = ucxn.export(DEMO, annotate=True)
    assert len(expected) == sum(ucxn.annotate(DEMO, check=True).added.values())
    readers = {
        "csv": pd.read_csv,
        "parquet": pd.read_parquet,
        "xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
        "jsonl": lambda path: pd.read_json(path, lines=True),
    }
    for extension, read in readers.items():
        assert cli("export", DEMO, "--annotate", "-o", f"t.{extension}").status == 0
        table = read(f"t.{extension}")
        assert set(table.columns) == set(expected.columns)
        for column in ("construction", "anchor", "rule", "Pivot.phrase", "Gap.id"):
            assert table[column].dropna().tolist() == expected[column].dropna().tolist()


def test_corpus_text_is_no_formula(cli):
    write("a.conllu", HOSTILE_FOG), write("p.grs", EXISTENTIAL)
    (row,) = csv.DictReader(io.StringIO(cli("export", "a.conllu", "--annotate", "-p", "p.grs").out))
    assert (row["sent_id"], row["Pivot.word"]) == ("'=odd", "'" + HOSTILE[0])
    ucxn.export("a.conllu", "t.xlsx", annotate=True, patterns="p.grs")
    _, cells = openpyxl.load_workbook("t.xlsx").active.rows
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}


def test_iob_has_every_sentence_and_stacks_what_overlaps(cli):
    owls = with_misc(OWLS, w2="Cxn=Hunt|CxnElt=2:Hunt.V", w4="CxnElt=5:Hue.A", w5="Cxn=Hue|CxnElt=2:Hunt.Prey")
    assert cli("export", write("a.conllu", fogs(1) + owls), "--format", "iob").out == (
        "There\tO\tO\nwas\tO\tO\nfog0\tO\tO\n\n"
        "Owls\tB-Hunt\tO\nhunt\tI-Hunt\tB-Hunt.V\nsmall\tI-Hunt\tB-Hunt.Prey\n"
        "grey\tI-Hunt|B-Hue\tI-Hunt.Prey|B-Hue.A\nmice\tI-Hunt|I-Hue\tI-Hunt.Prey\n\n"
    )


def test_records_come_before_the_input_is_read_to_its_end():
    with open_sources(write("a.conllu", FOG_LABELLED * 100 + "broken\n")) as sources:
        pages = export.pages(Census(sources, Catalogue(), Runner(1, chunk_bytes=500), False), None, 0)
        assert next(pages)[0]["Pivot.word"] == "fog"
        with pytest.raises(ucxn.UcxnError):
            list(pages)


def test_a_failure_leaves_no_file(cli):
    for name in ("t.csv", "t.jsonl", "t.parquet", "t.xlsx"):
        assert cli("export", write("a.conllu", FOG_LABELLED + "broken\n"), "-o", name).status == 2
    assert [path.name for path in Path().iterdir()] == ["a.conllu"]


def test_a_sample_depends_on_the_seed_alone_and_a_larger_one_extends_it(cli):
    write("a.conllu", fogs(200)), write("p.grs", EXISTENTIAL)

    def ids(size, seed, file="a.conllu"):
        out = cli(
            "export", file, "--annotate", "-p", "p.grs", "--sample", size, "--seed", seed, "--format", "jsonl"
        ).out
        return [json.loads(line)["sent_id"] for line in out.splitlines()]

    assert ids(10, 1) == ids(30, 1)[:10] == ids(10, 1, write("renamed.conllu", OWLS + fogs(200))) != ids(10, 2)
    assert len(set(ids(500, 1))) == 200


def test_a_corpus_without_a_layer_is_pointed_out(cli):
    outcome = cli("export", write("a.conllu", OWLS))
    assert (outcome.status, outcome.out.count("\n")) == (0, 1)
    assert "Add --annotate" in outcome.err


def test_names_with_spaces_and_accents_under_an_ascii_locale(spawn):
    write("ö ut/é 1.conllu", FOG), write("p.grs", EXISTENTIAL)
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (["annotate", "ö ut", "--in-place", "-p", "p.grs"], ["export", "ö ut", "-o", "é.xlsx"]):
        process = spawn(*command, env=locale)
        assert process.wait() == 0, process.communicate()
    assert pd.read_excel("é.xlsx", engine="openpyxl").treebank.tolist() == ["ö ut"]


@pytest.mark.parametrize(
    "command", ["export -o t.xlsx", "export -o t.parquet", "export -o t.jsonl", "report -o t.xlsx"]
)
def test_a_full_disk_is_a_clear_error(spawn, command):
    resource = pytest.importorskip("resource")
    write("a.conllu", FOG_LABELLED * 50)
    process = spawn(
        *command.split(), "a.conllu", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    (message,) = process.communicate()[1].decode().splitlines()
    assert (process.returncode, "cannot be written" in message) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["a.conllu"]
