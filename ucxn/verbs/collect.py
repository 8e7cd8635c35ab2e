"""Copying the verdicts of review sheets into the file of decisions."""

from pathlib import Path
from typing import NamedTuple

from ucxn.corpus.sources import Inputs, StrPath, as_list
from ucxn.layer.decisions import Decision
from ucxn.layer.sheets import add_decisions, read_sheet


class Collected(NamedTuple):
    added: int
    known: int  # already in the file, or overruled by a later row
    blank: int


def collect(sheets: Inputs, decisions: StrPath, reviewer: str | None) -> Collected:
    """Nothing is written unless every sheet can be read."""
    read = [read_sheet(Path(sheet), reviewer) for sheet in as_list(sheets)]
    rows: list[Decision] = []
    for own in read:
        # `estimate` must know which rows of a sample a reviewer passed over, but not those never reached.
        end = max((place for place, row in enumerate(own, 1) if row.verdict), default=0)
        rows += [row for row in own[:end] if row.verdict or row.sample]
    added = sum(bool(row.verdict) for row in add_decisions(Path(decisions), rows))
    judged = sum(bool(row.verdict) for row in rows)
    return Collected(added, judged - added, sum(map(len, read)) - judged)
