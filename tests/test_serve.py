"""`serve`: a real server on loopback, used through Chromium and, for its guards, over plain HTTP."""

import json
import re
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect
from samples import EXISTENTIAL, HOSTILE_FOG, OWLS, fogs, rule, sentence, write

import ucxn
from ucxn.layer.sheets import read_sheet

pytest.importorskip("flask")
pytest.importorskip("waitress")
expect.set_options(timeout=20_000)


@pytest.fixture
def start(spawn, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write("a.conllu", fogs(30) + OWLS + HOSTILE_FOG), write("p.grs", EXISTENTIAL)
    servers = []

    def run(*options):
        server = spawn("serve", "a.conllu", "-p", "p.grs", "--decisions", "d.tsv", "--reviewer", "first", *options)
        servers.append(server)
        server.address = server.stdout.readline().decode().strip()
        assert server.address.startswith("http://127.0.0.1:"), server.stderr.read()
        return server

    yield run
    for server in servers:
        server.kill()
        server.communicate()


def post(server, name, headers=(), **body):
    base, token = server.address.split("?token=")
    return requests.post(f"{base}api/{name}", json=body, headers={"X-Token": token} | dict(headers), timeout=60)


def search(server, text):
    return json.loads(post(server, "search", text=text, limit=3).text.splitlines()[-1])


def press(page, key):
    """Waits until the page has the server's answer."""
    page.locator("#review-tab[aria-busy=false]").wait_for()
    with page.expect_response("**/api/standing"):
        page.keyboard.press(key)
    page.locator("#review-tab[aria-busy=false]").wait_for()


def verdicts():
    return [decision.verdict for decision in read_sheet(Path("d.tsv"))]


def test_writing_a_pattern(start, page):
    server, asked = start(), set()
    page.on("request", lambda request: asked.add(request.url.split("/")[2]))
    page.goto(server.address)
    expect(page.locator("#total")).to_have_text("20 of 31 hits")
    page.get_by_text("Show more").click()
    expect(page.locator("#hits .hit").last).to_contain_text("<img src=x")

    page.fill("#editor", "pattern { V [upos=VERB];\n V -[obj> O }")
    expect(page.locator("#lines .error")).to_have_text("2")
    page.fill("#editor", "pattern { V [upos=VREB] }")
    expect(page.locator("#write-tab .problems")).to_contain_text("Did you mean VERB")

    draft = rule("_anchor_ -[obj]-> O; O [Number=Sing]", '_anchor_.Cxn = "Hunt"; O.CxnElt = "Prey"')
    page.fill("#editor", draft)
    expect(page.locator("#total")).to_have_text("0 hits")
    page.fill("#sentence", "owls")
    page.keyboard.press("Enter")
    expect(page.locator("#explanation")).to_contain_text("5:mice has Number=Plur")

    page.fill("#editor", draft := draft.replace("Sing", "Plur"))
    expect(page.locator("#hits svg .role")).to_have_text(["anchor", "Prey"])
    page.locator("#hits").get_by_text("Keep as example").click()
    expect(page.locator("#hits")).to_contain_text("Kept in p.conllu")
    page.click("#save")
    expect(page.locator("#save")).to_be_disabled()
    assert Path("p.grs").read_text() == draft
    assert [(result.passed, result.examples) for result in ucxn.test("p.grs")] == [(True, 1)]
    assert asked == {server.address.split("/")[2]}


def test_reviewing_restarting_and_annotating_again(start, page):
    server = start()
    page.goto(server.address + "#review")
    order = ucxn.export("a.conllu", sample=5, annotate=True, patterns="p.grs")
    for key in "arsa":
        press(page, key)
    press(page, "u")
    page.keyboard.press("t")
    page.keyboard.type("a dry run")
    page.keyboard.press("Enter")
    press(page, "r")
    expect(page.locator("#standing")).to_contain_text("Precision 33.3% (95% interval 6.1% to 79.2%)")

    server.kill()
    server.wait()
    page.keyboard.press("a")
    expect(page.locator("#review-tab .problems")).to_contain_text("not saved")
    decisions = read_sheet(Path("d.tsv"))
    assert [decision.hash for decision in decisions] == order.hash[:4].tolist()
    assert (verdicts(), decisions[-1].note) == (["accept", "reject", "skip", "reject"], "a dry run")

    page.goto(start().address + "#review")
    expect(page.locator("#candidate mark").last).to_have_text(order["Pivot.word"][4])
    page.get_by_role("link", name="Counts").click()
    page.locator("#table").get_by_role("button", name="29").click()
    expect(page.locator("dialog .hit")).to_have_count(29)
    assert ucxn.annotate("a.conllu", "out.conllu", patterns="p.grs", decisions="d.tsv").added.total() == 29
    with pytest.warns(ucxn.UcxnWarning, match="1 of 4"):
        assert ucxn.estimate("a.conllu", "d.tsv", patterns="p.grs").precision.precision[0] == pytest.approx(1 / 3)


def test_two_tabs_and_two_servers_lose_nothing(start, page):
    first, second = start(), start("--reviewer", "second")
    tabs = [page, page.context.new_page(), page.context.new_page()]
    for tab, server in zip(tabs, (first, first, second), strict=True):
        tab.goto(server.address + "#review")
        tab.locator("#candidate .hit").wait_for()
    for tab, key in zip(tabs * 2, "araaar", strict=True):
        press(tab, key)
    # The second tab changed the first verdict, and repeated the second.
    assert verdicts() == ["accept", "reject", "accept", "accept", "reject"]
    press(tabs[1], "u")
    assert verdicts() == ["accept", "accept", "accept", "reject"]


def test_verdicts_that_a_change_of_the_rules_leaves_out_are_explained(start):
    server = start()
    post(server, "decide", key=post(server, "standing", only="").json()["candidate"]["key"], verdict="accept", note="")
    write("p.grs", EXISTENTIAL.replace("Pivot", "Theme"))
    assert "1 earlier verdict left out" in post(server, "standing", only="").json()["warnings"][0]["message"]


def test_other_sites_are_refused(start):
    server = start()
    assert post(server, "load").json()["text"] == EXISTENTIAL
    for headers in ({"X-Token": "é"}, {"X-Token": ""}, {"Origin": "http://example.test"}, {"Origin": "null"}):
        assert post(server, "load", headers).status_code == 403
    assert post(server, "load", {"Host": "example.test"}).status_code == 400
    assert requests.get(server.address.split("?")[0], timeout=60).status_code == 403


def test_typed_text_reaches_only_the_given_files(start):
    write("secret.grs", "top secret"), write("secret.tsv", "word\nfog\n"), write("secret.conllu", OWLS)
    write("given.tsv", "word\nfog\n")
    lexical = rule("_anchor_ [lemma=words.word]", name='r (words from "given.tsv")')
    server = start("-p", write("second.grs", lexical))
    assert search(server, lexical)["total"] == 30
    answers = [
        search(server, f'include "{name}"') for name in ("secret.grs", "absent.grs", Path("secret.grs").resolve())
    ]
    answers.append(search(server, lexical.replace("given", "secret")))
    assert post(server, "save", text='include "secret.grs"', loaded=EXISTENTIAL).json() == {"warnings": []}
    answers.append(post(server, "counts", by="file", level="name", per="").json())
    assert all("not among the files" in answer["error"]["message"] for answer in answers)
    assert "top secret" not in str(search(server, "secret.grs"))
    assert (
        "no sentence" in post(server, "explain", text="pattern {}", where="secret.conllu:3").json()["error"]["message"]
    )


def test_saving_never_overwrites_what_the_page_has_not_seen(start):
    server = start()
    assert "no rule" in post(server, "save", text="pattern {}", loaded=EXISTENTIAL).text
    write("p.grs", edited := EXISTENTIAL + "% mine\n")
    assert "changed on the disk" in post(server, "save", text=rule("_anchor_ []"), loaded=EXISTENTIAL).text
    assert Path("p.grs").read_text() == edited


def test_a_pattern_that_is_too_loose_is_stopped(start):
    server = start()
    write("a.conllu", sentence("a/a/X/0/root" + " a/a/X/1/dep" * 39) * 50)
    assert "too loose" in search(server, "pattern { A []; B []; C []; D []; E []; F [] }")["error"]["message"]
    assert re.search("too loose|deep", str(search(server, "pattern { A []; B []; C []; D []; E [] } without { F [] }")))
    assert search(server, "pattern { A -[root]-> B }")["total"] == 50


def test_faults_show_before_it_starts(cli):
    write("a.conllu", OWLS)
    assert "must be a file" in cli("serve", "-").err
    assert ".tsv file" in cli("serve", "a.conllu", "--lang", "en", "--decisions", "d.xlsx").err
