"""Real treebanks and real Grew's answers. These run only where UCXN_TEST_DATA names them."""

import gzip
import json
import re
from collections import Counter

import pytest

import ucxn

LAYER_ITEM = re.compile(rb"\|Cxn(?:Elt)?=[^|\n]*|(?<=\t)(?:Cxn(?:Elt)?=[^|\n]*\|?)+")


def without_layer(path):
    return LAYER_ITEM.sub(b"", gzip.decompress(path.read_bytes())).replace(b"\t\n", b"\t_\n")


def test_requests_give_the_answers_of_grew(real_data, cli):
    folder, wrong = real_data / "grew-conformance", []
    for case in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").rstrip("\n").split("\n")):
        if any(re.match("quirk:(?!repeated)", tag) for tag in case["tags"]):
            continue
        options = ["--format", "jsonl", *["--enhanced"] * (case["graph"] == "enhanced")]
        outcome = cli("search", case["request"], folder / "corpora" / case["corpus"], *options)
        hits = map(json.loads, outcome.out.split("\n")[:-1])
        ours = Counter((hit["sent_id"], *sorted(hit["nodes"].items())) for hit in hits)
        theirs = [(sent_id, *sorted(nodes.items())) for sent_id, nodes in case.get("matches", ())]
        theirs = Counter(set(theirs) if "quirk:repeated-match" in case["tags"] else theirs)
        if (outcome.status, ours) != (2 if case.get("error") else 0, theirs):
            wrong.append(case["id"])
    assert wrong == []


def test_validate_finds_the_faults_of_the_published_layers(real_data):
    assert ucxn.validate(real_data / "ud").kind.value_counts().to_dict() == {
        "dangling element": 732,
        "no elements": 370,
        "malformed name": 195,
        "two names of a family": 53,
        "malformed element": 11,
        "repeated role": 9,
        "anchor does not dominate": 2,
        "numbered out of order": 1,
    }


@pytest.mark.parametrize("replace", [False, True])
def test_english_treebanks_change_only_in_the_layer_and_gain_no_error(real_data, tmp_path, replace):
    inputs = sorted((real_data / "ud").glob("UD_English-*/*.conllu.gz"))
    assert ucxn.annotate(inputs, "out", replace=replace).added.total() > 10_000
    assert [path.name for path in inputs if without_layer(path) != without_layer(tmp_path / "out" / path.name)] == []
    assert ucxn.annotate("out", check=True, replace=replace).changed == []
    before, after = (Counter(ucxn.validate(files).query("severity == 'error'").kind) for files in (inputs, "out"))
    assert not after - before


def test_the_published_counts_of_chinese_hk(real_data):
    row = ucxn.report(real_data / "ud/UD_Chinese-HK").iloc[0, :-1].tolist()
    assert row == ["UD_Chinese-HK", 502, 3591, 1, 27, 88, 49]
