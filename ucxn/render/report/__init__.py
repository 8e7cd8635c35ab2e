"""A report in each of its formats."""

from ucxn.render.choices import PICTURE
from ucxn.render.data import write_lines, write_xlsx
from ucxn.render.formats import DATA_WRITERS, Destination
from ucxn.render.markup import LATEX_WIDTH, latex_lines
from ucxn.render.report import layout
from ucxn.render.tables import DASH, grid_lines
from ucxn.verbs import report as counting
from ucxn.verbs.census import Census
from ucxn.verbs.counts import Report

EXAMPLES_PER_CELL = 5


def counted_for(to: Destination | None, census: Census, by: str, level: str, per: str | None) -> Report:
    """Only the page needs examples."""
    return counting.report(census, by, level, per, EXAMPLES_PER_CELL if to and to.form == "html" else 0)


def write_report(report: Report, to: Destination) -> None:
    notes = layout.notes(report)
    if to.form == "xlsx":
        to.write(lambda out: write_xlsx(report.table(), out, missing=DASH))
    elif to.form in DATA_WRITERS:
        to.write_table(report.table())
    elif to.form in PICTURE:
        from ucxn.render.report.plot import write_plot

        to.write(lambda out: write_plot(report, to.form, out))
    elif to.form == "html":
        from ucxn.render.report.page import page

        to.write(lambda out: write_lines([page(report)], out))
    elif to.form == "markdown":
        whole = layout.Block(layout.ordered_columns(report), report.rows, is_first=True)
        to.write_grids([layout.grid(report, whole)], "", [layout.caption(report) + ".", " ".join(notes)])
    elif to.form == "latex":
        grids = layout.fitted(layout.with_short_keys(report), LATEX_WIDTH)
        to.write(lambda out: write_lines(latex_lines(grids, layout.caption(report), notes), out))
    else:
        to.write(lambda out: write_lines([*grid_lines(layout.fitted(report, to.width)), *notes], out))
