import csv
import io
import json
import os
import shutil
from collections import Counter

import pytest
from samples import CAKE, EXISTENTIAL, FOG, FOG_LABELLED, OWLS, sentence, with_misc, write

import ucxn
from ucxn.verbs import search

OBJECTS = "pattern { V -[obj]-> O }"


@pytest.fixture
def corpus():
    return write("a.conllu", FOG_LABELLED + OWLS + with_misc(CAKE, w4="SpaceAfter=No"))


def test_the_concordance_marks_and_places_each_hit(cli, corpus):
    assert cli("search", OBJECTS, corpus).out == (
        "a.conllu:10  owls\n  Owls [hunt V] small grey [mice O]\n"
        "a.conllu:18  cake\n  We [sent V] her crème[cake O]\n2 hits\n"
    )
    assert cli("search", OBJECTS, corpus, "--limit", 1).out.endswith("[mice O]\n1 of 2 hits\n")


def test_count_prints_the_number_alone(cli, corpus):
    assert cli("search", write("objects.req", OBJECTS), corpus, "--count") == (0, "2\n", "")


def test_jsonl_has_ids_as_strings_and_invents_no_sent_id(cli):
    corpus = write("a.conllu", "\n" + sentence("Go/go/VERB/0/root/_/SpaceAfter=No !/!/PUNCT/1/punct"))
    hit = json.loads(cli("search", "pattern { Z -[root]-> V }", corpus, "--format", "jsonl").out)
    assert hit == {"file": "a.conllu", "line": 2, "sent_id": None, "text": "Go!", "nodes": {"Z": "0", "V": "1"}}


def test_conllu_gives_each_sentence_once(cli, corpus):
    assert cli("search", "pattern { N -[amod]-> A }", corpus, "--format", "conllu").out == OWLS


def test_corpus_text_is_no_formula_and_no_terminal_command(cli):
    corpus = write("a.conllu", sentence("=1+1/x/X/0/root \x1b[2J/x/X/1/obj", "s"))
    (row,) = csv.DictReader(io.StringIO(cli("search", OBJECTS, corpus, "--format", "csv").out))
    assert (row["V.form"], row["V.id"], row["text"][:5]) == ("'=1+1", "1", "'=1+1")
    assert "\x1b" not in cli("search", OBJECTS, corpus).out


def test_a_sample_is_seeded_in_corpus_order_and_fair():
    corpus = write("a.conllu", OWLS * 5)

    def sample(seed):
        hits = ucxn.search("pattern { N -[amod]-> A }", corpus, sample=3, seed=seed)
        return hits.line.tolist()

    assert sample(1) == sample(1) == sorted(set(sample(1))) != sample(2)
    drawn = Counter(line for seed in range(100) for line in sample(seed))
    assert len(drawn) == 10
    assert all(15 < times < 45 for times in drawn.values())


def test_dense_hits_come_in_order_a_page_at_a_time(monkeypatch, corpus):
    everything = ucxn.search("pattern { A []; B [] }", corpus)
    monkeypatch.setattr("ucxn.grew.steps.SLICE_ROWS", 4)
    monkeypatch.setattr(search, "SLICE_ROWS", 4)
    assert len(everything) == 4 * 3 + 2 * 6 * 5
    assert ucxn.search("pattern { A []; B [] }", corpus).equals(everything)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("D.Number", {"Plur": 2, "Sing": 2, "__undefined__": 1}),
        ("D.Number/upos", {"Plur": 2, "Sing": 2, "PRON": 1}),
        ("e.label", {"nsubj": 3, "obj": 2}),
        ("e.delta", {"-1": 2, "3": 2, "1": 1}),
        ("meta.sent_id", {"cake": 2, "owls": 2, "fog": 1}),
        ("V.__out__", {"2": 3, "3": 2}),
        ("length(V,D) + height(D) - proj_size(D)", {"1": 3, "2": 1, "3": 1}),
        ("V#D", {"V << D": 3, "D << V": 2}),
        ("D -> V", {"__none__": 5}),
        ("D <-> V", {"-nsubj": 3, "-obj": 2}),
        ("e.delta[gap=2]", {"[-2, 0[": 2, "[2, 4[": 2, "[0, 2[": 1}),
        ("e.delta[gap=2, min=0, max=3]", {"]-∞, 0[": 2, "[3, +∞[": 2, "[0, 2[": 1}),
        ('V.form[sep="n", index=0]', {"hu": 2, "se": 2, "was": 1}),
        ("(D.upos, e.1)", {"(NOUN,nsubj)": 2, "(NOUN,obj)": 2, "(PRON,nsubj)": 1}),
        ("{ D -[amod]-> A }", {"No": 4, "Yes": 1}),
    ],
)
def test_clustering_keys(corpus, key, expected):
    table = ucxn.search("pattern { e: V -[nsubj|obj]-> D }", corpus, by=key)
    assert list(zip(table[key], table["count"], strict=True)) == sorted(
        expected.items(), key=lambda row: (-row[1], row[0])
    )


def test_keys_nest(cli, corpus):
    outcome = cli("search", OBJECTS, corpus, "--by", "V.Tense", "--by", "O.lemma", "--format", "csv")
    assert outcome.out == "V.Tense,O.lemma,count\nPast,cake,1\nPres,mouse,1\n"


@pytest.mark.parametrize(
    ("key", "cause"), [("X.lemma", "X is not declared"), ("lemma", "A key looks like"), ("V.form + O.form", "numbers")]
)
def test_a_bad_key_is_refused(corpus, key, cause):
    with pytest.raises(ucxn.UcxnError, match=cause):
        ucxn.search(OBJECTS, corpus, by=key)


def test_a_construct_is_found_by_name(cli, corpus):
    shown = "a.conllu:4  fog  Existential-There\n  There [was anchor] [fog Pivot]\n1 hit\n"
    assert cli("search", "Existential", corpus).out == shown
    assert ucxn.search("Existential", corpus, by=["name", "Pivot.lemma", "anchor.form"]).to_numpy().tolist() == [
        ["Existential-There", "fog", "was", 1]
    ]
    assert "Did you mean Existential" in cli("search", "Existentials", corpus).err


def test_a_construct_is_found_by_patterns(cli):
    corpus, patterns = write("en_x-ud-dev.conllu", FOG), write("p.grs", "% A comment.\n" + EXISTENTIAL)
    assert "add --annotate" in cli("search", "Existential", corpus).err
    assert ucxn.count("Existential", corpus, annotate=True) == ucxn.count("Existential", corpus, patterns=patterns) == 1
    assert ucxn.search("p.grs", corpus).elements.tolist() == ["Pivot=3:fog"]


def test_no_match_is_no_error_and_names_the_test_that_no_word_passes(cli, corpus):
    outcome = cli("search", "pattern { V [upos=VERB]; V -> O; O [lemma=mice] }", corpus)
    assert (outcome.status, outcome.out) == (0, "0 hits\n")
    assert outcome.err.count("warning") == 1
    assert "dictionary form" in outcome.err


def test_a_pattern_file_without_hits_gets_that_warning_too(cli, corpus):
    assert "dictionary form" in cli("search", write("p.grs", EXISTENTIAL.replace("=be", "=was")), corpus).err


def test_a_key_that_no_hit_has_is_pointed_out(cli, corpus):
    assert "no hit has a value for O.Lemma" in cli("search", OBJECTS, corpus, "--by", "O.Lemma").err


@pytest.mark.skipif(os.name != "posix", reason="sets a POSIX locale")
def test_an_ascii_locale_changes_nothing(spawn, corpus):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out, _ = spawn("search", 'pattern { W [lemma="crème"] }', corpus, env=ascii_only).communicate()
    assert "[crème W]" in out.decode()


def test_names_of_published_layers(cli):
    write("a.conllu", with_misc(FOG, w2="Cxn=rc-wh-nmod:poss_nsubj,rc-cleft.that"))
    assert cli("search", "rc-wh-nmod:poss_nsubj,rc-cleft.that", "a.conllu", "--count").out == "2\n"
    assert "not a file" in cli("search", "my-rules.grs", "a.conllu").err


def test_a_copied_hit_no_longer_stands_for_skipped_sentences(cli):
    chosen = "# ucxn_filter = Fog; words 1\n"
    write("a.conllu", chosen + "# ucxn_skipped = 9 sentences, 97 words\n" + FOG)
    assert cli("search", "pattern { A [] }", "a.conllu", "--format", "conllu").out == chosen + FOG


def test_only_narrows_a_name(cli):
    write("a.conllu", with_misc(FOG, w2="Cxn=A-B,A-C"))
    assert cli("search", "A", "a.conllu", "--only", "A-B", "--count").out == "1\n"
    assert "no subtype of A" in cli("search", "A", "a.conllu", "--only", "D").err


def test_no_hits_where_nothing_looked_is_explained(cli):
    corpus = write("ru_a-ud-test.conllu", sentence("_/_/PRON/2/expl _/_/VERB/0/root _/_/NOUN/2/nsubj"))
    assert "no pattern looks for Way in UD_Russian-A" in cli("search", "Way", corpus, "--annotate").err
    assert "-p builtin" in cli("search", "Conditional", corpus, "-p", write("p.grs", EXISTENTIAL)).err
    assert "blanked out" in cli("search", "Conditional", corpus, "--annotate").err


def test_a_member_of_an_archive_is_named_as_its_hits_are(cli):
    write("c/one/a.conllu", FOG), write("c/two/a.conllu", OWLS), shutil.make_archive("c", "gztar", "c")
    place = cli("search", "pattern { A [lemma=hunt] }", "c.tar.gz").out.split()[0]
    assert "mice" in cli("explain", place, "--request", "pattern { A [] }").out
    assert cli("search", "pattern { A -[root]-> B }", "c.tar.gz/one", "--count").out == "1\n"
    assert "no such file" in cli("search", "pattern { A [] }", "c.tar.gz/three").err
