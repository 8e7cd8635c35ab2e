"""Where in a request or rule file something is written."""

from pathlib import Path
from typing import NamedTuple

from ucxn import limits
from ucxn.corpus.sources import read_text
from ucxn.errors import UcxnError

EXCERPT_WIDTH = 100


class Document(NamedTuple):
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "Document":
        return cls(str(path), read_text(path, limits.PATTERN_BYTES))


class Place(NamedTuple):
    document: Document
    start: int
    end: int

    @property
    def text(self) -> str:
        """What is written there, on one line."""
        return " ".join(self.document.text[self.start : self.end].split())

    @property
    def line(self) -> int:
        return self.document.text.count("\n", 0, self.start) + 1

    def __str__(self) -> str:
        return f"{self.document.name}:{self.line}"

    def error(self, cause: str) -> UcxnError:
        """An error that shows the line, with a caret under this place."""
        text = self.document.text
        before = text[text.rfind("\n", 0, self.start) + 1 : self.start].expandtabs(4).lstrip()[-EXCERPT_WIDTH:]
        after = text[self.start : self.start + EXCERPT_WIDTH].partition("\n")[0].rstrip()
        return UcxnError(cause, self.document.name, self.line, f"    {before}{after}\n    {' ' * len(before)}^")
