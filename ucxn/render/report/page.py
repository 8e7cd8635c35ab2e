"""A report as HTML: a sortable heat map, whose cells lead to examples."""

from markupsafe import Markup

from ucxn.render.drawing import hit_html
from ucxn.render.markup import filled
from ucxn.render.report import layout
from ucxn.render.tables import HEADING_BREAKS, rounded, shown
from ucxn.verbs.counts import Report

MOST_EXAMPLES = 2500  # with their trees, about 10 MB


def heat_map(report: Report) -> Markup:
    values = {"layout": layout, "scale": layout.Scale(report), "shown": shown, "rounded": rounded}
    columns = {column: HEADING_BREAKS.split(column) for column in layout.ordered_columns(report)}
    return Markup(filled("counts.html", report=report, columns=columns, **values))


def page(report: Report) -> str:
    cells = sum(bool(count.examples) for row in report.rows for count in row.counts.values())
    most = max(MOST_EXAMPLES // max(cells, 1), 1)
    values = {"caption": layout.caption(report), "table": heat_map(report), "hit_html": hit_html}
    return filled("report.html", report=report, most=most, **values)
