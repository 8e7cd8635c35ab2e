import pytest
from samples import CAKE, EXISTENTIAL, FOG, OWLS, rule, write

import ucxn


@pytest.fixture
def corpus():
    return write("a.conllu", FOG + OWLS + CAKE)


def test_the_tree_is_drawn_in_word_order(cli, corpus):
    lines = cli("explain", corpus, "--sent", "owls", "--request", "pattern { }").out.splitlines()
    assert [line[:14].rstrip() for line in lines[5:10]] == [
        "╭── 1 Owls",
        "┤ 2 hunt",
        "│ ╭── 3 small",
        "│ ├── 4 grey",
        "╰─╯ 5 mice",
    ]
    assert lines[9].split()[3:] == ["obj", "2", "mouse", "NOUN", "_", "Number=Plur"]


def test_a_match_shows_its_nodes_and_its_construct(cli, corpus):
    assert cli("explain", corpus, "--line", 5, "-p", write("p.grs", EXISTENTIAL)).out.endswith(
        "match  there_be  p.grs:1\n  _anchor_ = 2:was, T = 1:There, P = 3:fog\n"
        "  gives Existential-There on 2:was; Pivot 3:fog\n"
    )


@pytest.mark.parametrize(
    ("request_text", "clause", "reason"),
    [
        ("pattern { V -[obj]-> O; O [lemma=mouse, Number=Sing] }", "Number=Sing", "5:mice has Number=Plur"),
        ("pattern { V [lemma=hunt, Mood=Ind] }", "Mood=Ind", "2:hunt has no Mood"),
        ("pattern { V [lemma=hunt]; V -[iobj]-> O; O [lemma=mouse] }", "V -[iobj]-> O", "5:mice is obj of 2:hunt"),
        ("pattern { V [lemma=hunt]; A [lemma=grey]; V -[amod]-> A }", "V -[amod]-> A", "4:grey is amod of 5:mice"),
        ("pattern { V [lemma=hunt]; O [lemma=mouse]; O << V }", "O << V", "O = 5:mice, V = 2:hunt"),
        (
            "pattern { V [lemma=hunt]; V -[obj]-> O; length(V,O) = 1 }",
            "length(V,O) = 1",
            "2:hunt and 5:mice have length=3",
        ),
        ("pattern { V [lemma=hunt]; V -[obl]-> * }", "V -[obl]-> *", "2:hunt has nsubj 1:Owls, obj 5:mice"),
        ("pattern { V [lemma=hunt] } without { V -[obj]-> X }", "without { V -[obj]-> X }", "fired on X = 5:mice"),
        (
            "pattern { V [lemma=hunt] } without { V [Tense=Pres] }",
            "without { V [Tense=Pres] }",
            "fired, as 2:hunt has Tense=Pres",
        ),
        (
            "pattern { V [lemma=hunt] } with { V -[obj]-> X; X [upos=PRON] }",
            "with { V -[obj]-> X; X [upos=PRON] }",
            "fails at upos=PRON, as 5:mice has upos=NOUN",
        ),
        (
            "pattern { V [lemma=hunt] } without { V -[obj]-> * }",
            "without { V -[obj]-> * }",
            "fired, as 5:mice is obj of 2:hunt",
        ),
        ("global { sent_id = other }", "sent_id = other", "the sentence has sent_id=owls"),
    ],
)
def test_the_nearest_miss_names_the_clause_and_the_real_values(corpus, request_text, clause, reason):
    (verdict,) = ucxn.explain(corpus, "owls", request=request_text).verdicts
    assert [obstacle[1:] for obstacle in verdict.obstacles] == [(clause, reason)]


def test_a_word_that_a_lexicon_lacks(corpus):
    patterns = write("p.grs", rule("_anchor_ [lemma=lex.verb]; _anchor_ -[obj]-> O") + "#BEGIN lex\nverb\nsend\n#END")
    (verdict,) = ucxn.explain(corpus, "owls", patterns=patterns).verdicts
    assert verdict.obstacles == [("p.grs:2", "lemma=lex.verb", "2:hunt has lemma=hunt")]


def test_matches_come_first_and_then_the_nearest(corpus):
    rules = (
        EXISTENTIAL + rule("_anchor_ [lemma=hunt, Tense=Past]", name="near") + rule("_anchor_ -[obj]-> O", name="hit")
    )
    patterns = write("p.grs", rules)
    assert [verdict.rule for verdict in ucxn.explain(corpus, "owls", patterns=patterns).verdicts] == [
        "hit",
        "near",
        "there_be",
    ]
    assert [verdict.rule for verdict in ucxn.explain(corpus, "owls", patterns=patterns, rules="near").verdicts] == [
        "near"
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sent nope", "no sentence has the sent_id nope"),
        ("--line 6", "in no sentence"),
        ("", "name one"),
        ("--sent fog --rule there_b", "Did you mean there_be"),
    ],
)
def test_refusals(cli, corpus, options, cause):
    outcome = cli("explain", corpus, "-p", write("p.grs", EXISTENTIAL), *options.split())
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_place_from_search_can_be_pasted_after_the_pattern_file(cli, corpus):
    assert "gives Existential-There" in cli("explain", write("p.grs", EXISTENTIAL), "a.conllu:4").out


def test_the_nearest_relation_is_the_one_most_like_the_wanted(corpus):
    (verdict,) = ucxn.explain(corpus, "cake", request="pattern { V [lemma=send]; V -[obl]-> X }").verdicts
    assert verdict.nearest == {"V": "2", "X": "5"}
