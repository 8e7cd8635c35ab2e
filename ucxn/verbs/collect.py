"""Copying the verdicts of review sheets into the file of decisions."""

import shlex
from pathlib import Path
from typing import NamedTuple

from ucxn.corpus.sources import StrPath
from ucxn.errors import UcxnError
from ucxn.layer.decisions import Decision
from ucxn.layer.sheets import Sheets, add_decisions, default_reviewer, read_sheets, stored_decisions


class Collected(NamedTuple):
    added: int
    known: int  # already in the file, or overruled by a later row
    blank: int


def _check_names(rows: list[Decision], before: list[Decision]) -> None:
    """A sheet that was saved again under another name would pass for a second reviewer."""
    earlier = {decision.subject: decision.reviewer for decision in before if decision.verdict}
    known = {decision.reviewer for decision in before}
    unnamed = (row for row in rows if row.verdict and row.reviewer == default_reviewer(Path(row.file)))
    pairs = {
        (row.file, earlier[row.subject]) for row in unnamed if row.subject in earlier and row.reviewer not in known
    }
    for file, other in sorted(pairs)[:1]:
        cause = f"it names no reviewer, and {other} has judged some of its rows. If it is {other}'s correction, give"
        raise UcxnError(f"{cause} --reviewer {shlex.quote(other)}; if it is someone else's, give their name.", file)


def collect(sheets: Sheets, decisions: StrPath, reviewer: str | None) -> Collected:
    """Nothing is written unless every sheet can be read."""
    read = read_sheets(sheets, reviewer)
    rows: list[Decision] = []
    for own in read:
        # `estimate` must know which rows of a sample a reviewer passed over, but not those never reached.
        end = max((place for place, row in enumerate(own, 1) if row.verdict), default=0)
        rows += [row for row in own[:end] if row.verdict or row.sample]
    before = stored_decisions(Path(decisions)) if Path(decisions).is_file() else []
    if reviewer is None:
        _check_names(rows, before)
    added = sum(bool(row.verdict) for row in add_decisions(Path(decisions), rows))
    judged = sum(bool(row.verdict) for row in rows)
    return Collected(added, judged - added, sum(map(len, read)) - judged)
