"""Damaged input gives a right result or a clear error. UCXN_FUZZ_RUNS=20000 makes it a long run."""

import os
import random
import re
import warnings
from pathlib import Path

import pytest
from samples import CAKE, EXISTENTIAL, FOG, FOG_LABELLED, OWLS, ROOT, with_misc, write

import ucxn

RUNS = int(os.environ.get("UCXN_FUZZ_RUNS", 150))
BYTES = [
    *(bytes([byte]) for byte in b"\t\t\n\n\r #_-.0129|=,:@\0\x0b\xff\xc3"),
    b"\xef\xbb\xbf",
    b"\xe2\x80\xa8",
    b"9" * 30,
]
LAYER = [
    *"|=,:.#@ 0123",
    "Cxn=",
    "CxnElt=",
    "Existential-There",
    "#2",
    "#0",
    "@f",
    "@2-99",
    "@9-1",
    "٣",
    "9" * 30,
    "e\u0301",
]
GREW = [
    *'{}[]();,.|"\\/*!$%<>=^:-#\n\0é9',
    *[
        "->",
        "->>",
        "-[",
        "]->",
        "<<",
        "<>",
        're"',
        "without {",
        "with {",
        "global {",
        "meta.",
        "e: ",
        "1e999",
        "-0.",
        "delta(",
    ],
]
MIXED = "# newdoc\n" + CAKE.replace("1\tWe", "1-2\tWesent" + "\t_" * 8 + "\n1\tWe") + FOG_LABELLED + OWLS
RULES = [
    EXISTENTIAL,
    (ROOT / "patterns/en/npn.grs").read_text("utf-8"),
    "package p { rule r { pattern { e: _anchor_ -[1=obj]-> O; O [lemma=w.word, form=/m.{1,9}/i]; !e.2 }\n"
    'global { sent_id = re".*"; is_projective } with { proj_size(O) >= 2 }\n'
    'commands { _anchor_.Cxn = "A-" + w.kind } }\n'
    "#BEGIN w\nword\tkind\nmouse\tB\n#END\n}\nstrat main { Onf(p) }",
]


def mutants(seed, originals, pieces):
    chance = random.Random(seed)
    for _ in range(RUNS):
        text = chance.choice(originals)
        for _ in range(chance.choice([1, 1, 2, 4])):
            start, other = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
            new = chance.choice([text[:0], chance.choice(pieces), chance.choice(pieces), text[other : other + 25]])
            text = text[:start] + new + text[start + chance.choice([0, 0, 1, 1, 3, 30]) :]
        yield text


def unless_refused(action, *arguments, **options):
    try:
        return action(*arguments, **options)
    except ucxn.UcxnError as error:
        assert error.file, error
        return None


def other_items(data):
    """Every byte but the layer's, with `_` for a MISC field that has nothing else."""
    lines = [line.split("\t") for line in data.split("\n")]
    for fields in (fields for fields in lines if len(fields) > 9):
        items = fields[9].strip(" \r").split("|")
        fields[9] = [item for item in items if not item.startswith(("Cxn=", "CxnElt=")) and item not in ("_", "")]
    return lines


@pytest.fixture(autouse=True)
def _quiet(_in_scratch_folder):
    write("p.grs", EXISTENTIAL)
    with warnings.catch_warnings(action="ignore", category=ucxn.UcxnWarning):
        yield


def test_the_reader():
    accepted = 0
    for data in mutants(1, [MIXED.encode()], BYTES):
        hits = unless_refused(ucxn.search, "pattern { H -> D }", write("a.conllu", data))
        if hits is None:
            continue
        accepted += 1
        rows = [line.lstrip("\ufeff").split("\t") for line in data.decode().split("\n")]
        words = [row for row in rows if re.fullmatch("[0-9]+ *", row[0])]
        assert sorted(zip(map(int, hits["D.id"]), map(int, hits["H.id"]), strict=True)) == sorted(
            (int(row[0]), int(row[6].strip().lstrip("\ufeff"))) for row in words
        ), data
        assert other_items(ucxn.annotate("a.conllu", patterns="p.grs", replace=True)) == other_items(data.decode()), (
            data
        )
        ucxn.export("a.conllu", annotate=True, patterns="p.grs")
        ucxn.draw("pattern { H -[root]-> D }", "a.conllu")._repr_html_()
        unless_refused(ucxn.count, "pattern { H -> D; D [textform] }", "a.conllu", enhanced=True)
    assert RUNS / 10 < accepted < RUNS * 0.9


def test_the_layer():
    fields = ["Cxn=A,Existential-There#1|CxnElt=2:A.X@1-3,2:Existential-There.Pivot|Z=1", "CxnElt=2:A.Y|Cxn=B"]
    for first, second in zip(mutants(2, fields[:1], LAYER), mutants(3, fields, LAYER), strict=True):
        text = with_misc(FOG, w2=first or "_", w3=second or "_")
        assert len(ucxn.export(text)) == ucxn.report(text).iloc[0, 3:-1].sum(), text
        assert set(ucxn.validate(text).severity) <= {"error", "warning"}
        ucxn.export(text, "out.iob"), ucxn.export(text, sample=2)
        for replace in (False, True):
            once = ucxn.annotate(text, patterns="p.grs", replace=replace)
            assert other_items(once) == other_items(text), text
            assert ucxn.annotate(once, patterns="p.grs", replace=replace) == once, text


def test_the_pattern_parser():
    write("a.conllu", MIXED)
    accepted = 0
    for rules in mutants(4, RULES, GREW):
        annotated = unless_refused(ucxn.annotate, "a.conllu", patterns=write("p.grs", rules))
        if annotated is not None:
            accepted += 1
            assert other_items(annotated) == other_items(MIXED), rules
            unless_refused(ucxn.explain, "a.conllu", "owls", patterns="p.grs")
    assert accepted > RUNS / 20


def test_the_reader_of_decisions():
    ucxn.export(MIXED, annotate=True, patterns="p.grs", only="Existential").assign(verdict="no").to_csv(
        "s.csv", index=False
    )
    ucxn.collect("s.csv", "d.tsv")
    for data in mutants(5, [Path(name).read_bytes() for name in ("s.csv", "d.tsv")], [*BYTES, b'"', b";"]):
        annotated = unless_refused(ucxn.annotate, MIXED, patterns="p.grs", decisions=write("m.csv", data))
        assert annotated is None or other_items(annotated) == other_items(MIXED), data
