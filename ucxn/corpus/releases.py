"""Which treebanks a UD release has, and where they are published."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ucxn.corpus.inventory import read_table
from ucxn.corpus.treebanks import known_language, language_name
from ucxn.errors import UcxnError, did_you_mean

EVERYTHING = "all"
REPOSITORIES = "https://github.com/UniversalDependencies"
ARCHIVES = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle"


class Wanted(NamedTuple):
    name: str
    licence: str
    is_named: bool  # or else it only belongs to a language that was


class Release:
    def __init__(self, version: str | None, base_url: str | None) -> None:
        releases = {row["version"]: row for row in read_table("releases.tsv")}
        self.version = max(releases, key=_order) if version is None else version.removeprefix("r").removeprefix("v")
        if not re.fullmatch(r"[0-9]\.[0-9]{1,2}", self.version):
            raise UcxnError(f"a UD version is written like 2.16, not {version}")
        base_url = base_url or os.environ.get("UCXN_BASE_URL")
        if base_url and not base_url.startswith(("http://", "https://")):
            raise UcxnError(f"the base URL must start with http:// or https://, not be {base_url}")
        self.folder = f"ud-treebanks-v{self.version}"
        self._base_url = base_url and base_url.rstrip("/")
        self._handle = releases.get(self.version, {}).get("handle")
        self.size = int(releases.get(self.version, {}).get("treebanks", 0))  # 0 if it is not known

    @property
    def archive_url(self) -> str | None:
        """The whole release in one file, where its address is known."""
        return self._handle and f"{self._base_url or f'{ARCHIVES}/{self._handle}'}/{self.folder}.tgz"

    def treebank_url(self, name: str) -> str:
        return f"{self._base_url or REPOSITORIES}/{name}/archive/refs/tags/r{self.version}.tar.gz"

    def resolve(self, names: Sequence[str]) -> list[Wanted]:
        """The treebanks for names of treebanks, languages or `all`. Every name is checked before any download."""
        wanted: dict[str, Wanted] = {}
        for name in names:
            rows, is_named = _treebanks(name.strip().rstrip("/"))
            released = [row for row in rows if _order(row.get("first_release", "0")) <= _order(self.version)]
            if not released:
                first = min((row["first_release"] for row in rows), key=_order)
                raise UcxnError(f"{name} is not in UD {self.version}. It first appeared in {first}.")
            for row in released:
                if is_named or row["name"] not in wanted:
                    wanted[row["name"]] = Wanted(row["name"], row.get("licence", ""), is_named)
        return list(wanted.values())


def _order(version: str) -> list[int]:
    return list(map(int, version.split(".")))


def _treebanks(name: str) -> tuple[list[dict[str, str]], bool]:
    rows, key = read_table("treebanks.tsv"), name.lower().replace(" ", "_").removeprefix("ud_")
    if key == EVERYTHING:
        return rows, False
    if language := known_language(key):
        return [row for row in rows if row["language"] == language], False
    for row in rows:
        names = (row["name"], row["code"], *re.findall(r"UD_[\w-]+", row["former_names"]))
        if key in (own.lower().removeprefix("ud_") for own in names):
            return [row], True
    namesakes = [row["name"] for row in rows if row["name"].lower().endswith(f"-{key}")]
    known = [*(row["name"][3:] for row in rows), *(row["code"] for row in rows)]
    advice = did_you_mean(key, [*known, *(language_name(row["language"]) for row in rows)])
    advice = f" Did you mean {' or '.join(namesakes[:3])}?" if namesakes else advice
    raise UcxnError(f"UD has no treebank or language {name}.{advice}")
