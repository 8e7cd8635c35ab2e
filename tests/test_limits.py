"""Past a limit, a clear refusal; below it, a result. Both under a cap on memory and processor time."""

import gzip
import sys

import pytest
from samples import DEMO, FOG, rule, sentence, write

resource = pytest.importorskip("resource")
ANY = rule("_anchor_ []")


def flat(words):
    return sentence("a/a/X/0/root" + " a/a/X/1/dep" * (words - 1))


@pytest.fixture
def capped(spawn):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))

    def run(*arguments):
        process = spawn(*arguments, "-j", 1, preexec_fn=cap)
        out, err = process.communicate()
        return process.returncode, out, err.decode()

    return run


@pytest.mark.parametrize(
    ("corpus", "rules", "cause"),
    [
        (lambda: FOG + flat(10_001), ANY, "a.conllu.gz:7: this sentence has more than 10,000 words"),
        (lambda: FOG + "# " + "x" * (1 << 20) + "\n" + FOG, ANY, "a.conllu.gz:7: this line is longer than 1 MB"),
        (lambda: FOG[:-1] * 200_000, ANY, "no blank line in the next 16 MB"),
        (lambda: "\0" * (200 << 20), ANY, "no blank line in the next 16 MB"),
        (lambda: "\n" * (30 << 20) + FOG, ANY, None),
        (
            lambda: flat(600),
            rule("_anchor_ []; B []", "_anchor_.Cxn = A; B.CxnElt = B"),
            "p.grs:1: this pattern is too loose",
        ),
        (
            lambda: flat(40) * 200,
            rule("_anchor_ []; B []; C []", "_anchor_.Cxn = A; B.CxnElt = B; C.CxnElt = C"),
            "for each word",
        ),
        (
            lambda: FOG,
            rule("_anchor_ []; " + "; ".join(f"N{n} []" for n in range(50))),
            "p.grs:2: a pattern may have 50 nodes",
        ),
        (lambda: FOG, "package p { " * 3000 + ANY + "}" * 3000, "more than 50 deep"),
        (lambda: FOG, "%\n" * (3 << 20), "p.grs: it is larger than 4 MB"),
        (lambda: FOG, rule("_anchor_ [form=/((a{900}){900}){900}/]"), "p.grs:2: this regular expression"),
        (lambda: FOG, rule(f"_anchor_ [form=/{'(' * 3000}a{')' * 3000}/]"), "too many groups"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) and len(value) < 99 else "",
)
def test_limits(capped, corpus, rules, cause):
    write("a.conllu.gz", gzip.compress(corpus().encode(), 1))
    status, _, errors = capped("annotate", "a.conllu.gz", "-p", write("p.grs", rules), "-o", "out.conllu")
    assert (status, cause in errors) == (2, True) if cause else status == 0, errors


def test_includes_that_double_at_each_step(cli):
    for step in range(40):
        write(f"{step}.grs", f'import "{step + 1}.grs"\n' * 2)
    write("40.grs", ANY)
    assert "over 20,000 rules" in cli("annotate", write("a.conllu", FOG), "-p", "0.grs").err


def test_the_bundled_patterns_on_a_sentence_of_5000_words(capped):
    rows = []
    for block in next(DEMO.rglob("*.conllu")).read_text("utf-8").split("\n\n") * 27:
        words, start = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()], len(rows)
        for number, *columns, head, relation, _, _ in words:
            link = ["1", "parataxis"] if head == "0" and start else [str(int(head) and int(head) + start), relation]
            rows.append("\t".join([str(int(number) + start), *columns, *link, "_", "_"]))
    status, out, errors = capped("annotate", write("a.conllu", "\n".join(rows) + "\n\n"), "--lang", "en")
    assert (status, out.count(b"Cxn=Existential")) == (0, 27), errors
    assert len(rows) > 5000
    assert "up to 1,000 words" in capped("explain", "a.conllu:1", "--lang", "en")[2]
