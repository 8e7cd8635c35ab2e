"""Where `annotate` writes, what it refuses, and what a failure leaves behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from samples import DEMO, EXISTENTIAL, FOG, FOG_LABELLED, OWLS, rule, sentence, with_misc, write

import ucxn
from ucxn.corpus.sources import open_sources
from ucxn.run import Runner

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits or a pseudo-terminal")
MANY_CHUNKS = (FOG + OWLS) * 30_000


@pytest.fixture
def annotate(cli):
    return lambda *arguments: cli("annotate", "-p", write("p.grs", EXISTENTIAL), *arguments)


def files():
    return {path.as_posix() for path in Path().rglob("*") if path.is_file()} - {"p.grs"}


def test_one_file_goes_to_standard_output_with_a_summary_beside_it(annotate):
    outcome = annotate(write("a.conllu", FOG + FOG_LABELLED))
    assert (outcome.status, outcome.out) == (0, FOG_LABELLED * 2)
    assert outcome.err.split() == [
        "2",
        "sentences,",
        "6",
        "words,",
        "1",
        "file",
        "Added",
        "1",
        "construct:",
        "Existential",
        "1",
        "Kept",
        "1",
        "existing",
        "construct",
    ]


@pytest.mark.parametrize("redirected", [True, False])
def test_standard_input(spawn, redirected):
    with write("a.conllu", MANY_CHUNKS).open("rb") as file:
        process = spawn(
            "annotate", "-", "-p", write("p.grs", EXISTENTIAL), "-j", 2, stdin=file if redirected else subprocess.PIPE
        )
        out, _ = process.communicate(None if redirected else file.read())
    assert out == ((FOG_LABELLED + OWLS) * 30_000).encode()


def test_several_inputs_go_under_a_folder(annotate):
    write("in/deep/a.conllu", FOG)
    assert annotate("in", write("other/b ü.conllu", OWLS), "-o", "out").status == 0
    assert (Path("out/deep/a.conllu").read_text(), Path("out/b ü.conllu").read_text()) == (FOG_LABELLED, OWLS)


def test_check_writes_nothing_and_tells_whether_a_file_would_change(annotate):
    outcome = annotate(write("a.conllu", FOG), write("b.conllu", OWLS), "--check")
    assert (outcome.status, outcome.out) == (1, "")
    assert "Would change a.conllu" in outcome.err
    assert "b.conllu" not in outcome.err
    assert Path("a.conllu").read_text() == FOG
    assert annotate(write("a.conllu", FOG_LABELLED), "--check", "--replace").status == 0


@posix_only
def test_in_place_keeps_links_and_modes_and_leaves_unchanged_files_alone(annotate):
    write("real/a.conllu", FOG).chmod(0o640)
    untouched = write("in/b.conllu", OWLS).stat().st_ino
    Path("in/a.conllu").symlink_to("../real/a.conllu")
    assert annotate("in", "--in-place").status == 0
    assert Path("in/a.conllu").is_symlink()
    assert Path("real/a.conllu").read_text() == FOG_LABELLED
    assert Path("real/a.conllu").stat().st_mode & 0o777 == 0o640
    assert Path("in/b.conllu").stat().st_ino == untouched


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in/a.conllu -o in/../in/a.conllu", "is the input"),
        ("in/a.conllu -o in", "is the input"),
        ("in -o in/out", "lies inside the input"),
        ("in/a.conllu other/a.conllu -o out", "would both be written"),
        ("in -o other/a.conllu", "it is a file"),
        ("in", "Use -o FOLDER"),
        ("in --in-place --check", "just one of"),
        ("- --in-place", "only a file on disk"),
        ("missing.conllu", "no such file"),
        ("in/a.conllu --only Existentail", "Did you mean Existential"),
        ("in/a.conllu --lang Englsh", "Did you mean English"),
        ("in/a.conllu -o p.grs", "is the input p.grs"),
        ("in -o out.tgz", "not written"),
        ("p.grs", "a pattern file"),
        ("in/a.conllu --only Existential-Thre", "Did you mean Existential-There"),
        ("in/a.conllu -o other/a.conllu/out.conllu", "cannot be written"),
    ],
)
def test_refusals(annotate, arguments, cause):
    inputs = [write("in/a.conllu", FOG), write("other/a.conllu", FOG)]
    outcome = annotate(*arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert files() == {"in/a.conllu", "other/a.conllu"}
    assert [path.read_text() for path in inputs] == [FOG, FOG]


@posix_only
def test_standard_output_that_is_an_input_is_refused(spawn):
    with write("a.conllu", FOG).open("ab") as same:
        process = spawn("annotate", "a.conllu", "-p", write("p.grs", EXISTENTIAL), stdout=same)
        assert b"is the input" in process.communicate()[1]
    assert Path("a.conllu").read_text() == FOG


@pytest.mark.parametrize("destination", [["--in-place"], ["-o", "old.conllu"]])
def test_a_late_error_harms_nothing(annotate, destination):
    write("old.conllu", "earlier work")
    assert annotate(write("a.conllu", MANY_CHUNKS + "junk"), *destination).status == 2
    assert Path("a.conllu").read_text() == MANY_CHUNKS + "junk"
    assert Path("old.conllu").read_text() == "earlier work"
    assert files() == {"a.conllu", "old.conllu"}


@posix_only
def test_a_full_disk_harms_nothing(spawn):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    arguments = write("a.conllu", FOG * 100), "-p", write("p.grs", EXISTENTIAL), "--in-place"
    process = spawn("annotate", *arguments, preexec_fn=limit_file_size)
    assert process.communicate()[1].startswith(b"ucxn: error: a.conllu: cannot be written")
    assert (process.returncode, files(), Path("a.conllu").read_text()) == (2, {"a.conllu"}, FOG * 100)


@posix_only
@pytest.mark.parametrize("interruption", ["SIGINT", "SIGTERM"])
def test_an_interruption_leaves_no_partial_file(spawn, interruption):
    arguments = "-", "-p", write("p.grs", EXISTENTIAL), "-o", "out.conllu", "-j", 2
    process = spawn("annotate", *arguments, stdin=subprocess.PIPE, start_new_session=True)
    process.stdin.write(MANY_CHUNKS.encode() * 2)
    while not any(Path(name).stat().st_size for name in files()):
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, getattr(signal, interruption))
    assert process.communicate(timeout=60)[1] == b"ucxn: interrupted\n"
    assert (process.returncode, files()) == (130, set())


@pytest.mark.skipif(sys.platform != "linux", reason="workers are threads elsewhere")
def test_a_killed_worker_is_an_error_and_no_hang(monkeypatch):
    monkeypatch.setattr("ucxn.workers.can_fork", lambda: True)  # whatever threads other tests have left

    def job(source, chunk):
        assert os.getpid() != parent
        os.kill(os.getpid(), signal.SIGKILL)

    parent = os.getpid()
    with open_sources(write("a.conllu", FOG * 9)) as sources, pytest.raises(ucxn.UcxnError, match="worker was killed"):
        list(Runner(2, chunk_bytes=100).map(job, sources))


def test_wildcards_need_no_shell(cli):
    write("UD_A-PUD/a.conllu", FOG), write("UD_B-PUD/b.conllu", FOG), write("UD_C-GSD/c.conllu", FOG)
    assert cli("search", "pattern { A [lemma=fog] }", "UD_*-PUD", "--count").out == "2\n"
    assert "UD_*-HK: no such file" in cli("search", "pattern { A [] }", "UD_*-HK").err


def test_a_closed_pipe_ends_quietly(spawn):
    with spawn("annotate", write("a.conllu", MANY_CHUNKS), "-p", write("p.grs", EXISTENTIAL)) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix_only
def test_progress_shows_on_a_terminal(spawn):
    import pty

    ours, theirs = pty.openpty()
    arguments = write("a.conllu", FOG), "-p", write("p.grs", EXISTENTIAL), "-o", "out.conllu"
    spawn("annotate", *arguments, stderr=theirs, env=os.environ | {"TERM": "xterm"}).communicate()
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert b"100%" in shown
    assert b"Added 1 construct" in shown


def test_the_language_comes_from_the_name_or_must_be_given(cli):
    for name in ("en_ewt-ud-dev.conllu", "en_mine-ud-test.conllu", "UD_English-EWT-r2.16/part.conllu"):
        assert "Cxn=Existential" in cli("annotate", write(name, FOG)).out
    for language in ("en", "eng", "English"):
        assert "Cxn=Existential" in cli("annotate", write("a.conllu", FOG), "--lang", language).out
    assert "--lang" in cli("annotate", "a.conllu").err


def test_a_family_that_a_language_lacks_is_no_error(cli):
    outcome = cli("annotate", write("a.conllu", FOG), "--lang", "fi", "--only", "PiPP")
    assert (outcome.status, outcome.out) == (0, FOG)
    assert "No patterns apply to: Finnish" in outcome.err


def test_builtin_names_the_bundled_patterns():
    own = write("p.grs", EXISTENTIAL.replace("Existential-There", "Mine"))
    summary = ucxn.annotate(write("a.conllu", FOG), check=True, patterns=[own, "builtin"], lang="en")
    assert set(summary.added) == {"Mine", "Existential-CopPred-ThereExpl"}


def test_annotating_and_searching_do_without_pandas():
    program = (
        "import sys; from ucxn.cli import run;"
        "run(['annotate', 'a.conllu', '--lang', 'en']); run(['search', 'pattern { W [lemma=be] }', 'a.conllu']);"
        "sys.exit('pandas' in sys.modules)"
    )
    write("a.conllu", FOG)
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_small_files_that_are_matched_together_get_what_each_would_alone(jobs, monkeypatch):
    monkeypatch.setattr("ucxn.run.SMALL_TASK_BYTES", 50_000)
    blocks = next(DEMO.rglob("*.conllu")).read_text("utf-8").split("\n\n")[:-1]
    endings = ["", "\n", "\n\n# a last comment", "\n\n\n"]
    texts = ["\ufeff" * (n % 5 == 0) + block + endings[n % 4] for n, block in enumerate(blocks)]
    texts += [
        "# only a comment\n",
        FOG.replace("\n", "\r\n"),
        "# global.columns = ID HEAD DEPREL MISC\n1\t0\troot\t_\n",
        FOG,
    ]
    files = [write(f"in/{number:02}.conllu", text) for number, text in enumerate(texts)]
    ucxn.annotate("in", "out", lang="en", jobs=jobs)
    assert [Path("out", file.name).read_bytes().decode() for file in files] == [
        ucxn.annotate(f, lang="en") for f in files
    ]
    alone = [rule for file in files for rule in ucxn.export(file, annotate=True, lang="en").rule]
    assert ucxn.export("in", annotate=True, lang="en", jobs=jobs).rule.tolist() == alone


def test_an_error_of_matching_names_the_right_small_file(cli):
    write("in/a.conllu", FOG), write("in/b.conllu", FOG + with_misc(FOG, w1="weight=heavy"))
    outcome = cli("annotate", "in", "-o", "out", "-p", write("p.grs", rule("_anchor_ []; _anchor_.weight > 1")))
    assert "b.conllu:9: weight=heavy" in outcome.err
    assert Path("out/a.conllu").read_text() == FOG


def test_replace_says_what_it_removes_from_blanked_text(annotate):
    blanked = with_misc(sentence("_/_/PRON/2/expl _/_/VERB/0/root _/_/NOUN/2/nsubj"), w2="Cxn=Existential")
    assert "1 of those were in sentences with blanked words" in annotate(write("a.conllu", blanked), "--replace").err
