"""What programs hold: strings, `conllu` TokenLists and Udapi documents. Also the hooks for pre-commit."""

import io
import re
import subprocess
import sys
from pathlib import Path

import conllu
import pytest
from samples import DEMO, EXISTENTIAL, FOG, FOG_LABELLED, OWLS, ROOT, fogs, with_misc, write

import ucxn
from ucxn.bridges import annotator
from ucxn.catalogue.rules import Rule

(DEMO_FILE,) = DEMO.rglob("*.conllu")
# A contraction and an empty node before the words that are labelled, and MISC items in no order.
AWKWARD = with_misc(FOG, w2="Zeta=1|Alpha=2|Cxn=Mine", w3="SpaceAfter=No|Gloss=x").replace(
    "1\tThere", "0.1\tx\tx\tX\t_\t_\t_\t_\t2:dep\t_\n1-2\tTherewas" + "\t_" * 8 + "\n1\tThere"
)


@pytest.fixture(autouse=True)
def _patterns(_in_scratch_folder):
    write("p.grs", EXISTENTIAL)


def serialized(token_lists):
    return "".join(sentence.serialize() for sentence in token_lists)


def test_a_string_or_a_path_gives_a_string():
    assert (
        ucxn.annotate(FOG, patterns="p.grs") == ucxn.annotate(write("a.conllu", FOG), patterns="p.grs") == FOG_LABELLED
    )
    assert ucxn.annotate(FOG.replace("\n", "\r\n"), patterns="p.grs") == FOG_LABELLED.replace("\n", "\r\n")
    assert (ucxn.annotate("", lang="en"), ucxn.annotate([], lang="en")) == ("", [])
    with pytest.raises(ucxn.UcxnError, match="<string>:3: "):
        ucxn.annotate(FOG.replace("\t2\texpl", "\t9\texpl"), lang="en")
    with pytest.raises(ucxn.UcxnError, match="must be binary"):
        ucxn.annotate(FOG, io.StringIO(), lang="en")


@pytest.mark.parametrize("options", [{}, {"replace": True}, {"enhanced": True}])
def test_token_lists_get_what_their_text_would(options):
    text = OWLS + AWKWARD + with_misc(FOG, w2="Cxn=Existential-Old", w1="CxnElt=2:Existential-Old.X")
    sentences = conllu.parse(text)
    assert ucxn.annotate(sentences, patterns="p.grs", **options) is sentences
    assert serialized(sentences) == ucxn.annotate(text, patterns="p.grs", **options)


def test_one_token_list_and_a_plain_list():
    assert ucxn.annotate(conllu.parse(FOG)[0], patterns="p.grs").serialize() == FOG_LABELLED
    assert serialized(ucxn.annotate([conllu.TokenList(), *conllu.parse(FOG)], patterns="p.grs")[1:]) == FOG_LABELLED


def test_an_iterator_is_worked_through_in_batches(monkeypatch):
    monkeypatch.setattr(annotator, "BATCH_CHARACTERS", 1000)
    stream = io.StringIO(fogs(100))
    results = ucxn.annotate(conllu.parse_incr(stream), patterns="p.grs")
    first = next(results)
    assert stream.tell() < 2000
    assert serialized([first, *results]) == ucxn.annotate(fogs(100), patterns="p.grs")


def test_patterns_are_compiled_once(monkeypatch):
    annotate = ucxn.Annotator(patterns="p.grs")
    assert annotate(FOG) == FOG_LABELLED
    bundled = [ucxn.annotate(FOG, lang="en") for _ in range(2)]
    monkeypatch.setattr(Rule, "__init__", None)
    assert annotate(conllu.parse(FOG)[0]).serialize() == FOG_LABELLED
    assert ucxn.annotate(FOG, lang="en") == bundled[0]


def test_constructs_come_as_objects_and_as_a_table():
    sentences = conllu.parse(OWLS + FOG_LABELLED)
    (construct,) = ucxn.constructs(sentences)
    assert (construct.name, construct.family, construct.sent_id) == ("Existential-There", "Existential", "fog")
    assert construct.elements == (ucxn.Element("Pivot", ucxn.Word(3, "fog", "fog", "NOUN", 2, "nsubj"), "fog"),)
    assert ucxn.export(iter(sentences))["Pivot.word"].tolist() == ["fog"]
    assert ucxn.report(FOG_LABELLED).Existential.tolist() == [1]
    assert ucxn.count("pattern { X [upos=VERB] }", sentences) == 2


def test_a_udapi_document_keeps_its_language_and_the_order_of_misc():
    udapi = pytest.importorskip("udapi")
    file = write("en_x-ud-test.conllu", DEMO_FILE.read_text("utf-8") + AWKWARD)
    document = udapi.Document(str(file))
    expected = ucxn.annotate(document.to_conllu_string(), lang="en")
    assert ucxn.annotate(document) is document
    assert document.to_conllu_string() == expected
    assert expected.endswith("Pivot|SpaceAfter=No|Gloss=x\n\n")


def test_the_udapi_block():
    pytest.importorskip("udapi")
    blocks = (
        "read.Conllu bundles_per_doc=2 .ucxn.bridges.udapi.Annotate patterns=p.grs,builtin lang=en only=Existential"
    )
    command = [Path(sys.executable).with_name("udapy"), "-s", *blocks.split()]
    done = subprocess.run(command, input=fogs(5), capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == ucxn.annotate(fogs(5), patterns=["p.grs", "builtin"], lang="en", only="Existential")


def test_the_pre_commit_hooks(cli):
    check, validate = (
        line.split() for line in re.findall("entry: ucxn (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    )
    file = write("en_x-ud-test.conllu", FOG)
    assert [cli(*hook, file).status for hook in (check, validate)] == [1, 0]
    ucxn.annotate(file, in_place=True)
    assert [cli(*hook, file).status for hook in (check, validate)] == [0, 0]
    assert cli(*validate, write("b.conllu", with_misc(FOG, w1="CxnElt=9:A.B"))).status == 1
