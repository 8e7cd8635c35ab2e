"""Writing the results of `export`, `fillers` and `estimate`."""

from collections.abc import Sequence
from itertools import chain
from typing import cast

from ucxn.errors import UcxnError, warn
from ucxn.render.data import write_lines, write_records
from ucxn.render.formats import DATA_WRITERS, Destination
from ucxn.render.tables import DASH, Grid, rounded
from ucxn.verbs import export
from ucxn.verbs.census import Census
from ucxn.verbs.estimate import Estimate
from ucxn.verbs.fillers import Fillers
from ucxn.verbs.tables import Cell, Table


def write_export(census: Census, sample: int | None, seed: int, to: Destination) -> None:
    if to.form == "iob":
        if sample is not None:
            raise UcxnError("IOB tags are for whole corpora, so they do not go with --sample")
        to.write(lambda out: write_lines(export.iob_texts(census), out, end=""))
    elif to.form == "jsonl":
        to.write(lambda out: write_records(chain.from_iterable(export.pages(census, sample, seed)), out))
    else:
        to.write_table(export.table(census, sample, seed))


def write_fillers(fillers: Fillers, by: str | None, limit: int | None, to: Destination) -> None:
    """People get both tables, unless they choose."""
    if to.form in DATA_WRITERS:
        to.write_table(fillers.table(by or "lemma", limit))
        return
    grids = []
    for table in (fillers.table(key, limit) for key in ([by] if by else ["lemma", "relation"])):
        rows = list(table.rows)
        start = int(len({row[0] for row in rows}) < 2)  # one language needs no column
        headings = [column.replace("_", " ") for column in table.columns[start:-1]]
        grids.append(Grid.of(Table(headings, [row[start:-1] for row in rows])).wrapped(6))
    to.write_grids(grids, "Fillers of a slot", [fillers.signature])


def write_estimate(estimate: Estimate, only_agreement: bool, to: Destination) -> None:
    has_overlap = bool(list(estimate.agreement.rows))
    if only_agreement and not has_overlap:
        warn("no two reviewers have judged the same construct")
    if only_agreement or to.form in DATA_WRITERS:
        to.write_table(estimate.agreement if only_agreement else estimate.precision)
        return
    rows = []
    for level, construction, rule, hits, reviewed, accepted, _, *measures, _ in estimate.precision.rows:
        name = {"family": construction, "name": f"  {construction}", "rule": f"  rule {rule}"}[str(level)]
        intervals = [_interval(measures[start : start + 3], start) for start in (0, 3, 6)]
        rows.append([name, hits, f"{accepted}/{reviewed}" if reviewed else None, *intervals])
    grid = Grid.of(Table(["construction", "hits", "accepted", "precision", "corrected count", "rate"], rows))
    grids = [grid._replace(is_text=[True] + [False] * 5), *[Grid.of(estimate.agreement)] * has_overlap]
    to.write_grids(grids, "Precision and corrected counts", ["In brackets: 95% Wilson intervals.", estimate.signature])


def _interval(numbers: Sequence[Cell], column: int) -> str:
    if numbers[0] is None:
        return DASH
    spell = {0: "{:.2f}".format, 3: "{:,.0f}".format}.get(column, rounded)
    value, low, high = map(spell, cast(Sequence[float], numbers))
    return f"{value} [{low}–{high}]"
