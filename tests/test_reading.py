"""CoNLL-U as people really save it."""

import bz2
import gzip
import io
import lzma
import tarfile
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CAKE, EXISTENTIAL, FOG, FOG_LABELLED, OWLS, sentence, with_misc, write
from xopen import xopen

import ucxn
from ucxn.corpus.batch import Batch
from ucxn.corpus.sources import open_sources
from ucxn.run import Runner

PLAIN, LABELLED = FOG + CAKE + FOG, FOG_LABELLED + CAKE + FOG_LABELLED
STANDARD = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"


def on_token_lines(change):
    return lambda text: "\n".join(change(line) if line[:1].isdigit() else line for line in text.split("\n"))


SAVED_AS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "bom before a word": lambda text: "\ufeff" + text[text.index("1\t") :],
    "files with a bom, joined": lambda text: text.replace("# sent_id", "\ufeff# sent_id"),
    "no final blank line": lambda text: text[:-1],
    "no final newline": lambda text: text[:-2],
    "extra blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n\n"),
    "white space on blank lines": lambda text: text.replace("\n\n", "\n \t\n"),
    "spaces at line ends": lambda text: text.replace("\n", "  \n"),
    "padded by a spreadsheet": lambda text: text.replace("\n", "\t\t\r\n"),
    "no comments": lambda text: "".join(line for line in text.splitlines(True) if line[0] != "#"),
    "odd comments": lambda text: text.replace("# text", "#\n# no value\n#a=b\tc\n#a=d\n# text"),
    "a block of comments alone": lambda text: "# newdoc\n\n" + text + "# end\n",
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "plus header": lambda text: STANDARD + "\n" + text,
    "plus column": lambda text: STANDARD + " X:Y\n" + on_token_lines(lambda line: line + "\t*")(text),
    "plus without DEPS": lambda text: (
        STANDARD.replace(" DEPS", "") + "\n" + on_token_lines(lambda line: "\t".join(line.rsplit("\t", 2)[::2]))(text)
    ),
    "multiword token": lambda text: text.replace("1\tThere", "1-2\tThere's" + "\t_" * 7 + "\tA=b\n1\tThere"),
    "empty nodes": lambda text: text.replace("1\tThere", "0.1\twas\tbe" + "\t_" * 5 + "\t2:cop\t_\n1\tThere"),
    "control characters": lambda text: text.replace("We", "W\x01\x0c\x85\u2028e"),
}


@pytest.mark.parametrize("enhanced", [False, True])
@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_same_layer(save, enhanced):
    corpus = write("in.conllu", save(PLAIN))
    summary = ucxn.annotate(corpus, "out.conllu", patterns=write("p.grs", EXISTENTIAL), enhanced=enhanced)
    assert Path("out.conllu").read_bytes() == save(LABELLED).encode()
    assert (summary.sentences, summary.words) == (3, 11)
    assert ucxn.count('pattern { W [lemma="crème"] }', corpus) == 1
    assert ucxn.count('pattern { W [CxnElt=re".*Pivot"] }', "out.conllu") == 2


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_chunks_hold_whole_sentences(save):
    with open_sources(write("in.conllu", save(PLAIN))) as sources:
        parts = [data for _, _, data in Runner(2, chunk_bytes=30).map(lambda _, chunk: bytes(chunk.data), sources)]
    assert b"".join(parts) == save(PLAIN).encode()
    assert [data.count(b"\troot") for data in parts if b"\troot" in data] == [1, 1, 1]


@pytest.mark.parametrize("form", ["#", "#tag", '"', "%", "\\", "a|b", "two words", "_", "😀", "=", "1"])
def test_odd_forms_are_just_forms(form):
    corpus = write("in.conllu", FOG.replace("\tfog\tfog", f"\t{form}\tfog"))
    quoted = form.replace("\\", "\\\\").replace('"', '\\"')
    assert ucxn.search(f'pattern {{ W [form="{quoted}"] }}', corpus)["W.form"].tolist() == [form]


def test_a_long_and_deep_sentence():
    chain = sentence(" ".join(f"w/w/X/{head}/dep" for head in range(1200)))
    assert ucxn.count("pattern { H -> D; H < D }", write("in.conllu", chain)) == 1200


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_sentence_longer_than_a_buffer(jobs):
    huge = FOG.replace("# text", f"# note = {'x' * 600_000}\n# text")
    with open_sources(write("in.conllu", OWLS + huge * 3 + OWLS)) as sources:
        counts = Runner(jobs, chunk_bytes=50).map(lambda source, chunk: Batch(chunk).word_count, sources)
        assert [words for _, _, words in counts if words] == [5, 3, 3, 3, 5]


def test_an_empty_file_stays_empty():
    assert ucxn.annotate(write("in.conllu", ""), "out.conllu", patterns=write("p.grs", EXISTENTIAL)).sentences == 0
    assert Path("out.conllu").read_bytes() == b""


BROKEN = {
    "spaces": (FOG.expandtabs(), 3, "separated by spaces"),
    "a column short": (FOG.replace("expl\t_", "expl"), 3, "9 columns where 10"),
    "a column over": (FOG.replace("root\t_", "root\t_\tx"), 4, "11 columns where 10"),
    "cycle": (OWLS + FOG.replace("0\troot", "3\troot"), 12, "cycle through words 2 and 3 of sentence fog"),
    "own head": (FOG.replace("2\texpl", "1\texpl"), 3, "cycle through word 1"),
    "head too high": (FOG.replace("2\tnsubj", "4\tnsubj") + OWLS, 5, "HEAD 4 is not a word of sentence fog"),
    "negative head": (FOG.replace("2\tnsubj", "-1\tnsubj"), 5, "HEAD -1"),
    "unparsed": (FOG.replace("2\texpl", "_\t_"), 3, "must be parsed"),
    "gap in the IDs": (FOG.replace("3\tfog", "4\tfog"), 5, "word ID 4 where 3"),
    "word 0": (FOG.replace("3\tfog", "0\tfog"), 5, "word ID 0 where 3"),
    "bad ID": (FOG.replace("3\tfog", "3a\tfog"), 5, "'3a' is not an ID"),
    "missing blank line": (FOG[:-1] + OWLS, 8, "blank line before this sentence missing"),
    "stray blank line": (FOG.replace("3\tfog", "\n3\tfog"), 6, "word ID 3 where 1"),
    "no word": ("1-2" + "\t_" * 9 + "\n\n" + FOG, 1, "has no word"),
    "indented": (FOG.replace("2\twas", " 2\twas"), 4, "white space"),
    "plain text": ("Just a sentence.\n", 1, "Is this file CoNLL-U"),
    "bare CR": (FOG.replace("\n", "\r"), 1, "bare CR"),
    "latin-1": (CAKE.encode("latin-1"), 2, "0xE8 is not UTF-8. Convert"),
    "utf-16": (FOG.encode("utf-16"), 1, "UTF-16"),
    "gzip under a plain name": (gzip.compress(FOG.encode(), mtime=0), 1, "gzip"),
    "no HEAD column": ("# global.columns = ID FORM\n1\ta\n", 1, "include HEAD and DEPREL"),
    "no MISC column": ("# global.columns = ID HEAD DEPREL\n1\t0\troot\n", 1, "no MISC column"),
}


@pytest.mark.parametrize(("content", "line", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_refused_with_its_line(cli, content, line, cause):
    outcome = cli("annotate", write("in.conllu", content), "-p", write("p.grs", EXISTENTIAL), "-o", "out.conllu")
    assert outcome.status == 2
    assert outcome.err.startswith(f"ucxn: error: in.conllu:{line}: ")
    assert cause in outcome.err
    assert sorted(path.name for path in Path().iterdir()) == ["in.conllu", "p.grs"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_first_error_is_reported_whatever_the_chunks(jobs):
    corpus = write("a.conllu", OWLS * 50 + FOG.replace("2\texpl", "9\texpl") + OWLS + "junk\n")
    with open_sources([corpus, write("b.conllu.gz", "junk")]) as sources, pytest.raises(ucxn.UcxnError) as caught:
        list(Runner(jobs, chunk_bytes=100).map(lambda source, chunk: Batch(chunk).size, sources))
    assert (caught.value.file, caught.value.line) == ("a.conllu", 50 * 8 + 3)


def test_broken_deps_matter_only_to_the_enhanced_graph():
    corpus = write("in.conllu", FOG.replace("nsubj\t_", "nsubj\t7.1:nsubj"))
    assert ucxn.count("pattern { H -> D }", corpus) == 3
    with pytest.raises(ucxn.UcxnError, match=r"in.conllu:5: DEPS 7.1:nsubj"):
        ucxn.count("pattern { H -> D }", corpus, enhanced=True)


def test_a_file_without_blank_lines_is_refused(monkeypatch):
    monkeypatch.setattr("ucxn.limits.SENTENCE_BYTES", 1000)
    with (
        open_sources(write("in.conllu", OWLS[:-1] * 100)) as (source,),
        pytest.raises(ucxn.UcxnError, match="no blank"),
    ):
        list(Runner(1, chunk_bytes=100).map(lambda source, chunk: None, [source]))


@given(
    st.lists(
        st.tuples(st.integers(0, len(PLAIN)), st.integers(0, 3), st.text("\t\n\r #.-_019|=é", max_size=3)), max_size=3
    )
)
def test_damage_gives_a_result_or_a_placed_error(damage):
    text = LABELLED
    for position, removed, inserted in damage:
        text = text[:position] + inserted + text[position + removed :]
    try:
        ucxn.annotate(write("in.conllu", text), "out.conllu", patterns=write("p.grs", EXISTENTIAL), replace=True)
        ucxn.validate("out.conllu")
    except ucxn.UcxnError as error:
        assert error.file == "in.conllu"
        assert 0 < error.line <= text.count("\n") + 1
    else:
        assert Path("out.conllu").read_bytes().count(b"\t") == text.count("\t")


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".bz2", ".zst"])
def test_compression_is_kept(suffix):
    Path("in").mkdir()
    with xopen(f"in/a.conllu{suffix}", "wb") as file:
        file.write(FOG.encode())
    ucxn.annotate("in", "out", patterns=write("p.grs", EXISTENTIAL))
    with xopen(f"out/a.conllu{suffix}", "rb") as file:
        assert file.read().decode() == FOG_LABELLED
    assert b"\tThere\t" not in Path(f"out/a.conllu{suffix}").read_bytes()[:30]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma), (".bz2", bz2)])
def test_a_cut_off_compressed_file_is_refused(suffix, module):
    corpus = write(f"a.conllu{suffix}", module.compress(PLAIN.encode())[:-20])
    with pytest.raises(ucxn.UcxnError, match=rf"a.conllu{suffix}: cannot be read: it is damaged, cut short"):
        ucxn.count("pattern { }", corpus)


def pack(name, members):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w") as archive:
            for member, text in members.items():
                archive.writestr(member, text)
        return name
    with tarfile.open(name, "w:gz") as archive:
        for member, text in members.items():
            info = tarfile.TarInfo(member)
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return name


RELEASE = {
    "ud/UD_English-EWT/en_ewt-ud-dev.conllu": FOG,
    "ud/UD_English-EWT/not-to-release/copy.conllu": FOG,
    "ud/UD_English-EWT/._en_ewt-ud-dev.conllu": "junk",
    "ud/UD_English-EWT/en_ewt-ud-dev.txt": "There was fog",
}


@pytest.mark.parametrize("name", ["release.tgz", "release.zip", "folder"])
def test_a_release_gives_its_released_files(name):
    for member, text in RELEASE.items():
        write(f"folder/{member}", text)
    ucxn.annotate(name if name == "folder" else pack(name, RELEASE), "out", patterns=write("p.grs", EXISTENTIAL))
    written = {path.as_posix(): path.read_text() for path in Path("out").rglob("*") if path.is_file()}
    assert written == {"out/ud/UD_English-EWT/en_ewt-ud-dev.conllu": FOG_LABELLED}


@pytest.mark.parametrize("member", ["../escape.conllu", "/escape.conllu"])
def test_an_archive_cannot_write_outside_the_output(member):
    with pytest.raises(ucxn.UcxnError, match="leads out of the archive"):
        ucxn.annotate(pack("a.tgz", {member: FOG}), "out", patterns=write("p.grs", EXISTENTIAL))


def test_a_file_that_is_named_twice_counts_once():
    assert ucxn.count("pattern { }", ["in", write("in/a.conllu", FOG)]) == 1


def test_an_odd_misc_item_hides_no_other():
    corpus = write("in.conllu", with_misc(FOG, w3="|bare|Empty=|Gloss=a=b|Tag=x|Tag=y"))
    assert ucxn.count('pattern { W [Gloss="a=b", Tag="x,y"] }', corpus) == 1
