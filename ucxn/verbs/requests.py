"""What the first argument of `search` stands for."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.sources import Inputs, Source, StrPath, as_list, readable
from ucxn.errors import UcxnError, warn
from ucxn.grew.places import Document
from ucxn.layer.labels import narrowed
from ucxn.run import Runner
from ucxn.verbs.lookup import ConstructSearch
from ucxn.verbs.search import RequestSearch

TYPED = "<request>"  # the name of a request that is not in a file
NAME = r"\w+(-[\w.:]*)*+"  # subtypes in published layers have : and . too
NAMES = re.compile(rf"{NAME}(, *{NAME})*")
FILE_ENDINGS = (".grs", ".req", ".txt", ".conllu", ".gz")
RULE_FILE_START = re.compile(r"(\s|%.*\n)*+(rule|package|strat|include|import)\b")


def read_request(request: StrPath) -> Document:
    """A request from the file of that name, or from the text itself."""
    text = os.fspath(request)
    if not isinstance(request, str) or (os.path.exists(text) and not os.path.isdir(text)):  # noqa: PTH110, PTH112
        return Document.read(Path(text))
    if not re.search(r"[{\[<>=]", text) and (not NAMES.fullmatch(text) or text.endswith(FILE_ENDINGS)):
        raise UcxnError(f"{text!r} is not a file, a construction's name, or a request such as 'pattern {{ V -> O }}'")
    return Document(TYPED, readable(text))


def prepare_search(
    request: StrPath | Document,
    sources: Sequence[Source],
    runner: Runner,
    annotate: bool,
    patterns: Inputs,
    lang: str | None,
    only: str | Iterable[str],
    enhanced: bool,
) -> RequestSearch | ConstructSearch:
    """The search for a Grew request, for constructions by name, or for what a rule file finds."""
    document, patterns = request if isinstance(request, Document) else read_request(request), as_list(patterns)
    if document.name == TYPED and NAMES.fullmatch(document.text):
        catalogue = Catalogue(patterns, lang, narrowed(document.text, only), enhanced)
        return ConstructSearch(sources, catalogue, annotate or bool(patterns), runner)
    if RULE_FILE_START.match(document.text):
        rules = [document.name, *patterns] if patterns and document.name != TYPED else document
        return ConstructSearch(sources, Catalogue(rules, lang, only, enhanced), True, runner)
    if annotate or patterns or only:
        raise UcxnError(
            "--annotate, -p and --only go with a construction's name. A request sees the files as they are."
        )
    if not document.text.strip():
        warn(f"{document.name} is empty, so it matches every sentence")
    return RequestSearch(document, sources, enhanced, runner)
