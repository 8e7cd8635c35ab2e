"""`fetch`, against a server of the test's own on loopback."""

import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from samples import FOG, OWLS, write

import ucxn
from ucxn.corpus.releases import Release
from ucxn.verbs import fetch

EWT = "/UD_English-EWT/archive/refs/tags/r2.16.tar.gz"
CUT_SHORT = "cut short"


def archive(files, links=()):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
    return data.getvalue()


def repository(files=(), links=()):
    own = {"en_ewt-ud-dev.conllu": FOG, "README.md": "Genre: web\nLicense: CC BY 9\n", "not-to-release/a.conllu": FOG}
    return archive({f"top/{name}": text for name, text in (own | dict(files)).items()}, links)


def tree(folder="ud"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if not path.is_dir())


@pytest.fixture
def server(monkeypatch):
    """`answers` has, for each path, what its requests get in turn: a status, CUT_SHORT or a body. The last repeats."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            own.asked.append(self.path)
            answers = own.answers.get(self.path, [404])
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
            body = repository() if answer == CUT_SHORT else b"" if isinstance(answer, int) else answer
            self.send_response(answer if isinstance(answer, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:50] if answer == CUT_SHORT else body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.answers, own.asked = {EWT: [repository()]}, []
        monkeypatch.setenv("UCXN_BASE_URL", f"http://127.0.0.1:{own.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetch, "FIRST_WAIT", 0)
        thread = threading.Thread(target=own.serve_forever, args=[0.01])
        thread.start()
        yield own
        own.shutdown()
        thread.join()


@pytest.fixture
def get(cli, server):
    return lambda *names, version="2.16": cli("fetch", *names, "--ud-version", version, "-o", "ud")


@pytest.mark.parametrize("name", ["UD_English-EWT", "english-ewt", "en_ewt"])
def test_a_treebank_is_laid_out_as_in_a_release_and_fetched_once(get, server, name):
    assert get(name).out == f"{Path('ud/UD_English-EWT')}: fetched; licence CC BY 9\n"
    assert tree() == [f"UD_English-EWT/{name}" for name in (".ucxn-release", "README.md", "en_ewt-ud-dev.conllu")]
    assert "already there; licence CC BY 9" in get(name).out
    assert server.asked == [EWT]


def test_a_language_gives_its_treebanks_of_that_release(server):
    table = ucxn.fetch("English", ud_version="2.16").set_index("treebank")
    assert (table.status["UD_English-EWT"], table.status["UD_English-GUM"]) == ("fetched", "not in this release")
    assert ucxn.count("pattern { X [lemma=fog] }", "ud-treebanks-v2.16") == 1
    assert len(Release("2.2", None).resolve(["en"])) < len(table)


def test_the_whole_release_is_one_download(get, server):
    names = ["UD_English-EWT/en_ewt-ud-dev.conllu", "UD_Wolof-WTB/wo_wtb-ud-dev.conllu", "UD_Wolof-WTB/x/y.conllu"]
    server.answers = {"/ud-treebanks-v2.16.tgz": [archive({f"ud-treebanks-v2.16/{name}": FOG for name in names})]}
    mine = write(f"ud/{names[0]}", OWLS)
    assert [line.split(": ")[1] for line in get("all").out.splitlines()] == [
        "already there; licence CC BY-SA 4.0",
        "fetched; licence CC BY-SA 4.0",
    ]
    assert (tree(), mine.read_text()) == ([names[0], "UD_Wolof-WTB/.ucxn-release", names[1]], OWLS)


def test_parts_of_a_training_set_are_joined(get, server):
    server.answers[EWT] = [repository({"en_ewt-ud-train-b-1.conllu": OWLS, "en_ewt-ud-train-a-1.conllu": FOG})]
    get("en_ewt")
    assert Path("ud/UD_English-EWT/en_ewt-ud-train.conllu").read_text() == FOG + OWLS
    assert len(tree()) == 4


def test_passing_faults_are_tried_again(get, server):
    server.answers[EWT] = [503, CUT_SHORT, repository()[:-8], repository()]
    assert (get("en_ewt").status, len(server.asked)) == (0, 4)


@pytest.mark.parametrize(
    ("answer", "cause", "attempts"),
    [
        (500, "in 4 attempts: the server answers 500", 4),
        (b"<html>", "damaged", 4),
        (403, "answers 403", 1),
        (404, "Is UD_English-EWT in UD 2.16", 1),
        (archive({"top/README.md": ""}), "does not hold one treebank", 1),
        (repository({"../../escaped.conllu": FOG}), "leads out of the archive", 1),
    ],
    ids=lambda value: "archive" if isinstance(value, bytes) else None,
)
def test_a_failure_leaves_nothing(get, server, answer, cause, attempts):
    server.answers[EWT] = [answer]
    outcome = get("en_ewt")
    assert (outcome.status, tree("."), len(server.asked)) == (2, [], attempts)
    assert cause in outcome.err


def test_links_and_huge_archives_are_not_unpacked(get, server, monkeypatch):
    server.answers[EWT] = [repository({"big.txt": "x" * 5000}, links=[("top/link.conllu", "../../secret")])]
    with monkeypatch.context() as patch:
        patch.setattr(fetch, "MAX_BYTES", 4000)
        assert "larger than" in get("en_ewt").err
    assert get("en_ewt").status == 0
    assert not any("link" in name for name in tree())


def test_versions_are_not_mixed(get):
    get("en_ewt")
    assert "it is from UD 2.16, not 2.17" in get("en_ewt", version="2.17").err


@pytest.mark.parametrize(
    ("name", "version", "cause"),
    [
        ("English-ETW", "2.16", "Did you mean English-EWT"),
        ("Germna", "2.16", "Did you mean German"),
        ("EWT", "2.16", "Did you mean UD_English-EWT"),
        ("Abaza", "2.9", "first appeared in 2.11"),
        ("en", "latest", "written like 2.16"),
    ],
)
def test_names_are_checked_before_any_download(get, server, name, version, cause):
    assert cause in get("en_ewt", name, version=version).err
    assert server.asked == []


def test_the_public_addresses(monkeypatch):
    monkeypatch.delenv("UCXN_BASE_URL", raising=False)
    release = Release(None, None)
    assert release.archive_url.endswith("/handle/11234/1-6316/ud-treebanks-v2.19.tgz")
    assert (
        release.treebank_url("UD_X-Y")
        == "https://github.com/UniversalDependencies/UD_X-Y/archive/refs/tags/r2.19.tar.gz"
    )
