"""Tables in Markdown and LaTeX, and the templates for pages. Whatever a corpus says stays text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from ucxn.render.tables import Grid
from ucxn.render.text import printable

if TYPE_CHECKING:
    from jinja2 import Environment
    from pylatexenc.latexencode import UnicodeToLatexEncoder

LATEX_WIDTH = 110  # characters of \footnotesize across the page of a paper
LATEX_ROWS = 48  # and rows down it


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("ucxn.render")
    options = {"trim_blocks": True, "lstrip_blocks": True}
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, **options)  # type: ignore[arg-type]


def filled(template: str, **values: object) -> str:
    return printable(_templates().get_template(template).render(values))


def markdown_lines(grid: Grid, notes: Sequence[str]) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(_markdown(cell.strip()) for cell in cells)} |"

    yield line(["".join(lines) for lines in grid.headings])
    yield "|" + "".join("---|" if is_text else "--:|" for is_text in grid.is_text)
    yield from map(line, grid.rows)
    yield from (f"\n{_markdown(note)}" for note in notes)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


@cache
def _latex_encoder() -> "UnicodeToLatexEncoder":
    """For pdfLaTeX. Scripts that it has no commands for stay as they are, for XeLaTeX or LuaLaTeX."""
    from pylatexenc.latexencode import RULE_DICT, RULE_REGEX, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

    # Brackets and stars would be read as options of the \\ before them, and -- as a dash.
    own = {ord("["): "{[}", ord("]"): "{]}", ord("*"): "{*}", ord("|"): r"\textbar{}", ord("–"): "--", ord("\t"): " "}
    kept = [(re.compile(r"[\u0370-\u1dff\u1f00-\u1fff]"), r"\g<0>"), (re.compile("-(?=-)"), "-{}")]
    rules = [UnicodeToLatexConversionRule(RULE_DICT, own), UnicodeToLatexConversionRule(RULE_REGEX, kept), "defaults"]
    return UnicodeToLatexEncoder(conversion_rules=rules, unknown_char_warning=False)


def _latex(text: str) -> str:
    return str(_latex_encoder().unicode_to_latex(text))


def _latex_cell(text: str) -> str:
    """A mark hangs outside the column, so that the digits line up."""
    number, marks = re.fullmatch(r"(.*?)((?<=[\d\]])[*†]+)? *", text, re.DOTALL).groups()  # type: ignore[union-attr]
    return _latex(number) + (rf"\rlap{{$^{{{marks.replace('†', chr(92) + 'dagger')}}}$}}" if marks else "")


def latex_lines(grids: Sequence[Grid], caption: str, notes: Sequence[str]) -> Iterator[str]:
    """Floats for a document that loads booktabs, as many as the pages need."""
    pieces = [
        g._replace(rows=g.rows[n : n + LATEX_ROWS]) for g in grids for n in range(0, len(g.rows) or 1, LATEX_ROWS)
    ]
    floats: list[list[Grid]] = [[]]
    for piece in pieces:
        if floats[-1] and sum(len(grid.rows) + 4 for grid in floats[-1]) + len(piece.rows) > LATEX_ROWS:
            floats.append([])
        floats[-1].append(piece)
    yield r"% Needs \usepackage{booktabs}. With graphicx too, a table that is too wide shrinks to fit."
    for number, own in enumerate(floats):
        yield from (r"\begin{table*}[htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}")
        yield r"\providecommand{\resizebox}[3]{#3}"
        yield rf"\caption{{{_latex(caption)}{' (continued)' * bool(number)}.}}\smallskip"
        for grid in own:
            yield from _tabular(grid)
        yield rf"{{\scriptsize {_latex(' '.join(notes))}\par}}"
        yield r"\end{table*}"


def _tabular(grid: Grid) -> Iterator[str]:
    sides = ["l" if is_text else "r" for is_text in grid.is_text]
    yield r"\makebox[\linewidth]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{''.join(sides)}}}", r"\toprule")
    yield from (" & ".join(map(_latex, row)) + r" \\" for row in grid.heading_rows())
    yield r"\midrule"
    for row in grid.rows:
        cells = (
            _latex(cell) if is_text else _latex_cell(cell) for cell, is_text in zip(row, grid.is_text, strict=True)
        )
        # A parenthesis would be read as an option of the rule above.
        yield re.sub(r"^\(", "{(}", " & ".join(cells)) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}}}\par\medskip")
