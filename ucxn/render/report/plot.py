"""A report as a heat map. Lengths are in inches."""

import textwrap
from typing import IO, NamedTuple

from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from ucxn.errors import UcxnError
from ucxn.render.report import layout
from ucxn.render.tables import DASH
from ucxn.render.text import printable
from ucxn.verbs.counts import Count, Report

MOST_CELLS, MOST_LINES = 10_000, 500
ROW, CHARACTER, SLANT, SPACE = 0.17, 0.058, 0.6, 0.25
COLOURS, NOT_SOUGHT = colormaps["Blues"], "#ececec"
# Text is never mathematics, stays text in SVG, and is embedded as TrueType in PDF, as publishers ask.
STYLE = {"font.size": 7, "text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "pdf.fonttype": 42}
# Without random IDs and a date, the same counts give the same bytes.
FIXED_IDS, NO_DATE = {"svg.hashsalt": "ucxn"}, {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Panel(NamedTuple):
    down: list[str]
    across: list[str]
    cells: list[list[Count | None]]
    cell_width: float

    @classmethod
    def of(cls, block: layout.Block) -> "Panel":
        down, across = [printable(row.key) for row in block.rows], list(map(printable, block.columns))
        cells = [[row.counts.get(column) for column in block.columns] for row in block.rows]
        if len(across) > len(down):
            down, across, cells = across, down, list(map(list, zip(*cells, strict=True)))
        longest = max(len(layout.number(c)) + 0.8 * len(layout.interval(c)) for row in cells for c in row if c)
        return cls(down, across, cells, max(0.45, (longest + 2.5) * CHARACTER))

    @property
    def margins(self) -> tuple[float, float]:
        return max(map(len, self.down)) * CHARACTER + 0.1, max(map(len, self.across)) * CHARACTER * SLANT + 0.1

    @property
    def size(self) -> tuple[float, float]:
        return len(self.across) * self.cell_width, len(self.down) * ROW


def write_plot(report: Report, form: str, out: IO[bytes]) -> None:
    if not any(row.counts for row in report.rows):
        raise UcxnError("there is nothing to draw: no construction was looked for. Add --annotate.")
    panels = [Panel.of(block) for block in layout.blocks(layout.with_short_keys(report))]
    if sum(len(p.down) * len(p.across) for p in panels) > MOST_CELLS or max(len(p.down) for p in panels) > MOST_LINES:
        limit = f"{MOST_LINES} rows and {MOST_CELLS:,} cells"
        raise UcxnError(f"a heat map may have {limit}. Choose less with --only or --by, or write html.")
    corners = _corners(panels)
    width = max(x + panel.size[0] for (x, _), panel in zip(corners, panels, strict=True))
    bottom = max(y + panel.size[1] for (_, y), panel in zip(corners, panels, strict=True))
    width, height, scale = max(width, 4), bottom + 1, layout.Scale(report)

    with rc_context(STYLE | FIXED_IDS):  # type: ignore[arg-type]
        figure = Figure((width, height))

        def axes_at(x: float, y: float, across: float, down: float) -> Axes:
            return figure.add_axes((x / width, 1 - (y + down) / height, across / width, down / height))

        for corner, panel in zip(corners, panels, strict=True):
            _draw(axes := axes_at(*corner, *panel.size), panel, scale)
        if report.is_from_patterns and report.others and len(panels) > 1:
            axes.annotate(
                "Labels of the files", (0, 1), (-4, 5), "axes fraction", "offset points", ha="right", weight="bold"
            )
        colours = ScalarMappable(LogNorm(scale.low, scale.high), COLOURS)
        bar = figure.colorbar(colours, axes_at(corners[0][0], bottom + 0.15, 2.2, 0.09), orientation="horizontal")
        bar.ax.xaxis.set(major_formatter=FuncFormatter(lambda rate, _: f"{rate:g}"), minor_formatter=NullFormatter())
        bar.set_label(f"Colour: {scale.label}")
        figure.text(0, 1 + 0.08 / height, layout.caption(report), size=9, weight="bold", va="bottom")
        notes = textwrap.fill(" ".join(layout.notes(report)), int(width / (CHARACTER * 0.82)))
        figure.text(0, 1 - (bottom + 0.65) / height, notes, size=6, color="#444", va="top")
        figure.savefig(out, format=form, dpi=200, bbox_inches="tight", facecolor="white", metadata=NO_DATE.get(form))


def _corners(panels: list[Panel]) -> list[tuple[float, float]]:
    """From the top left. The later panels stand beside a tall first one, and else below it."""
    first, *rest = panels
    is_beside = len(first.down) >= 20
    indent = max(panel.margins[0] for panel in (rest if is_beside and rest else panels))
    x, y = (first.margins[0] if is_beside else indent), first.margins[1]
    corners = [(x, y)]
    x, y = (x + first.size[0] + SPACE + indent, 0) if is_beside else (x, y + first.size[1] + SPACE)
    for panel in rest:
        top = max(y + panel.margins[1], corners[0][1])
        corners.append((x, top))
        y = top + panel.size[1] + SPACE
    return corners


def _draw(axes: Axes, panel: Panel, scale: layout.Scale) -> None:

    def colour(count: Count | None) -> tuple[float, ...]:
        return to_rgba(NOT_SOUGHT if count is None else COLOURS(scale.shade(count)) if count.raw else "white")

    axes.pcolormesh([list(map(colour, row)) for row in panel.cells], edgecolors="white", linewidth=0.5)
    axes.invert_yaxis()
    axes.set_yticks([row + 0.5 for row in range(len(panel.down))], panel.down)
    places = [column + 0.4 for column in range(len(panel.across))]
    axes.set_xticks(places, panel.across, rotation=35, ha="left", rotation_mode="anchor")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set(color="#bbb", linewidth=0.5)
    for y, row in enumerate(panel.cells):
        for x, count in enumerate(row):
            ink = "#888" if count is None else "white" if scale.shade(count) > 0.6 else "black"
            style = {"color": ink, "va": "center", "in_layout": False}
            text = layout.number(count) + layout.marks(count) if count else DASH
            if count and count.rate:
                axes.text(x + 0.38, y + 0.55, text, style, ha="right")
                axes.text(x + 0.43, y + 0.57, layout.interval(count), style, size=5)
            else:
                axes.text(x + 0.5, y + 0.55, text, style, ha="center")
