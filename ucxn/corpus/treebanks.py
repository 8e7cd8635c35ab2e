"""Which UD treebank and language a file belongs to, going by its name."""

import re
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from ucxn.corpus.inventory import read_table
from ucxn.corpus.sources import CONLLU_SUFFIX, Source, readable
from ucxn.errors import UcxnError, did_you_mean, warn

UD_FILE = re.compile(r"(?P<code>(?P<language>[a-z]{2,3})_(?P<name>[a-z0-9]+))(?P<ud>-ud\b)?")
UD_FOLDER = re.compile(r"UD_(?P<language>[A-Za-z_]+)-[A-Za-z0-9]+")
SPLIT = re.compile(r"(?:^|[-_.])(train|dev|test)[-_.]")


class Treebank(NamedTuple):
    name: str
    language: str | None  # its code


@cache
def _table(name: str) -> dict[str, dict[str, str]]:
    return {row["code"]: row for row in read_table(name)}


@cache
def _language_codes() -> dict[str, str]:
    rows = _table("languages.tsv").values()
    return {row[key].lower(): row["code"] for key in ("name", "iso639_3", "code") for row in rows}


def language_name(code: str) -> str:
    return _table("languages.tsv").get(code, {}).get("name", code)


def language_codes() -> list[str]:
    return list(_table("languages.tsv"))


def language_family(code: str) -> str:
    return _table("languages.tsv").get(code, {}).get("family", "unknown")


def split_of(source: Source) -> str | None:
    """train, dev or test, if the file's name says so."""
    match = SPLIT.search(source.relative.name)
    return match[1] if match else None


def is_language_code(text: str) -> bool:
    return text in _table("languages.tsv")


def known_language(language: str) -> str | None:
    """UD's code for a language given by code, ISO 639-3 code or name."""
    return _language_codes().get(language.lower().replace("_", " "))


def language_code(language: str) -> str:
    """Also for a code that UD does not have yet."""
    if code := known_language(language):
        return code
    if not re.fullmatch("[a-z]{2,3}", language):
        names = [row["name"] for row in _table("languages.tsv").values()]
        raise UcxnError(f"{language} is not a language code such as en, nor a name.{did_you_mean(language, names)}")
    warn(f"UD has no language with the code {language}")
    return language


def identify(source: Source, language: str | None = None) -> Treebank:
    """The source's treebank. A language code that is given wins over what the names suggest."""
    language = language or source.language
    path = source.path or PurePath(source.name)
    folder = next(filter(None, (UD_FOLDER.match(parent.name) for parent in path.parents)), None)
    folder_language = known_language(folder["language"]) if folder else None
    file = UD_FILE.match(path.name)
    if file and (known := _table("treebanks.tsv").get(file["code"])):
        return Treebank(known["name"], language or known["language"])
    if file and file["ud"]:
        made_up = f"UD_{language_name(file['language']).replace(' ', '_')}-{file['name'].capitalize()}"
        is_own_folder = folder_language in (None, file["language"])
        return Treebank(folder[0] if folder and is_own_folder else made_up, language or file["language"])
    if folder:
        return Treebank(folder[0], language or folder_language)
    if source.path and is_language_code(path.parent.name) and source.path.with_suffix(".grs").exists():
        language = language or path.parent.name  # the examples of a pattern file
    # Outside UD, the files of one folder count as one treebank.
    return Treebank(readable(path.parent.name if source.container else CONLLU_SUFFIX.sub("", path.name)), language)
