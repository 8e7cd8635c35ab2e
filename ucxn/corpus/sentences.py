"""One sentence as text, for showing it to people. Matching never goes through here."""

import re
from functools import cache
from typing import NamedTuple

from ucxn.corpus.chunks import STANDARD_COLUMNS, Chunk


class Sentence(NamedTuple):
    file: str
    line: int
    block: str  # its lines, each ending in LF
    columns: tuple[str, ...] = STANDARD_COLUMNS

    @property
    def sent_id(self) -> str | None:
        return self._comment("sent_id")

    @property
    def text(self) -> str:
        """The `# text` comment or, without one, the words."""
        return self._comment("text") or "".join(form + space for _, form, space in self.spaced_words()).rstrip()

    def rows(self) -> list[dict[str, str]]:
        """Words, multiword tokens and empty nodes, by column name. A column that the file lacks is `_`."""
        lines = (line.lstrip("\ufeff") for line in self.block.split("\n"))
        fields = (map(str.strip, line.split("\t")) for line in lines if line[:1].isdigit())
        return [dict.fromkeys(STANDARD_COLUMNS, "_") | dict(zip(self.columns, row, strict=False)) for row in fields]

    def forms(self) -> dict[str, str]:
        return {row["ID"]: row["FORM"] for row in self.rows()}

    def spaced_words(self) -> list[tuple[str, str, str]]:
        """ID, FORM and the space that follows, for each word and empty node."""
        rows, words = self.rows(), []
        unspaced = {row["ID"].rpartition("-")[2] for row in rows if "SpaceAfter=No" in row["MISC"].split("|")}
        for row in rows:
            if "-" not in row["ID"]:
                words.append((row["ID"], row["FORM"], "" if row["ID"] in unspaced else " "))
        return words

    def as_chunk(self) -> Chunk:
        return Chunk(self.file, self.block.encode(), self.line, self.columns)

    def as_standard(self) -> str:
        """The sentence in plain ten-column CoNLL-U, with its blank line, fit to stand in any file."""
        lines = (line.lstrip("\ufeff").rstrip() for line in self.block.split("\n"))
        comments = [line for line in lines if line.startswith("#") and not _key("global.columns").match(line)]
        rows = ["\t".join(row[column] for column in STANDARD_COLUMNS) for row in self.rows()]
        return "\n".join([*comments, *rows]) + "\n\n"

    def _comment(self, key: str) -> str | None:
        match = _key(key).search(self.block)
        return match[1].strip() if match else None


@cache
def _key(key: str) -> re.Pattern[str]:
    return re.compile(rf"^#[ \t]*{re.escape(key)}[ \t]*=(.*)", re.MULTILINE)
