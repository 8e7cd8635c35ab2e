"""The real Stanza, on models that are trained here."""

import gzip
import importlib
import json
import re
import shutil
from pathlib import Path

import pytest
import tiny_stanza
from samples import DEMO, EXISTENTIAL, write

import ucxn

stanza = pytest.importorskip("stanza")
STEPS = {"tokenize": "tokenizer", "pos": "tagger", "lemma": "lemmatizer", "depparse": "parser"}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tiny_stanza.train(tmp_path_factory.mktemp("models"))


@pytest.fixture
def published(models):
    """The same models, laid out and indexed as `stanza.download` leaves them."""
    for step, name in STEPS.items():
        write(f"resources/en/{step}/tiny.pt", (models / f"en_tiny_{name}.pt").read_bytes())
    index = {step: {"tiny": {}} for step in STEPS} | {"packages": {"default": dict.fromkeys(STEPS, "tiny")}}
    write("resources/resources.json", json.dumps({"en": index | {"lang_name": "English"}}))
    return Path("resources")


def comments(key, text):
    return re.findall(rf"(?m)^# {key} = (.*)", text)


def test_text_becomes_conllu_that_annotate_takes(models, cli):
    outcome = cli(
        "parse", write("a.txt", "There is\nfog. Owls hunt.\n\nThere is fog.\n"), "--lang", "en", "--model", models
    )
    assert outcome.err == "3 sentences, 11 words, 1 file\n"
    assert comments("text", outcome.out) == ["There is fog.", "Owls hunt.", "There is fog."]
    assert comments("source_line", outcome.out) == ["a.txt:1", "a.txt:2", "a.txt:4"]
    found = ucxn.constructs(ucxn.annotate(outcome.out, lang="en"))
    assert [(c.sent_id, c.element("Pivot").word.form) for c in found] == [("a-1-1", "fog"), ("a-4-1", "fog")]


def test_lines_are_not_split(models):
    text = ucxn.parse(write("a.txt", tiny_stanza.TEXT), lang="en", model=models, lines=True)
    assert comments("text", text) == [tiny_stanza.TEXT]


def test_jsonl_is_filtered_and_keeps_its_fields(published):
    records = [
        {"body": "Owls hunt.\nThere is fog.", "url": "x y", "text": "other", "meta": {"set": "web"}},
        {"body": "Owls hunt."},
    ]
    write("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, records)).encode()))
    rules = write("p.grs", EXISTENTIAL.replace("-> T", "-> T; T [lemma=there]"))
    text = ucxn.parse("a.jsonl.gz", lang="en", model=published, field="body", only="Existential", patterns=rules)
    assert [comments(key, text) for key in ("text", "url", "doc_text", "meta_set")] == [
        ["There is fog."],
        ["x y"],
        ["other"],
        ["web"],
    ]
    assert comments("ucxn_skipped", text) == ["2 sentences, 6 words"]


def test_the_usual_models_are_the_default_and_missing_ones_name_the_remedy(published, spawn, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(published.absolute()))
    out, _ = spawn("parse", write("a.txt", "Owls hunt."), "--lang", "English").communicate()
    assert b"\thunt\tVERB\t" in out
    shutil.rmtree(published / "en/pos")
    for language in ("en", "fr"):
        with pytest.raises(ucxn.UcxnError, match=rf"stanza\.download\('{language}', model_dir="):
            ucxn.parse("a.txt", lang=language, model=published)


def test_the_processor(published):
    importlib.import_module("ucxn.bridges.stanza")
    options = {"download_method": None, "processors": "tokenize,pos,lemma,depparse,ucxn", "ucxn_only": "Existential"}
    pipeline = stanza.Pipeline("en", str(published), **options)
    assert "Cxn=Existential-CopPred-ThereExpl" in pipeline("There is fog.").sentences[0].words[1].misc
    documents = pipeline.bulk_process(["Owls hunt.", tiny_stanza.TEXT])
    assert [f"{document:C}".count("Cxn=") for document in documents] == [0, 1]
    assert re.search(r"CxnElt=2:\S+Pivot\|SpaceAfter=No", f"{documents[1]:C}")


def test_a_document_gets_what_its_file_would():
    from stanza.utils.conll import CoNLL

    (file,) = DEMO.rglob("*.conllu")
    document = CoNLL.conll2doc(str(file))
    document.lang = "en"
    assert ucxn.annotate(document) is document
    assert ucxn.diff(ucxn.annotate(file), document).differences.empty
    assert len(list(ucxn.constructs(document))) == ucxn.annotate(file, check=True).added.total()
