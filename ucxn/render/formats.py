"""Choosing a format, and writing a table in it to a stream or a file."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from ucxn.corpus.output import check_not_inputs, check_stream, replacing
from ucxn.corpus.sources import COMPRESSIONS, Source, StrPath
from ucxn.errors import UcxnError
from ucxn.layer.sheets import check_holds_no_verdicts
from ucxn.render import data
from ucxn.render.choices import BINARY, EXTENSIONS
from ucxn.render.markup import LATEX_WIDTH, latex_lines, markdown_lines
from ucxn.render.tables import Grid, grid_lines
from ucxn.verbs.tables import Table

Output = StrPath | IO[bytes]

DATA_WRITERS: dict[str, Callable[[Table, IO[bytes]], None]] = {
    "csv": data.write_csv,
    "tsv": lambda table, out: data.write_csv(table, out, "\t"),
    "json": data.write_json,
    "jsonl": data.write_jsonl,
    "xlsx": data.write_xlsx,
    "parquet": data.write_parquet,
}


class Destination(NamedTuple):
    """Checked before the work starts."""

    output: Output
    form: str
    width: int  # of text

    @classmethod
    def of(cls, output: Output, form: str | None, allowed: Sequence[str], width: int = 80) -> "Destination":
        """The format that is given, else the one that the file's extension means, else the first."""
        if form is None and isinstance(output, str | os.PathLike):
            suffixes = [suffix for suffix in Path(os.fspath(output).lower()).suffixes if suffix not in COMPRESSIONS]
            form = EXTENSIONS.get("".join(suffixes[-1:]))
            if form not in allowed:
                known = ", ".join(extension for extension, name in EXTENSIONS.items() if name in allowed)
                raise UcxnError(f"the name must end in one of {known}, or else give --format", os.fspath(output))
        if form is not None and form not in allowed:
            raise UcxnError(f"the format is one of {', '.join(allowed)}, not {form}")
        if form in BINARY and not isinstance(output, str | os.PathLike) and output.isatty():
            raise UcxnError(f"{form} is not text. Name a file with -o.")
        return cls(output, form or allowed[0], width)

    def check(self, sources: Sequence[Source], also_read: Sequence[StrPath]) -> None:
        if isinstance(self.output, str | os.PathLike):
            check_not_inputs([Path(self.output)], sources, list(map(Path, also_read)))
            check_holds_no_verdicts(Path(self.output))
        else:
            check_stream(sources, self.output)

    def write(self, writer: Callable[[IO[bytes]], None]) -> None:
        if isinstance(self.output, str | os.PathLike):
            with replacing(Path(self.output)) as stream:
                writer(stream)
        else:
            writer(self.output)

    def write_table(self, table: Table) -> None:
        if self.form in DATA_WRITERS:
            self.write(lambda out: DATA_WRITERS[self.form](table, out))
        else:
            self.write_grids([Grid.of(table)], "", [])

    def write_grids(self, grids: Sequence[Grid], caption: str, notes: Sequence[str]) -> None:
        """For people: as text, Markdown or LaTeX."""
        if self.form == "latex":
            lines = latex_lines([part for grid in grids for part in grid.wrapped().parts(LATEX_WIDTH)], caption, notes)
        elif self.form == "markdown":
            tables = (markdown_lines(grid, notes if grid is grids[-1] else []) for grid in grids)
            lines = iter(["\n\n".join(map("\n".join, tables))])
        else:
            lines = iter([*grid_lines([part for grid in grids for part in grid.parts(self.width)]), *notes])
        self.write(lambda out: data.write_lines(lines, out))
