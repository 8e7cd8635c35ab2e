"""The fast matcher against the slow one, and results against how the work is cut up."""

import io
import re
import threading
import unicodedata
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from unittest import mock

import pytest
import regex
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from samples import sentence, write
from slow_matcher import Tree, matches
from strategies import LEXICON, corpora, requests, sentences

import ucxn
from ucxn import UcxnError, workers
from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.chunks import Chunk
from ucxn.corpus.sources import open_sources
from ucxn.grew.graph import Graph
from ucxn.grew.parser import parse_request
from ucxn.grew.places import Document
from ucxn.grew.planner import Planner
from ucxn.layer.constructs import by_sentence
from ucxn.run import Runner
from ucxn.verbs.annotate import annotate
from ucxn.verbs.explain import explain_request
from ucxn.verbs.finding import Finder
from ucxn.verbs.hits import Choice, Hits
from ucxn.verbs.rewriting import Rewriting
from ucxn.verbs.search import RequestSearch

pytestmark = pytest.mark.filterwarnings("ignore::ucxn.UcxnWarning")
MORE = settings(max_examples=3 * settings.default.max_examples)
FEWER = settings(max_examples=settings.default.max_examples // 4)


def unless_refused(build):
    """Random clauses may contradict each other, which Grew refuses."""
    try:
        return build()
    except UcxnError as error:
        if "contradicts" in error.cause or "cannot merge" in error.cause:
            reject()
        raise


def hits(request, path, enhanced=False, runner=None, choice=None):
    choice = choice or Choice()
    with open_sources(path) as sources:
        search = unless_refused(
            lambda: RequestSearch(Document("request", request), sources, enhanced, runner or Runner(1))
        )
        with closing(Hits(search.pages(choice), search.names, choice)) as found:
            return [(hit.sentence.line, tuple(sorted(hit.nodes.items()))) for hit in found]


def slow_hits(request, blocks, enhanced):
    line = 1
    for block in blocks:
        tree = Tree(block, enhanced)
        for binding, _ in matches(parse_request(Document("request", request)), tree):
            yield line, tuple(sorted((name, tree.ids[node]) for name, node in binding.items() if isinstance(node, int)))
        line += block.count("\n")


# Each makes a tiny input take a path that only large ones would.
AS_IF_LARGE = st.sets(
    st.sampled_from(
        [
            ("ucxn.grew.steps.SLICE_ROWS", 2),
            ("ucxn.grew.steps.WORTH_A_POOL", 0),
            ("ucxn.grew.planner.WORTH_MERGING", 2),
            ("ucxn.grew.planner.COST_OF_A_POOL", 0),
            ("ucxn.grew.candidates.WORTH_SAMPLING", 0),
            ("ucxn.grew.candidates.SCANS_BEFORE_INDEXING", 0),
            ("ucxn.corpus.batch.FIXED_ENCODING_COST", -1000),
            ("ucxn.grew.graph.FEW_NODES", 100),
            ("ucxn.corpus.lines.BLOCK_BYTES", 50),
        ]
    )
)


@contextmanager
def tuned(thresholds):
    with ExitStack() as patches:
        for name, value in thresholds:
            patches.enter_context(mock.patch(name, value))
        yield


@MORE
@given(corpora, requests(), st.booleans(), AS_IF_LARGE)
def test_search_agrees_with_the_slow_matcher(blocks, request, enhanced, thresholds):
    with tuned(thresholds):
        fast = hits(request[0], write("random.conllu", "".join(blocks)), enhanced)
    assert Counter(fast) == Counter(slow_hits(request[0], blocks, enhanced))
    assert [line for line, _ in fast] == sorted(line for line, _ in fast)


PIECES = ["a", "b", "k", "é", ".", "[aé]", "[^a]", r"\w", "(ab|é)", "(a|)", "_", "^", "$", r"\b", "|"]
expressions = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", "", "", "*", "?", "+", "{2}"])), min_size=1, max_size=4
).map(lambda pieces: "".join(piece + count * (piece not in ("^", "$", r"\b", "|")) for piece, count in pieces))
SPELLINGS = ["a", "b", "A", "k", "\N{KELVIN SIGN}", "é", "e\u0301", "e", "_"]
FORMS = ["".join(letters) for length in (1, 2, 3) for letters in product(SPELLINGS, repeat=length)]


@given(expressions, st.booleans())
def test_an_expression_finds_every_form_that_it_matches(expression, ignore_case):
    """The search first rules out words by the bytes at one of their ends."""
    lines = (f"{n}\t{form}\t_\tX\t_\t_\t{int(n > 1)}\tdep\t_\t_\n" for n, form in enumerate(FORMS, 1))
    found = hits(f"pattern {{ A [form=/{expression}/{'i' * ignore_case}] }}", write("random.conllu", "".join(lines)))
    matches_whole = regex.compile(expression, regex.IGNORECASE * ignore_case).fullmatch
    forms = enumerate(unicodedata.normalize("NFC", form) for form in ["__0__", *FORMS])
    assert [int(nodes[0][1]) for _, nodes in found] == [n for n, form in forms if matches_whole(form)]


def random_rule(request, marked, named_by_lexicon):
    name = '"Test-" + lex.kind' if named_by_lexicon else '"Test"'
    elements = "".join(f"; {node}.CxnElt = Part" for node in marked)
    table = "\n".join("\t".join(row) for row in [LEXICON[0], *(row.values() for row in LEXICON)])
    return f"rule r {{ {request} commands {{ _anchor_.Cxn = {name}{elements} }} }}\n#BEGIN lex\n{table}\n#END\n"


@MORE
@given(corpora, st.booleans().flatmap(requests), st.booleans(), st.booleans(), AS_IF_LARGE, st.data())
def test_rules_agree_with_the_slow_matcher(blocks, request, enhanced, named_by_lexicon, thresholds, data):
    marked = data.draw(st.lists(st.sampled_from(request[1]), max_size=3))
    path = write("random.grs", random_rule(request[0], marked, named_by_lexicon))
    with tuned(thresholds):
        graph = Graph(Chunk("random.conllu", "".join(blocks).encode()), enhanced)
        rules = unless_refused(lambda: Catalogue(path, enhanced=enhanced).for_language("en"))
        fast = by_sentence(graph.batch, rules.find(graph).constructs())
    for number, block in enumerate(blocks):
        tree, slow = Tree(block, enhanced), set()
        for binding, rows in matches(parse_request(Document("request", request[0])), tree, LEXICON):
            words = {name: int(word) for name in request[1] if re.fullmatch("[1-9]", word := tree.ids[binding[name]])}
            if "_anchor_" in words:
                elements = tuple(sorted({(words[node], "Part") for node in marked if node in words}))
                slow.add((words["_anchor_"], f"Test-{rows[0]['kind']}" if named_by_lexicon else "Test", elements))
        assert sorted(fast[number]) == sorted(slow)


@given(sentences(), requests(), st.booleans())
def test_explain_gives_a_match_or_a_reason(block, request, enhanced):
    sentence = Graph(Chunk("random.conllu", block.encode())).batch.sentence(0)
    (verdict,) = unless_refused(lambda: explain_request(sentence, Document("request", request[0]), enhanced)).verdicts
    assert bool(verdict.matches) == any(slow_hits(request[0], [block], enhanced))
    assert bool(verdict.matches) != bool(verdict.obstacles)


@FEWER
@given(corpora, requests(), st.integers(1, 400), st.integers(1, 3), st.booleans())
def test_results_do_not_depend_on_chunks_or_jobs(blocks, request, chunk_bytes, jobs, forking):
    corpus = write("random.conllu", "".join(blocks))
    patterns = write("random.grs", random_rule(request[0], request[1][-1:], False))

    def results(runner):
        output = io.BytesIO()
        with open_sources(corpus) as sources:
            finder = unless_refused(lambda: Finder(sources, Catalogue(patterns), runner))
            summary = annotate(finder, output, check=False, replace=False, rewriting=Rewriting())
        choices = Choice(), Choice(limit=3), Choice(sample=3, seed=7)
        return output.getvalue(), summary, [hits(request[0], corpus, False, runner, choice) for choice in choices]

    with mock.patch.object(workers, "can_fork", workers.can_fork if forking else lambda: False):
        assert results(Runner(jobs, chunk_bytes=chunk_bytes)) == results(Runner(1))


def test_threads_that_start_from_different_tests_keep_their_own_plans():
    both_chose, choose = threading.Barrier(2, timeout=60), Planner.start

    def start(*arguments):
        chosen = choose(*arguments)
        both_chose.wait()
        return chosen

    # Each file makes another of the two tests the rarer, and has a word that passes only that one.
    words = " a/a/X/1/dep", " b/b/NOUN/1/dep"
    files = [write(f"{n}.conllu", sentence("a/a/NOUN/0/root" + words[n] + words[1 - n] * 9)) for n in (0, 1)]
    with tuned(
        [
            ("ucxn.grew.candidates.WORTH_SAMPLING", 0),
            ("ucxn.run.SMALL_FILE_BYTES", 0),
            ("ucxn.workers.can_fork", lambda: False),
            ("ucxn.grew.planner.Planner.start", start),
        ]
    ):
        assert ucxn.count("pattern { A [lemma=a, upos=NOUN] }", files, jobs=2) == 2


@given(corpora, requests())
def test_annotating_changes_only_the_layer_and_settles(blocks, request):
    patterns = write("random.grs", random_rule(request[0], request[1][1:], False))

    def annotated(data, replace):
        output = io.BytesIO()
        with open_sources(write("random.conllu", data)) as sources:
            annotate(
                unless_refused(lambda: Finder(sources, Catalogue(patterns), Runner(1))),
                output,
                False,
                replace,
                Rewriting(),
            )
        return output.getvalue().decode()

    once = annotated("".join(blocks), replace=False)
    bare = re.sub(r"Cxn(Elt)?=[^|\n]*\|?", "", once).replace("\t\n", "\t_\n").replace("|\n", "\n")
    assert bare == "".join(blocks)
    assert annotated(once, replace=False) == annotated(once, replace=True) == once
