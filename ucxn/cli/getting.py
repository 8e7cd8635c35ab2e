"""The commands that get a corpus. Each imports what it needs, so that start-up is short."""

import sys
from pathlib import Path
from typing import Any

import click

from ucxn.cli import shared
from ucxn.errors import counted
from ucxn.render.text import printable


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="FOLDER", help="[default: ud-treebanks-vVERSION]")
@click.option("--ud-version", "version", metavar="VERSION", help="Such as 2.16.  [default: the newest known]")
@click.option("--base-url", metavar="URL", help="A mirror, in place of GitHub and LINDAT.  [env var: UCXN_BASE_URL]")
def fetch(names: tuple[str, ...], folder: str | None, version: str | None, base_url: str | None) -> None:
    """Download UD treebanks, and show their licences.

    NAME is a treebank (UD_English-EWT, English-EWT or en_ewt), a language (English or en), or `all`.
    """
    from ucxn.corpus.releases import Release
    from ucxn.verbs import fetch as verb

    release = Release(version, base_url)
    with shared.progress_bar() as progress:
        for treebank, status, licence, path in verb.fetch(names, Path(folder or release.folder), release, progress):
            shared.show([printable(f"{path or treebank}: {status}" + f"; licence {licence}" * bool(licence))])


@click.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@click.option("--lang", metavar="CODE", required=True, help="The language of the text.")
@click.option("--lines", is_flag=True, help="Each line is one sentence.")
@click.option("--field", metavar="NAME", help="Read JSONL, with the text there.  [default for .jsonl: text]")
@click.option("--model", metavar="PATH", help="A folder of Stanza models, or a .udpipe file.  [default: Stanza's own]")
@click.option("--only", multiple=True, metavar="NAME,...", help="Skip the sentences that cannot have one of these.")
@shared.patterns
@click.option("-o", "--output", metavar="OUT", help="A .conllu file for all, or a folder with a file for each input.")
@shared.rewriting
@shared.jobs
def parse(texts: tuple[str, ...], output: str | None, jobs: int | None, scheduler: str | None, **options: Any) -> int:
    """Turn raw text into CoNLL-U, with Stanza or UDPipe.

    TEXT is a file (plain or compressed), a folder of .txt and .jsonl files, or - for standard input.
    """
    from ucxn.bridges.parsers import parse_with_model

    to_stdout = output in (None, "-")
    with shared.runner_with_progress(jobs, scheduler, not (to_stdout and sys.stdout.isatty())) as runner:
        summary = parse_with_model(texts, sys.stdout.buffer if to_stdout else str(output), runner, **options)
    sizes = map(counted, (summary.sentences, summary.words, summary.files), ("sentence", "word", "file"))
    skipped = f"; {summary.skipped_sentences:,} of the sentences cannot match, and were skipped"
    shared.note(", ".join(sizes) + skipped * bool(summary.skipped_sentences))
    return shared.status_after(summary)


COMMANDS = (fetch, parse)
