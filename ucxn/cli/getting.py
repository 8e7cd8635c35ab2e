"""The commands that get a corpus. Each imports what it needs, so that start-up is short."""

from pathlib import Path

import click

from ucxn.cli import shared
from ucxn.render.text import printable


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="FOLDER", help="[default: ud-treebanks-vVERSION]")
@click.option(
    "--ud-version", "--release", "version", metavar="VERSION", help="Such as 2.16.  [default: the newest known]"
)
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


COMMANDS = (fetch,)
