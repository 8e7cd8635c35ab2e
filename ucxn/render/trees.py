"""A dependency tree in the terminal: one word a line, in order, indented by its depth."""

from collections import defaultdict
from collections.abc import Iterator

from ucxn.corpus.sentences import Sentence
from ucxn.render.tables import text_lines
from ucxn.verbs.tables import Cell, Table

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
STROKES = " ─╶─╵╯╰┴╷╮╭┬│┤├┼"  # by the sum of the directions in which a cell has a line


def tree_lines(sentence: Sentence, enhanced: bool) -> Iterator[str]:
    rows = [row for row in sentence.rows() if row["ID"].isdigit() or (enhanced and "." in row["ID"])]
    columns = ["DEPREL", "HEAD", "LEMMA", "UPOS", "XPOS", *["DEPS"] * enhanced, "FEATS"]
    cells: list[list[Cell]] = [
        [f"{branch} {row['ID']} {row['FORM']}", *(row[name] for name in columns)]
        for branch, row in zip(_branches(rows), rows, strict=True)
    ]
    return text_lines(Table(["", *columns], cells), width=1 << 30)


def _branches(rows: list[dict[str, str]]) -> list[str]:
    """A word's depth gives its indent, and its dependents hang from an upright at that indent."""
    lines = {int(row["ID"]): line for line, row in enumerate(rows) if row["ID"].isdigit()}
    dependents = defaultdict(list)
    for line in lines.values():
        dependents[lines.get(int(rows[line]["HEAD"]))].append(line)
    grid: list[dict[int, int]] = [defaultdict(int) for _ in rows]
    depths = dict.fromkeys(dependents[None], 0)
    order = list(depths)
    for head in order:
        depth = depths[head]
        grid[head][depth] |= LEFT
        first, last = min([head, *dependents[head]]), max([head, *dependents[head]])
        for line in range(first, last + 1):
            grid[line][depth] |= UP * (line > first) | DOWN * (line < last)
        for line in dependents[head]:
            grid[line][depth] |= RIGHT
            depths[line] = depth + 1
        order += dependents[head]
    return [
        "".join(STROKES[cells[lane]] + " ─"[bool(cells[lane] & RIGHT)] for lane in range(max(cells, default=0) + 1))[
            :-1
        ]
        for cells in grid
    ]
