"""`parse` with a real UDPipe model, and what is counted from filtered text."""

import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import FOG, OWLS, rule, write

import ucxn
from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.sieve import Sieve

PIPP = "Tired though she was, she kept walking."
PLAIN = ["The road was long.", "Nobody came.", "We waited."]


@pytest.fixture
def model(real_data):
    pytest.importorskip("ufal.udpipe")
    return real_data / "parser/en_ewt_gum.udpipe"


@pytest.fixture
def parse(model):
    return lambda *arguments, **options: ucxn.parse(*arguments, **{"lang": "en", "model": model} | options)


def comments(key, text):
    return re.findall(rf"(?m)^# {key} = (.*)", text)


def test_the_documented_pipeline(model):
    write("text.txt.gz", gzip.compress(" ".join([*PLAIN, PIPP, *PLAIN]).encode()))
    ucxn_command = f"{sys.executable} -m ucxn"
    steps = (
        f"parse text.txt.gz --lang en --model {model} --only PiPP",
        "annotate - --lang en --only PiPP -o found.conllu",
    )
    subprocess.run(" | ".join(f"{ucxn_command} {step}" for step in steps), shell=True, check=True)
    assert ucxn.search("PiPP", "found.conllu").text.tolist() == [PIPP]
    row = ucxn.report("found.conllu", per="sentences").iloc[0]
    assert (row.sentences, row.words, row.PiPP) == (7, 31, pytest.approx(1000 / 7))


def test_output_is_valid_ud_whatever_the_text_has(parse):
    odd = (
        "\ufeffIt\u00a0rained\tall\x0b day.\r\n# Cafe\u0301s closed.\r\n\r\n\r\n_ \u2028 1\x85 didn't.\r"
        + "word " * 700
    )
    with pytest.warns(ucxn.UcxnWarning, match="cut into pieces"):
        parse(write("a b.txt", odd), "out.conllu", lines=True)
    text = Path("out.conllu").read_text("utf-8")
    assert comments("text", text)[:3] == ["It rained all day.", "# Cafés closed.", "_ 1 didn't."]
    assert comments("sent_id", text)[:3] == ["a_b-1-1", "a_b-2-1", "a_b-5-1"]
    assert " ".join(comments("text", text)[3:]) == " ".join(["word"] * 700)
    program = "import sys; from udtools.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", program, "--lang=en", "--level=1", "out.conllu"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_a_folder_gives_shards_and_can_be_resumed(parse):
    write("in/a/x.txt", PIPP), write("in/b/x.jsonl.gz", gzip.compress(json.dumps({"text": PIPP, "id": 7}).encode()))
    write("in/bad.jsonl", '{"text": "Fine."}\n{"txet": "No."}\n')
    summary = parse("in", "out", keep_going=True)
    assert sorted(path.as_posix() for path in Path("out").rglob("*.*")) == ["out/a/x.conllu", "out/b/x.conllu.gz"]
    assert re.search(r"bad\.jsonl:2: .*Did you mean txet", str(summary.broken[0]))
    write("in/bad.jsonl", '{"text": "Fine."}\n')
    summary = parse("in", "out", resume=True)
    assert (summary.resumed, summary.files) == (2, 1)
    assert parse("in", "out", resume=True, lines=True).resumed == 0
    parse("in", "all.conllu")
    assert comments("sent_id", Path("all.conllu").read_text()) == ["a_x-1-1", "b_x-1-1", "bad-1-1"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"Fine.\ncaf\xe9", "a.txt:2: byte 0xE9"),
        ("a.txt", "Fine.".encode("utf-16-le"), "UTF-16"),
        ("a.jsonl", '{"text": "cut', "a.jsonl:1: this line is not JSON"),
        ("a.jsonl", '\n["text"]', "a.jsonl:2: this line is not an object"),
        ("a.conllu", FOG, "CoNLL-U already"),
    ],
)
def test_bad_text(parse, name, content, cause):
    with pytest.raises(ucxn.UcxnError, match=cause):
        parse(write(name, content))


def test_the_filter_loses_no_pipp_and_keeps_the_denominators(parse, real_data):
    texts = comments("text", gzip.decompress((real_data / "gold/pipp/trees.conllu.gz").read_bytes()).decode())
    write("a.txt", "\n".join(text for pair in zip(texts, PLAIN * len(texts), strict=False) for text in pair))
    whole, filtered = (parse("a.txt", lines=True, only=only) for only in ((), "PiPP"))
    options = {"annotate": True, "lang": "en", "only": "PiPP"}
    hits = [ucxn.export(text, **options)[["sent_id", "anchor", "elements"]] for text in (whole, filtered)]
    assert hits[0].equals(hits[1])
    assert len(hits[0]) > 100
    assert len(comments("text", filtered)) < 0.51 * len(comments("text", whole))
    for per in ("words", "sentences"):
        assert ucxn.report(filtered, per=per, **options).equals(ucxn.report(whole, per=per, **options))


def test_a_missing_extra_or_model_names_the_remedy(monkeypatch, cli):
    write("a.txt", PIPP)
    assert "no such model" in cli("parse", "a.txt", "--lang", "en", "--model", "x.udpipe").err
    for module, extra, options in (("stanza", "stanza", []), ("ufal", "udpipe", ["--model", write("x.udpipe", "")])):
        monkeypatch.setitem(sys.modules, module, None)
        assert f"pip install '.[{extra}]'" in cli("parse", "a.txt", "--lang", "en", *options).err


def sieve(pattern, more="", language="en"):
    return Sieve(Catalogue(write("p.grs", rule(pattern, more=more))).for_language(language).rules, language)


@pytest.mark.parametrize(
    ("pattern", "more", "passing"),
    [
        ("_anchor_ [lemma=though]", "", ["Though late", "tho"]),
        ("_anchor_ [form=late]; X [lemma=though]", "", ["Though late"]),
        ("_anchor_ [form=late]|[lemma=as]", "", ["Though late", "late", "as"]),
        ("_anchor_ [form=/t.o/]", "without { X [form=tho] }", ["tho"]),
        ("_anchor_ [upos]", "with { X [lemma=as] }", ["as"]),
    ],
)
def test_the_sieve_asks_for_the_words_that_rules_need(pattern, more, passing):
    texts = ["Though late", "tho", "late", "as", "was"]
    passed = sieve(pattern, more).passes([text.split() for text in texts])
    assert [text for text, passes in zip(texts, passed, strict=True) if passes] == passing


@pytest.mark.parametrize("tests", ["[lemma=go]", "[lemma=as|go]", "[lemma=as]|[upos=X]", "[form<>as]", "[lemma=/as/]"])
def test_where_the_text_cannot_tell_nothing_is_skipped(tests):
    assert sieve(f"_anchor_ {tests}").open_rules
    assert sieve("_anchor_ [lemma=as]", language="pt").open_rules


def test_no_rate_is_given_that_the_filter_would_falsify():
    rules = [
        rule("_anchor_ [form=fog]", "_anchor_.Cxn = Fog", "a"),
        rule("_anchor_ [form=Owls]", "_anchor_.Cxn = Owl", "b"),
    ]
    signature = Sieve(Catalogue(write("p.grs", "".join(rules)), only="Fog").for_language("en").rules, "en").signature()
    filtered = f"# genre = x\n# ucxn_filter = Fog; words {signature}\n# ucxn_skipped = 9 sentences, 97 words\n{FOG}"

    def rates(text, **options):
        with pytest.warns(ucxn.UcxnWarning, match="parsed with --only"):
            table = ucxn.report(text, annotate=True, patterns="p.grs", lang="en", per="sentences", **options)
        return table[["sentences", "words", "Fog", "Owl"]].fillna(-1).iloc[-1].tolist()

    assert rates(filtered) == [10, 100, 100, -1]
    assert rates(filtered + OWLS * 10) == [20, 150, 50, 1000]
    assert rates(filtered, by="meta.genre") == [1, 3, -1, -1]
    write("p.grs", "".join(rules).replace("=fog", "=fog|mist"))
    assert rates(filtered) == [10, 100, -1, -1]
    with pytest.raises(ucxn.UcxnError, match="no fair sample"):
        ucxn.fillers("Fog.anchor", filtered, annotate=True, patterns="p.grs")
