"""Lexicons: the tab-separated word lists of rules."""

import csv
import hashlib
import os
import unicodedata
from pathlib import Path

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.corpus.columns import Column
from ucxn.corpus.sources import read_text
from ucxn.errors import UcxnError, counted, warn
from ucxn.grew.confinement import check_file
from ucxn.grew.syntax import LexiconSource


class Lexicon:
    def __init__(self, name: str, columns: dict[str, Column]) -> None:
        self.name = name
        self.columns = columns
        self.rows: Ints = np.arange(len(next(iter(columns.values())).codes))
        self.digest = hashlib.sha256(repr({key: own.tolist() for key, own in columns.items()}).encode()).hexdigest()


def read_lexicon(source: LexiconSource, files: dict[Path, Lexicon]) -> Lexicon:
    """The lexicon of a rule. `files` remembers those already read, since rules share them."""
    document = source.place.document
    if source.file is None:
        lines = document.text[source.place.start : source.place.end].split("\n")[1:-1]
        return _parse(lines, document.name, source.place.line + 1)
    path = Path(document.name).parent / source.file
    if path not in files:
        check_file(path, source.place)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise source.place.error(f"there is no lexicon {path}. Its path is relative to the file of the rule.")
        files[path] = _parse(read_text(path).split("\n"), str(path), 1)
    return files[path]


def _parse(lines: list[str], file: str, first_line: int) -> Lexicon:
    numbered = [(n, line) for n, line in enumerate(lines, first_line) if line.strip() and line.lstrip()[0] != "%"]
    if not numbered:
        raise UcxnError("this lexicon is empty. Its first line must name its columns.", file, first_line)
    # A quote is an ordinary character, except in the export of a spreadsheet or of R, which quotes the header too.
    header_line, header = numbered[0]
    quote = '"' if header.startswith('"') else None
    rows: list[list[str]] = []
    for number, line in numbered:
        try:
            (written,) = csv.reader([unicodedata.normalize("NFC", line)], delimiter="\t", quotechar=quote)
        except csv.Error as error:
            raise UcxnError(f"this row cannot be read: {error}", file, number) from None
        cells = [cell.strip() for cell in written]
        while not cells[-1] and len(cells) > (len(rows[0]) if rows else 1):
            cells.pop()  # spreadsheets pad rows with tabs
        if not rows:
            _check_header(cells, file, number)
        elif len(cells) != len(rows[0]):
            cause = f"{counted(len(cells), 'column')} where the header, on line {header_line}, has {len(rows[0])}"
            raise UcxnError(f"{cause}. Put one tab between columns, and % before a title or comment.", file, number)
        rows.append(cells)
    if len(rows) == 1:
        warn(f"{file}:{header_line}: this lexicon has only its header, so nothing is in it")
    return Lexicon(file, {name: Column.of(values) for name, *values in zip(*rows, strict=True)})


def _check_header(names: list[str], file: str, line: int) -> None:
    if len(names) == 1 and any(separator in names[0] for separator in ",; "):
        raise UcxnError(f"the first line must name the columns, with tabs between, but is {names[0]!r}", file, line)
    if len(set(names)) < len(names):
        raise UcxnError("two columns of this lexicon have the same name", file, line)
