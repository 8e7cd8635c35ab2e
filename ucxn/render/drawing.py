"""A hit as HTML: its sentence with the words marked, and its tree as SVG. The report, `serve` and Jupyter share it."""

import re
from collections.abc import Sequence
from itertools import accumulate, cycle
from typing import NamedTuple

from markupsafe import Markup
from rich.cells import cell_len

from ucxn.corpus.words import Word, Words
from ucxn.render.hits import concordance
from ucxn.render.markup import filled
from ucxn.verbs.hits import Hit

# Dark enough for white text, and apart for colour-blind readers. The first is the anchor's.
COLOURS = ("#b3410b", "#0b62a4", "#0a7351", "#8e3f93", "#7a5c00", "#3d5566")
FORM_WIDTH, SMALL_WIDTH, PADDING = 8.2, 6.3, 14  # pixels for a character, and between words
LEVEL, LINE, CORNER = 17, 15, 6
MOST_WORDS = 500


class Mark(NamedTuple):
    names: list[str]
    colour: str


class Arc(NamedTuple):
    path: str
    middle: int
    top: int
    relation: str
    colour: str | None


class Drawing(NamedTuple):
    """Hits that Jupyter shows with their trees."""

    hits: Sequence[Hit]

    def _repr_html_(self) -> str:
        return filled("notebook.html", hits=map(hit_html, self.hits))

    def __repr__(self) -> str:
        return "".join(concordance(self.hits, colour=False)).rstrip() or "No hits"


def hit_html(hit: Hit) -> Markup:
    words = Words(hit.sentence)
    labels = {word: names for word, names in hit.labels().items() if word in words.words}
    # A role keeps its colour from hit to hit, wherever its word stands.
    by_name = sorted(labels, key=lambda word: (labels[word][0] != "anchor", labels[word]))
    colours = zip(by_name, [COLOURS[0], *(c for c, _ in zip(cycle(COLOURS[1:]), by_name))], strict=False)
    marks = {word: Mark(labels[word], colour) for word, colour in colours}
    pieces = [(text, space, [marks[word] for word in ids if word in marks]) for ids, text, space in words.pieces]
    tree = _tree(words, marks) if len(words.words) <= MOST_WORDS else None
    translation = re.search(r"(?m)^# *text_en(?:g|glish)? *=(.*)", hit.sentence.block)
    values = {"pieces": pieces, "translation": translation and translation[1].strip(), "tree": tree}
    return Markup(filled("hit.html", hit=hit, direction="rtl" if words.is_right_to_left else "ltr", **values))


def _tree(words: Words, marks: dict[int, Mark]) -> dict[str, object]:
    order = list(words.words.values())
    centres, width = _centres(order, marks)
    if words.is_right_to_left:
        centres = {word: width - x for word, x in centres.items()}
    levels = _levels(order)
    base = (max(levels.values(), default=0) + 1) * LEVEL + 8
    # The edges that lead from the anchor to each element take that element's colour.
    first, *others = marks or [0]
    inks = {}
    for other in others:
        steps = words.path(first, other)
        for start, (step, end) in zip([first, *(word.id for _, word in steps)], steps, strict=False):
            inks[end.id if step[0] == ">" else start] = marks[other].colour
    arcs = []
    for word in order:
        x, top = centres[word.id], base - levels.get(word.id, 0) * LEVEL if word.head else 10
        path, start = f"M{x} {top}", x
        if word.head:
            side = 1 if x > centres[word.head] else -1
            start, turn = centres[word.head] + 5 * side, CORNER * side
            path = f"M{start} {base}V{top + CORNER}q0 -{CORNER} {turn} -{CORNER}H{x - turn}q{turn} 0 {turn} {CORNER}"
        arcs.append(Arc(f"{path}V{base}l-2 -5h4l-2 5", (start + x) // 2, top + 3, word.relation, inks.get(word.id)))
    height = base + LINE * (2 + max((len(mark.names) for mark in marks.values()), default=0)) + 8
    return {"words": order, "x": centres, "marks": marks, "arcs": arcs, "base": base, "width": width, "height": height}


def _centres(order: list[Word], marks: dict[int, Mark]) -> tuple[dict[int, int], int]:
    """Each word has room for its text, and an arc between neighbours for its label."""
    widths = []
    for word in order:
        below = [word.upos, *(marks[word.id].names if word.id in marks else ())]
        widths.append(max(cell_len(word.form) * FORM_WIDTH, max(map(cell_len, below)) * SMALL_WIDTH) + PADDING)
    steps = [widths[0] / 2]
    for left, right, *sizes in zip(order, order[1:], widths, widths[1:], strict=False):
        label = left.relation if left.head == right.id else right.relation if right.head == left.id else ""
        steps.append(max(sum(sizes) / 2, len(label) * SMALL_WIDTH + PADDING + 4))
    centres = {word.id: round(x) for word, x in zip(order, accumulate(steps), strict=True)}
    return centres, round(sum(steps) + widths[-1] / 2)


def _levels(order: list[Word]) -> dict[int, int]:
    """An arc lies one level above the shorter ones under it."""
    heights, levels = [0] * (len(order) + 1), {}
    for word in sorted((word for word in order if word.head), key=lambda word: abs(word.id - word.head)):
        left, right = sorted((word.id, word.head))
        levels[word.id] = max(heights[left:right]) + 1
        heights[left:right] = [levels[word.id]] * (right - left)
    return levels
