"""Decisions: applying them, and reading them as people hand them back."""

import csv
import io
import multiprocessing
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXISTENTIAL, FOG, FOG_LABELLED, HOSTILE_FOG, OWLS, fogs, misc_of, rule, sentence, with_misc, write

import ucxn
from ucxn.layer.sheets import add_decisions, read_sheet, remove_decision

# As version 1 of the format writes it. This must stay readable.
VERSION_1 = (
    "# ucxn decisions, version 1\n"
    "treebank\tsent_id\thash\tanchor\tword\tconstruction\telements\trule\tverdict\tsample\treviewer\tnote\n"
    "a\tfog\th6ae56b0c1bd2-b04216\t2\twas\tExistential-There\tPivot=3\tthere_be\treject\tseed-0\tfirst\tnot so\n"
)
HEADER = "treebank\tsent_id\tanchor\tword\tconstruction\telements\tverdict\treviewer\n"


@pytest.fixture(autouse=True)
def _patterns(_in_scratch_folder):
    write("p.grs", EXISTENTIAL)


def typed(*rows):
    """Rows for the sentence FOG, each as "construction|elements|verdict|reviewer"."""
    return write("d.tsv", HEADER + "".join("a\tfog\t2\twas\t" + row.replace("|", "\t") + "\n" for row in rows))


def annotated(text, decisions="d.tsv", name="a.conllu", **options):
    out = io.BytesIO()
    ucxn.annotate(write(name, text), out, decisions=decisions, **{"patterns": "p.grs"} | options)
    return out.getvalue().decode()


def reviewed(text, verdicts, name="sheet.csv"):
    """The rows of a sample with these verdicts, which is also written."""
    sample = ucxn.export(write("a.conllu", text), sample=len(verdicts), annotate=True, patterns="p.grs")
    sample["verdict"] = verdicts
    sample.to_csv(name, index=False)
    return list(csv.reader(io.StringIO(Path(name).read_text("utf-8"))))


def test_version_1_is_read_and_written():
    write("d.tsv", VERSION_1)
    assert annotated(FOG_LABELLED) == FOG
    add_decisions(Path("again.tsv"), read_sheet(Path("d.tsv")))
    assert Path("again.tsv").read_text() == VERSION_1
    with pytest.raises(ucxn.UcxnError, match="version 2 of the format"):
        annotated(FOG, write("d.tsv", VERSION_1.replace("version 1", "version 2")))


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("text", [FOG, FOG_LABELLED], ids=["bare", "labelled"])
class TestWhateverTheInputHas:
    def test_a_rejected_construct_stays_out(self, text, replace):
        assert annotated(text, typed("Existential-There|Pivot=3|no|"), replace=replace) == FOG
        assert annotated(text, typed("Existential-There||no|"), replace=replace) == FOG

    def test_an_accepted_one_outlives_its_rule(self, text, replace):
        typed("Existential-There|Pivot=3|yes|")
        for old, new in (("=be", "=go"), ("-There", "-Renamed"), ('"Pivot"', '"Theme"'), ("", "")):
            write("p.grs", EXISTENTIAL.replace(old, new))
            assert annotated(text, replace=replace) == FOG_LABELLED

    def test_a_rejected_one_does_not_come_back_under_another_name(self, text, replace):
        typed("Existential-There|Pivot=3|no|")
        write("p.grs", EXISTENTIAL.replace("-There", "-Renamed").replace('"Pivot"', '"Theme"'))
        assert annotated(text, replace=replace) == FOG
        write("p.grs", EXISTENTIAL.replace("P.CxnElt", "T.CxnElt"))
        assert misc_of(annotated(text, replace=replace))["1"] == "CxnElt=2:Existential-There.Pivot"

    def test_a_correction(self, text, replace):
        typed("Existential-There|Pivot=3|no|", "Existential-There|Pivot@f=1|yes|")
        expected = with_misc(FOG, w1="CxnElt=2:Existential-There.Pivot@f", w2="Cxn=Existential-There")
        assert annotated(text, replace=replace) == expected

    def test_one_added_by_hand(self, text, replace):
        fields = misc_of(annotated(text, typed("Weather|Kind=3|yes|"), replace=replace))
        assert fields == {"2": "Cxn=Existential-There,Weather", "3": "CxnElt=2:Existential-There.Pivot,2:Weather.Kind"}


@pytest.mark.parametrize(
    "published", [FOG_LABELLED.replace("-There", ""), with_misc(FOG, w2="Cxn=Existential-There")], ids=["name", "roles"]
)
def test_an_accepted_hit_does_not_double_the_files_own_label(published):
    reviewed(published, ["yes"])
    assert annotated(published, "sheet.csv") == published
    assert annotated(published, "sheet.csv", replace=True) == FOG_LABELLED


def test_of_two_constructs_on_an_anchor_only_the_rejected_one_goes():
    write("p.grs", rule("_anchor_ -[amod]-> A", '_anchor_.Cxn = "Hue"; A.CxnElt = "A"'))
    both = annotated(OWLS, ())
    write("d.tsv", HEADER + "a\towls\t5\tmice\tHue\tA=3\tno\t\n")
    assert annotated(both) == annotated(OWLS) == with_misc(OWLS, w4="CxnElt=5:Hue.A", w5="Cxn=Hue")
    write("d.tsv", HEADER + "a\towls\t5\tmice\tHue\tA=3\tyes\t\n")
    assert annotated(both) == annotated(OWLS) == both


CONSTRUCTS = st.tuples(st.sampled_from(["Existential-There", "Existential-Old", "Other"]), st.sampled_from([1, 3]))


@given(st.sets(CONSTRUCTS), st.dictionaries(CONSTRUCTS, st.booleans(), min_size=1), st.booleans())
def test_decisions_always_hold_and_one_run_settles(existing, verdicts, replace):
    def rows(pairs):
        return typed(*(f"{name}|Pivot={word}|{verdict}|" for (name, word), verdict in pairs))

    write("none.grs", rule("_anchor_ [lemma=none]"))
    start = annotated(FOG, rows((construct, True) for construct in existing), patterns="none.grs")
    once = annotated(start, rows(verdicts.items()), replace=replace)
    assert annotated(once, replace=replace) == once
    found = [(name, int(word)) for name, word in pairs_in(once)]
    assert len(found) == len(set(found))
    assert {construct: construct in found for construct in verdicts} == verdicts
    assert {c for c in existing - verdicts.keys() if c[0] == "Other" or not replace} <= set(found)
    assert ucxn.validate(write("out.conllu", once)).severity.ne("error").all()


def pairs_in(text):
    table = ucxn.export(write("out.conllu", text + FOG_LABELLED))
    return list(zip(table.construction, table["Pivot.id"], strict=True))[:-1]


def test_the_last_word_of_each_reviewer_counts_and_then_the_majority():
    def verdicts(*pairs):
        return annotated(FOG, typed(*(f"Existential-There|Pivot=3|{pair}" for pair in pairs)))

    assert verdicts("no|first", "yes|first") == FOG_LABELLED
    assert verdicts("no|first", "yes|second", "no|third") == verdicts("no|first", "skip|second") == FOG
    with pytest.warns(ucxn.UcxnWarning, match=r"reviewers are tied:\n  d\.tsv:2.*\n  d\.tsv:3"):
        assert verdicts("no|first", "yes|second") == FOG_LABELLED


def test_a_changed_or_missing_sentence_is_reported_and_left_alone():
    reviewed(FOG, ["no"])
    changed = sentence("Then/then/ADV/3/advmod there/there/PRON/3/expl was/be/VERB/0/root fog/fog/NOUN/3/nsubj", "fog")
    with pytest.warns(ucxn.UcxnWarning, match=r"words of the sentence have changed:\n  sheet\.csv:2: a fog"):
        assert annotated(changed, "sheet.csv") == annotated(changed, ())
    with pytest.warns(ucxn.UcxnWarning, match="have changed"):
        assert annotated(changed, typed("Weather||yes|")) == annotated(changed, ())
    with pytest.warns(ucxn.UcxnWarning, match="not in the input"):
        assert annotated(FOG.replace("= fog", "= other"), "sheet.csv").count("Cxn=") == 1


def test_decisions_follow_a_sentence_without_an_id_into_another_file():
    bare = "".join(line for line in fogs(3).splitlines(keepends=True) if line[0] != "#")
    reviewed(bare, ["no", "no"])
    assert annotated(OWLS + bare, "sheet.csv", "copy.conllu").count("Cxn=") == 1


def test_report_and_export_apply_them(cli):
    reviewed(fogs(5), ["no", "yes", "no"])
    options = {"annotate": True, "patterns": "p.grs", "decisions": "sheet.csv"}
    table = ucxn.report("a.conllu", **options)
    assert table.Existential[0] == len(ucxn.export("a.conllu", **options)) == 3
    assert "and decisions" in table.signature[0]
    assert "only with --annotate" in cli("report", "a.conllu", "--decisions", "sheet.csv").err
    assert (
        "is the input" in cli("annotate", "a.conllu", "-p", "p.grs", "--decisions", "sheet.csv", "-o", "sheet.csv").err
    )


def saved(rows, delimiter=",", start="", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return write("back.csv", start + text.getvalue())


def as_workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes on another tab"])
    sheet = book.create_sheet()
    for row in [["A title"], [], *rows]:
        sheet.append(
            [{"Y": True, "0": 0, "2": 2.0}.get(cell, cell.replace("=", "'=", cell[:1] == "=")) for cell in row]
        )
    book.save("back.xlsx")
    return "back.xlsx"


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: saved(rows, ";", "\ufeff"),
        lambda rows: saved(rows, ";", "sep=;\r\n", quoting=csv.QUOTE_ALL),
        lambda rows: saved(rows, "\t", lineterminator="\r"),
        lambda rows: saved([["My review, day 1"], [], rows[0], [""] * 9, *rows[1:], [], []]),
        lambda rows: saved([[f" {cell.upper()} " for cell in rows[0]], *rows[1:]]),
        lambda rows: saved([["mine", *reversed(row), ""] for row in rows]),
        lambda rows: saved([rows[0], *([*row[:9], "01-Feb", *row[10:]] for row in rows[1:])]),  # the sent_id as a date
        as_workbook,
    ],
)
def test_sheets_as_spreadsheets_save_them(save):
    corpus = fogs(5) + HOSTILE_FOG
    rows = reviewed(corpus, ["Y", " no ", "YES", "0", "1", "False"])
    expected = annotated(corpus, "sheet.csv")
    assert expected.count("Cxn=") == 3
    assert annotated(corpus, save(rows)) == expected


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("verdict", "maybe", "verdict 'maybe' is unclear"),
        ("anchor", "was", "ID of a word"),
        ("elements", "Pivot", "elements are written"),
        ("elements", "Pivot=9", "no word 9"),
        ("hash", "1.2E+11", "not the hash"),
        ("construction", "A|B", "not the name"),
    ],
)
def test_a_bad_cell_names_its_row(column, value, cause):
    rows = reviewed(fogs(3), ["yes"] * 3)
    rows[2][rows[0].index(column)] = value
    with pytest.raises(ucxn.UcxnError, match=f"back.csv:3: .*{cause}"):
        annotated(fogs(3), saved(rows))


def test_an_unclear_verdict_in_a_workbook_names_its_row():
    with pytest.raises(ucxn.UcxnError, match=r"back\.xlsx:5: the verdict"):
        read_sheet(Path(as_workbook(reviewed(fogs(3), ["yes", "hmm", "no"]))))


def test_rows_are_never_passed_over():
    header, first, second = reviewed(fogs(2), ["yes"] * 2)
    for rows, cause in (([first, header, second], "above the header"), ([first], "no row names the columns")):
        with pytest.raises(ucxn.UcxnError, match=cause):
            read_sheet(saved(rows))
    with pytest.raises(ucxn.UcxnError, match=r"d\.tsv:2: .*quote"):
        read_sheet(typed('A||yes|"unclosed', "B||yes|"))
    with pytest.raises(ucxn.UcxnError, match="not UTF-8"):
        read_sheet(write("d.csv", "verdict,anchor,construction,é".encode("cp1252")))


def test_collect_adds_only_what_is_new(cli):
    reviewed(fogs(3) + HOSTILE_FOG, ["yes", "", "no", ""])
    assert cli("collect", "sheet.csv", "--decisions", "d.tsv").err.startswith("Added 2 decisions")
    before = Path("d.tsv").read_text("utf-8")
    assert ucxn.collect("sheet.csv", "d.tsv") == (0, 2, 2)
    reviewed(fogs(3) + HOSTILE_FOG, ["no", "yes", "no", "yes"])
    assert ucxn.collect("sheet.csv", "d.tsv") == (3, 1, 0)
    assert Path("d.tsv").read_text("utf-8").startswith(before)
    assert "\t=" not in Path("d.tsv").read_text("utf-8")
    assert annotated(fogs(3) + HOSTILE_FOG) == annotated(fogs(3) + HOSTILE_FOG, "sheet.csv")


def test_a_file_that_someone_edited_keeps_its_bytes():
    edited = "\ufeff" + VERSION_1.replace("note\n", "note\tmine\n").replace("\n", "\r\n").rstrip() + "\tx"
    (decision,) = read_sheet(path := write("d.tsv", edited))
    new = decision._replace(reviewer="second", note='"two"\nlines\t')
    add_decisions(path, [new])
    assert [own.note for own in read_sheet(path)] == ["not so", '"two" lines']
    assert remove_decision(path, new)
    assert path.read_bytes().decode() == edited + "\n"


def test_writers_at_once_lose_nothing():
    (decision,) = read_sheet(write("d.tsv", VERSION_1))
    tasks = [(Path("d.tsv").resolve(), [decision._replace(reviewer=str(number))]) for number in range(40)]
    with multiprocessing.get_context("spawn").Pool(3) as pool:
        pool.starmap(add_decisions, tasks, chunksize=1)
    assert len(read_sheet(Path("d.tsv"))) == 41


@pytest.mark.parametrize("name", ["sheet.csv", "back.xlsx", "d.tsv", "back.csv"])
def test_a_file_with_verdicts_is_not_overwritten(cli, name):
    rows = reviewed(fogs(3), ["", "yes", ""])
    as_workbook(rows), ucxn.collect("sheet.csv", "d.tsv"), saved([rows[0], ["hmm", *rows[1][1:]]], ";", "\ufeff")
    before = Path(name).read_bytes()
    for command in (["export", "--sample", 3], ["report"]):
        assert "has verdicts in it" in cli(*command, "a.conllu", "--annotate", "-p", "p.grs", "-o", name).err
        for _ in range(2):
            assert cli(*command, "a.conllu", "--annotate", "-p", "p.grs", "-o", f"blank-{name}").status == 0
    assert "has verdicts in it" in cli("annotate", "a.conllu", "-p", "p.grs", "-o", name).err
    assert Path(name).read_bytes() == before


def test_a_sheet_that_cannot_be_read_is_not_overwritten(cli):
    reviewed(FOG, ["yes"])
    sheets = {
        "wide.csv": Path("sheet.csv").read_text("utf-8").encode("utf-16"),
        "locked.xlsx": b"\xd0\xcf\x11\xe0 sealed",
    }
    for name, content in sheets.items():
        assert (
            "verdicts in it" in cli("export", "a.conllu", "--annotate", "-p", "p.grs", "-o", write(name, content)).err
        )
        assert Path(name).read_bytes() == content


@pytest.mark.parametrize("name", ["s.jsonl", "s.parquet", None])
def test_a_sample_comes_back_from_a_program(name):
    sample = ucxn.export(write("a.conllu", fogs(4)), sample=4, annotate=True, patterns="p.grs")
    sheet = sample.assign(verdict=pd.array([True, False, False, None]))
    if name:
        sheet.to_parquet(name) if name.endswith("parquet") else sheet.to_json(name, orient="records", lines=True)
        sheet = name
        with pytest.raises(ucxn.UcxnError, match="has verdicts in it"):
            ucxn.export("a.conllu", name, annotate=True, patterns="p.grs")
    assert annotated(fogs(4), sheet).count("Cxn=") == 2
    assert ucxn.estimate("a.conllu", [sheet], patterns="p.grs").precision.reviewed[0] == 3
    assert ucxn.collect(sheet, "d.tsv") == (3, 0, 1)


def test_a_renamed_sheet_does_not_pass_for_a_second_reviewer():
    reviewed(FOG, ["yes"]), reviewed(FOG, ["no"], "sheet (1).csv")
    ucxn.collect("sheet.csv", "d.tsv")
    with pytest.raises(ucxn.UcxnError, match="give --reviewer sheet;"):
        ucxn.collect("sheet (1).csv", "d.tsv")
    ucxn.collect("sheet (1).csv", "d.tsv", reviewer="sheet")
    assert annotated(FOG) == FOG


def test_a_hit_that_is_judged_before_and_after_a_renaming():
    reviewed(FOG, ["yes"], "old.csv")
    write("p.grs", EXISTENTIAL.replace("-There", "-New"))
    reviewed(FOG, ["yes"], "yes.csv"), reviewed(FOG, ["no"], "no.csv")
    renamed = FOG_LABELLED.replace("-There", "-New")
    assert (
        annotated(FOG, ["old.csv", "yes.csv"])
        == annotated(FOG_LABELLED, ["old.csv", "yes.csv"], replace=True)
        == renamed
    )
    with pytest.warns(ucxn.UcxnWarning, match=r"later rejected in another wording.*\n  old\.csv:2"):
        assert annotated(FOG, ["old.csv", "no.csv"]) == FOG_LABELLED


def test_a_row_that_is_copied_to_correct_its_subtype():
    header, row = reviewed(FOG, ["no"])
    corrected = ["yes", *(cell.replace("-There", "-New") for cell in row[1:])]
    assert annotated(FOG, saved([header, row, corrected])) == FOG_LABELLED.replace("-There", "-New")


def test_accepted_labels_of_the_file_outlast_verdicts_on_a_hit_with_their_words():
    published = FOG_LABELLED.replace("-There", "-Old")
    labels = ucxn.export(published, sample=1).assign(verdict="yes")
    reviewed(published, ["no"])
    assert annotated(published, [labels, "sheet.csv"], replace=True) == published


def test_a_rejected_label_without_elements_does_not_make_room_for_a_hit():
    assert annotated(with_misc(FOG, w2="Cxn=Existential-Old"), typed("Existential-Old||no|")) == FOG


def test_a_label_that_looks_like_a_rejected_hit_stays_and_is_pointed_out(cli):
    published = FOG_LABELLED.replace("-There", "-Old")
    reviewed(published, ["no"])
    outcome = cli("annotate", "a.conllu", "-p", "p.grs", "--decisions", "sheet.csv")
    assert (outcome.out, "1 of them look like rejected hits" in outcome.err) == (published, True)


def test_accepted_units_outlast_replace():
    published = FOG_LABELLED.replace(".Pivot", ".Pivot@f")
    for text in (FOG, published):
        assert annotated(text, typed("Existential-There|Pivot@f=3|yes|"), replace=True) == published


def test_sheets_of_one_name_in_two_folders_are_by_two_reviewers():
    Path("north").mkdir(), Path("south").mkdir()
    sheets = ["north/s.csv", "south/s.csv.gz"]
    sample = ucxn.export(write("a.conllu", FOG), sample=1, annotate=True, patterns="p.grs")
    sample.assign(verdict="yes").to_csv(sheets[0]), sample.assign(verdict="no").to_csv(sheets[1])
    assert ucxn.collect(sheets, "d.tsv").added == 2
    assert [decision.reviewer for decision in read_sheet(Path("d.tsv"))] == ["north/s", "south/s"]
    ucxn.collect(sample.assign(verdict="yes"), "e.tsv")
    with pytest.raises(ucxn.UcxnError, match="give --reviewer"):
        ucxn.collect(sample.assign(verdict="no"), "e.tsv")
