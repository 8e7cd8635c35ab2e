"""Each format of a report, read back by the program that it is for."""

import filecmp
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect
from samples import DEMO, EXISTENTIAL, HEBREW_FOG, HOSTILE_FOG, OWLS, fogs, rule, write

import ucxn

GENRE = re.search("genre = (.*)", HOSTILE_FOG)[1]


@pytest.fixture(autouse=True)
def _release(_in_scratch_folder):
    write("ud/en_ewt-ud-dev.conllu", fogs(12))
    write("ud/en_gum-ud-dev.conllu", HOSTILE_FOG + OWLS)
    write("ud/he_htb-ud-dev.conllu", HEBREW_FOG * 2)
    write("ud/fi_pud-ud-test.conllu", OWLS)
    write("mine/en/existential.grs", EXISTENTIAL)
    write("mine/he/existential.grs", EXISTENTIAL)


@pytest.fixture
def report(cli):
    def run(output, *options):
        outcome = cli("report", "ud", "--annotate", "-p", "mine", "-o", output, *options)
        assert (outcome.status, outcome.err) == (0, "")
        return Path(output)

    return run


def test_data_formats_agree(report):
    expected = [12, 1, None, 2]
    assert [row["Existential"] for row in json.loads(report("t.json").read_text("utf-8"))] == expected
    assert pd.read_csv(report("t.TSV"), sep="\t").Existential.fillna(-1).tolist() == [12, 1, -1, 2]
    assert pd.read_csv(report("t.csv.gz")).words.tolist() == [36, 13, 5, 8]
    column = openpyxl.load_workbook(report("t.xlsx")).active["D"]
    assert [cell.value for cell in column] == ["Existential", 12, 1, "–", 2]


def test_an_unknown_extension_is_refused_before_any_work(cli):
    outcome = cli("report", write("broken.conllu", "x"), "-o", "t.docx")
    assert outcome.status == 2
    assert ".xlsx" in outcome.err


def test_corpus_text_is_no_formula(report):
    cell = openpyxl.load_workbook(report("t.xlsx", "--by", "meta.genre")).active["A2"]
    assert (cell.value, cell.data_type) == (GENRE, "s")
    assert pd.read_csv(report("t.csv", "--by", "meta.genre"))["meta.genre"][0] == "'" + GENRE


def test_markdown_keeps_corpus_text_as_text(report):
    from markdown_it import MarkdownIt

    html = MarkdownIt().enable("table").render(report("t.md", "--by", "meta.genre").read_text("utf-8"))
    first = ElementTree.fromstring(f"<all>{html}</all>").find("table/tbody/tr")
    assert [cell.text for cell in first] == [GENRE, "1", "8", "1"]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="LaTeX is not installed")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_latex_compiles_within_the_page(report, packages):
    write(
        "mine/en/many.grs",
        "".join(rule("_anchor_ [upos]", f"_anchor_.Cxn = Family{n}Name", f"r{n}") for n in range(25)),
    )
    write("ud/en_pud-ud-test.conllu", "".join(f"# genre = (é{n}ß)\n" + OWLS for n in range(60)))
    tables = report("a.tex", "--per", "words"), report("b.tex", "--by", "meta.genre", "--only", "Existential")
    body = "".join(rf"\input{{{table}}}\clearpage" for table in tables)
    write("paper.tex", rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|too large", done.stdout)
    text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], encoding="utf-8")
    assert all(part in text for part in ("Hebrew-HTB", "Family24Name", "3,333 [1,722–5,823]", "input{x}%&$", "[a]|*b*"))


def test_heat_maps(report):
    assert imread(report("t.png")).shape[1] > 500
    assert report("t.pdf", "--per", "words").read_bytes().startswith(b"%PDF")
    texts = [node.text for node in ElementTree.parse(report("t.svg", "--by", "meta.genre")).iter() if node.text]
    assert {GENRE, "Existential", "14†"} <= set(texts)


def test_python_writes_the_same_files(report):
    table = ucxn.report("ud", "python.tex", annotate=True, patterns="mine")
    assert Path("python.tex").read_bytes() == report("command.tex").read_bytes()
    assert len(table) == 4


def test_the_page_sorts_and_opens_examples(report, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := report("t.html").resolve().as_uri())
    keys, heading = page.locator("tbody th"), page.get_by_role("button", name="Existential")
    heading.click()
    expect(keys).to_have_text(["UD_English-EWT", "UD_Hebrew-HTB", "UD_English-GUM", "UD_Finnish-PUD"])
    heading.click()
    expect(keys).to_have_text(["UD_English-GUM", "UD_Hebrew-HTB", "UD_English-EWT", "UD_Finnish-PUD"])

    def open_cell(treebank):
        page.keyboard.press("Escape")
        page.locator(f"button[data-row={treebank}]").click()

    open_cell("UD_English-EWT")
    expect(page.locator("dialog h2")).to_contain_text("5 of 12")
    expect(page.locator("dialog mark[data-roles=Pivot]")).to_have_text([re.compile(r"fog\d+")] * 5)

    open_cell("UD_English-GUM")
    expect(page.locator("dialog .hit p")).to_contain_text("<img src=x onerror=alert(1)>")
    assert page.locator("img").count() == 0

    open_cell("UD_Hebrew-HTB")
    for words in (page.locator("dialog mark"), page.locator("dialog .marked")):
        expect(words).to_have_count(4)
        assert words.nth(0).bounding_box()["x"] > words.nth(1).bounding_box()["x"]
    assert requests == [address]


def test_jupyter_gets_the_same_drawing(page):
    drawing = ucxn.draw("Existential", ["ud/en_*", "ud/he_*"], patterns="mine", limit=2)
    page.set_content(drawing._repr_html_())
    expect(page.locator("svg .role")).to_have_text(["anchor", "Pivot"] * 2)
    assert "[fog1 Pivot]" in repr(drawing)


@pytest.mark.parametrize("form", ["html", "json", "svg", "pdf"])
def test_every_run_gives_the_same_bytes(spawn, form):
    """Python orders sets anew in each process."""
    arguments = "report", DEMO, "ud", "--annotate", "-o"
    runs = [spawn(*arguments, f"{seed}.{form}", env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 2
    assert filecmp.cmp(f"1.{form}", f"2.{form}", shallow=False)


def test_a_key_too_long_for_a_page_loses_its_middle(report):
    write("ud/he_htb-ud-dev.conllu", f"# genre = start {'and on ' * 99}end\n{HEBREW_FOG}")
    assert re.search(">start .{30,40}….{30,40} end<", report("t.svg", "--by", "meta.genre").read_text("utf-8"))
