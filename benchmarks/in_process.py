"""What is timed inside one process: the Python bridges, and the page of `serve`."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import ucxn

TYPED = [
    "pattern { V -[iobj]-> R; V -[obj]-> T }",
    "pattern { V [lemma=be]; V -[expl]-> T }",
    'pattern { A [form=re".*est"]; A ->> B; B [upos=ADP] }',
    "pattern { M [lemma=albeit] }",
    "Conditional",
]


def timed(action: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def bridges(file: Path) -> Iterator[list[str]]:
    import conllu
    import udapi
    from stanza.utils.conll import CoNLL

    text, annotate = file.read_text("utf-8"), ucxn.Annotator("en", replace=True)
    annotate(text)
    libraries = {
        "conllu": (lambda: conllu.parse(text), lambda sentences: [sentence.serialize() for sentence in sentences]),
        "Udapi": (lambda: udapi.Document(str(file)), udapi.Document.to_conllu_string),
        "Stanza": (lambda: CoNLL.conll2doc(input_str=text), "{:C}".format),
    }
    for name, (read, write) in libraries.items():
        runs = []
        for _ in range(1 if name == "Stanza" else 3):
            reading, document = timed(read)
            runs.append((reading + timed(lambda: write(document))[0], timed(lambda: annotate(document))[0]))  # noqa: B023
        theirs, ours = map(statistics.median, zip(*runs, strict=True))
        yield [name, f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.2f}"]
    one = text[: text.index("\n\n") + 2]
    yield [
        "A string of one sentence",
        "",
        f"{statistics.median(timed(lambda: annotate(one))[0] for _ in range(9)):.3f}",
        "",
    ]


def typing(file: Path) -> Iterator[list[str]]:
    """From the last key to the first hit in the page, or to the total if there is none."""
    from playwright.sync_api import sync_playwright

    stopwatch = """(text) => new Promise((done) => {
        const start = performance.now();
        const isShown = () => !hits.classList.contains("stale") || /hit/.test(total.textContent);
        total.textContent = "";
        hits.classList.add("stale");
        editor.value = text;
        editor.dispatchEvent(new Event("input"));
        const poll = () => (isShown() ? done(performance.now() - start) : requestAnimationFrame(poll));
        poll();
    })"""
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command = [sys.executable, "-m", "ucxn", "serve", file, "--lang=en"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
            page.goto(server.stdout.readline())
            for text in TYPED:
                times = []
                for _ in range(5):
                    page.locator("#total", has_text="hit").wait_for()
                    times.append(page.evaluate(stopwatch, text))
                yield [f"`{text}`", f"{statistics.median(times):.0f}"]
        finally:
            server.kill()
