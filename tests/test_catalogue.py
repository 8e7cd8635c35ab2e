"""The bundled patterns, their examples and the demo."""

import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import DEMO, ROOT, rule, sentence, write

import ucxn
from ucxn.catalogue import store
from ucxn.catalogue.choice import Catalogue, file_stem

PATTERN_FILES = sorted((ROOT / "patterns").glob("*/*.grs"))
LANGUAGES = sorted({file.parent.name for file in PATTERN_FILES})


def families(names):
    return {name.split("-")[0] for name in names}


@pytest.mark.parametrize("file", PATTERN_FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_each_file_passes_its_examples_and_documents_one_family(file, results, listing):
    assert (results[file].failures, results[file].slips) == ([], [])
    assert results[file].near_misses > 0
    listed = listing[listing.file == str(file)]
    assert {file_stem(family) for family in families(listed.construction)} == {file.stem}
    assert listed.description.all()
    assert listed.example.all()


@pytest.fixture(scope="module")
def results():
    return {Path(result.file): result for result in ucxn.test(ROOT / "patterns")}


@pytest.fixture(scope="module")
def listing():
    return ucxn.constructions(ROOT / "patterns")


def test_every_shared_rule_and_lexicon_serves_some_language():
    catalogue = Catalogue(ROOT / "patterns")
    rules = [rule for language in LANGUAGES for rule in catalogue.for_language(language).rules]
    shared = list((ROOT / "patterns/common").rglob("*.*"))
    assert set(shared) <= {file.resolve() for file in catalogue.files_read()}
    for file in (file for file in shared if file.suffix == ".grs"):
        assert {rule.name for rule in rules if rule.file == file} == set(
            re.findall(r"(?m)^rule (\w+)", file.read_text("utf-8"))
        )


def test_examples_and_demo_are_valid_ud():
    files = [*(file.with_suffix(".conllu") for file in PATTERN_FILES), *DEMO.rglob("*.conllu")]
    program = "import sys; from udtools.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", program, "--lang", "ud", "--level", "2", *files], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_list_says_which_languages_have_which_rules(cli):
    table = ucxn.languages().set_index("code")
    own = table[table.rules == "own"]
    assert len(own) == 30
    assert (own[["Conditional", "Existential", "Interrogative"]] == "own").all(axis=None)
    assert own.ComparativeCorrelative.count() >= 12
    assert table.loc["nl"].dropna().tolist() == ["Dutch", "universal", "universal", "universal"]
    assert (
        cli("list", "--languages", "--only", "PiPP").out
        == "English (en)\n  own rules: PiPP\n225 other languages\n  no rules\n"
    )


def test_a_language_without_rules_of_its_own_gets_the_universal_ones():
    question = sentence("Wie/wie/PRON/2/nsubj/PronType=Int komt/komen/VERB/0/root ?/?/PUNCT/2/punct")
    assert [c.name for c in ucxn.constructs(question, annotate=True, lang="nl")] == ["Interrogative-WHInfo-Direct"]


def test_the_demo_shows_every_family_in_a_faultless_layer():
    summary = ucxn.annotate(DEMO, "out")
    assert families(summary.added) == families(ucxn.constructions().construction)
    assert ucxn.validate("out").empty


def test_stored_rules_are_used_until_a_pattern_changes(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "data_folder", lambda name: tmp_path)
    monkeypatch.setattr(store, "cache_folder", lambda: write("cache/keep", "").parent)
    write("en/words.tsv", "a")
    assert (
        store.Store().compiled("key", lambda: ["first"])
        == store.Store().compiled("key", lambda: ["second"])
        == ["first"]
    )
    write("en/words.tsv", "ab")
    assert store.Store().compiled("key", lambda: ["third"]) == ["third"]
    for entry in tmp_path.glob("cache/*.pickle"):
        entry.write_bytes(b"damaged")
    assert store.Store().compiled("key", lambda: ["fourth"]) == ["fourth"]


def test_a_folder_named_like_a_file_holds_its_parts():
    write("mine/en/p/part.grs", 'rule r { pattern { _anchor_ [lemma=keeper] } commands { _anchor_.Cxn = "P" } }')
    write("mine/en/p.grs", 'include "p/part.grs"')
    assert ucxn.constructions("mine").construction.tolist() == ["P"]
    assert ucxn.count("P", DEMO, patterns="mine") == 2


def test_a_file_outside_the_language_folders_serves_all_and_frees_none():
    for place, name in (("en", "English"), ("fr", "French"), (".", "Loose"), ("drafts", "Draft")):
        write(f"mine/{place}/p.grs", rule("_anchor_ [lemma=horn]", f"_anchor_.Cxn = {name}"))
    assert set(ucxn.annotate(DEMO, check=True, patterns="mine").added) == {"English", "Loose", "Draft"}


def test_bundled_rules_ignore_the_enhanced_graph():
    text = next(DEMO.rglob("*.conllu")).read_text("utf-8")
    text = re.sub(r"\t(\d+)\t([a-z:]+)\t_\t", r"\t\1\t\2\t\1:\2|1:conj\t", text)
    corpus = write("a.conllu", text.replace("\n2\t", "\n1.1" + "\t_" * 7 + "\t1:dep\t_\n2\t"))
    outputs = {enhanced: io.BytesIO() for enhanced in (False, True)}
    for enhanced, output in outputs.items():
        ucxn.annotate(corpus, output, lang="en", enhanced=enhanced)
    assert outputs[True].getvalue() == outputs[False].getvalue() != corpus.read_bytes()
