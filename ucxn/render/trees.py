"""A dependency tree in the terminal: one word a line, in order, with the arcs on the left."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from ucxn.corpus.sentences import Sentence
from ucxn.render.tables import text_lines
from ucxn.verbs.tables import Cell, Table

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
STROKES = " ╴╶─╵╯╰┴╷╮╭┬│┤├┼"  # by the sum of the directions in which a cell has a line


def tree_lines(sentence: Sentence, enhanced: bool) -> Iterator[str]:
    rows = [row for row in sentence.rows() if row["ID"].isdigit() or (enhanced and "." in row["ID"])]
    columns = ["ID", "FORM", "DEPREL", "HEAD", "LEMMA", "UPOS", "XPOS", *["DEPS"] * enhanced, "FEATS"]
    cells: list[list[Cell]] = [
        [arc, *(row[name] for name in columns)] for arc, row in zip(_arcs(rows), rows, strict=True)
    ]
    return text_lines(Table(["", *columns], cells), width=1 << 30)


def _arcs(rows: list[dict[str, str]]) -> list[str]:
    """Each head has one upright, in a lane to the left of every arc that it spans."""
    lines = {row["ID"]: line for line, row in enumerate(rows)}
    dependents = defaultdict(list)
    for line, row in enumerate(rows):
        if row["HEAD"] in lines and row["ID"].isdigit():
            dependents[lines[row["HEAD"]]].append(line)
    spans = {head: range(min(head, *own), max(head, *own) + 1) for head, own in dependents.items()}
    depth = [0] * len(rows)  # the lanes in use on each line
    grid: dict[tuple[int, int], int] = defaultdict(int)
    for head in sorted(spans, key=lambda head: len(spans[head])):
        span = spans[head]
        lane = 1 + max(depth[line] for line in span)
        for line in span:
            depth[line] = lane
            grid[line, lane] |= UP * (line > span[0]) | DOWN * (line < span[-1])
        for line in (head, *dependents[head]):
            grid[line, lane] |= RIGHT
            for inner in range(lane):
                grid[line, inner] |= LEFT | RIGHT
    width = max(depth, default=0)
    drawn = []
    for line, row in zip(count(), rows):
        arcs = "".join(
            STROKES[grid[line, lane]] + ("─" if grid[line, lane] & RIGHT else " ") for lane in range(width, 0, -1)
        )
        drawn.append(arcs + ("●" if row["HEAD"] == "0" else "▸" if row["ID"].isdigit() else ""))
    return drawn
