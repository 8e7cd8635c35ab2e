"""Lexicons: the tab-separated word lists of rules."""

import unicodedata
from pathlib import Path

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.corpus.columns import Column
from ucxn.errors import UcxnError, counted
from ucxn.grew.places import Document
from ucxn.grew.syntax import LexiconSource


class Lexicon:
    def __init__(self, name: str, columns: dict[str, Column]) -> None:
        self.name = name
        self.columns = columns
        self.rows: Ints = np.arange(len(next(iter(columns.values())).codes))


def read_lexicon(source: LexiconSource, files: dict[Path, Lexicon]) -> Lexicon:
    """The lexicon of a rule. `files` remembers those already read, since rules share them."""
    document = source.place.document
    if source.file is None:
        lines = document.text[source.place.start : source.place.end].split("\n")[1:-1]
        return _parse(lines, document.name, source.place.line + 1)
    path = Path(document.name).parent / source.file
    if path not in files:
        if not path.is_file():
            raise source.place.error(f"there is no lexicon {path}. Its path is relative to the file of the rule.")
        files[path] = _parse(Document.read(path).text.split("\n"), str(path), 1)
    return files[path]


def _parse(lines: list[str], file: str, first_line: int) -> Lexicon:
    rows: list[list[str]] = []
    for number, line in enumerate(lines, first_line):
        if not line.strip() or line.lstrip().startswith("%"):
            continue
        cells = [cell.strip() for cell in unicodedata.normalize("NFC", line).split("\t")]
        while not cells[-1] and len(cells) > (len(rows[0]) if rows else 0):
            cells.pop()  # spreadsheets pad rows with tabs
        if not rows:
            _check_header(cells, file, number)
        elif len(cells) != len(rows[0]):
            cause = (
                f"{counted(len(cells), 'column')} where the header has {len(rows[0])}. Separate columns with one tab."
            )
            raise UcxnError(cause, file, number)
        rows.append(cells)
    if not rows:
        raise UcxnError("this lexicon is empty. Its first line must name its columns.", file, first_line)
    return Lexicon(file, {name: Column.of(values) for name, *values in zip(*rows, strict=True)})


def _check_header(names: list[str], file: str, line: int) -> None:
    if len(names) == 1 and any(separator in names[0] for separator in ",; "):
        raise UcxnError(f"the first line must name the columns, with tabs between, but is {names[0]!r}", file, line)
    if len(set(names)) < len(names):
        raise UcxnError("two columns of this lexicon have the same name", file, line)
