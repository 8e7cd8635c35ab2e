"""One sentence as text, for showing it to people. Matching never goes through here."""

import re
from functools import cache
from typing import NamedTuple

from ucxn.corpus.chunks import STANDARD_COLUMNS, Chunk

FILTER, SKIPPED = "ucxn_filter", "ucxn_skipped"
OF_THE_FILE = ("global.columns", SKIPPED)  # comments that are false of a sentence that is taken out of its file


class Sentence(NamedTuple):
    file: str
    line: int
    block: str  # its lines, each ending in LF
    columns: tuple[str, ...] = STANDARD_COLUMNS

    @classmethod
    def of_lines(cls, chunk: Chunk, line: int, text: str) -> "Sentence":
        """From its lines as the file has them, without the last LF."""
        return cls(chunk.file, line, (text.removeprefix("\ufeff") + "\n").replace("\r\n", "\n"), chunk.columns)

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
        return self._column("FORM")

    def spaced_words(self) -> list[tuple[str, str, str]]:
        """ID, FORM and the space that follows, for each word and empty node."""
        marked = (token for token, misc in self._column("MISC").items() if "SpaceAfter=No" in misc)
        unspaced = {token.rpartition("-")[2] for token in marked}
        return [(word, form, " " * (word not in unspaced)) for word, form in self.forms().items() if "-" not in word]

    def _column(self, name: str) -> dict[str, str]:
        """By ID. Much quicker than `rows`, which matters when there are many hits."""
        if name not in self.columns:
            return {row["ID"]: "_" for row in self.rows()}
        return dict(_id_and_field(self.columns.index(name)).findall(self.block))

    def as_chunk(self) -> Chunk:
        return Chunk(self.file, self.block.encode(), self.line, self.columns)

    def as_standard(self) -> str:
        """The sentence in plain ten-column CoNLL-U, with its blank line, fit to stand in any file."""
        lines = (line.lstrip("\ufeff").rstrip() for line in self.block.split("\n"))
        comments = [
            line for line in lines if line.startswith("#") and not any(_key(key).match(line) for key in OF_THE_FILE)
        ]
        rows = ["\t".join(row[column] for column in STANDARD_COLUMNS) for row in self.rows()]
        return "\n".join([*comments, *rows]) + "\n\n"

    def _comment(self, key: str) -> str | None:
        match = _key(key).search(self.block)
        return match[1].strip() if match else None


@cache
def _key(key: str) -> re.Pattern[str]:
    return re.compile(rf"^#[ \t]*{re.escape(key)}[ \t]*=(.*)", re.MULTILINE)


@cache
def _id_and_field(number: int) -> re.Pattern[str]:
    return re.compile(rf"^([0-9][0-9.-]*) *\t(?:[^\t]*\t){{{number - 1}}}([^\t\n]*)", re.MULTILINE)
