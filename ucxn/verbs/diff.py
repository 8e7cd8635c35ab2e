"""Comparing two layers on the same sentences."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ucxn.corpus.batch import Batch
from ucxn.corpus.chunks import Chunk
from ucxn.corpus.sentences import Sentence
from ucxn.corpus.sources import Inputs, Source, open_sources
from ucxn.errors import UcxnError
from ucxn.layer.compare import Difference, differences
from ucxn.layer.constructs import Construct, Layer, by_sentence, describe
from ucxn.layer.labels import grouping, is_selected, split_names, warn_of_absent, without_unit
from ucxn.run import Runner
from ucxn.verbs.tables import Cell, Table

UNITS = ("anchors", "elements")
EVERYTHING = "(all)"


class _Entry(NamedTuple):
    sentence: Sentence
    words: str
    constructs: list[Construct]


class Comparison(NamedTuple):
    """A is the reference, so precision is the share of B that A has too."""

    sentences: int
    scores: Table
    differing: list[tuple[Sentence, list[Difference]]]  # the sentences as B has them

    def difference_table(self, limit: int | None = None) -> Table:
        def row(sentence: Sentence, difference: Difference) -> list[Cell]:
            sides = (side and describe(side, sentence.forms()) for side in difference[1:])
            return [sentence.file, sentence.line, sentence.sent_id, difference.kind, *sides, sentence.text]

        rows = [row(sentence, difference) for sentence, found in self.differing[:limit] for difference in found]
        return Table(["file", "line", "sent_id", "difference", "a", "b", "text"], rows)


def diff(a: Inputs | Source, b: Inputs | Source, level: str, only: str | Iterable[str], runner: Runner) -> Comparison:
    if a == b == "-":
        raise UcxnError("only one side can be standard input")
    label_of, only = grouping(level), split_names(only)
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    differing, total, seen = [], 0, set[str]()
    with closing(_entries(a, only, runner)) as first, closing(_entries(b, only, runner)) as second:
        for old, new in zip_longest(first, second):
            total += 1
            if old is None or new is None or old.words != new.words:
                raise _mismatch(total, old, new)
            if not old.constructs and not new.constructs:
                continue
            seen.update(construct.name for construct in (*old.constructs, *new.constructs))
            left, right = _units(old.constructs, label_of), _units(new.constructs, label_of)
            for side, units in (("a", left), ("b", right), ("both", left & right)):
                for label, unit, *_ in units:
                    counts[str(label)][str(unit), side] += 1
            if found := differences(old.constructs, new.constructs):
                differing.append((new.sentence, found))
    warn_of_absent(only, seen)
    rows = [_scores(label, counts[label]) for label in sorted(counts)]
    rows.append(_scores(EVERYTHING, sum(counts.values(), Counter())))
    columns = [f"{unit}_{score}" for unit in UNITS for score in ("a", "b", "precision", "recall", "f1")]
    return Comparison(total, Table([level, *columns], rows), differing)


def _entries(inputs: Inputs | Source, only: Sequence[str], runner: Runner) -> Generator[_Entry, None, None]:
    def job(source: Source, chunk: Chunk) -> list[_Entry]:
        batch = Batch(chunk)
        constructs = by_sentence(batch, (c for c in Layer(batch).numbered.values() if is_selected(c.name, only)))
        forms = batch.column("FORM").tolist()
        spans = enumerate(pairwise([*batch.roots.tolist(), batch.size]))
        return [_Entry(batch.sentence(n), "\t".join(map(str, forms[i + 1 : j])), constructs[n]) for n, (i, j) in spans]

    with open_sources(inputs) as sources, closing(runner.map(job, sources)) as results:
        for _, _, entries in results:
            yield from entries


def _units(constructs: list[Construct], label_of: Callable[[str], str]) -> set[tuple[str | int, ...]]:
    units: set[tuple[str | int, ...]] = set()
    for anchor, name, elements in constructs:
        units.add((label_of(name), "anchors", anchor))
        units.update((label_of(name), "elements", anchor, word, without_unit(role)) for word, role in elements)
    return units


def _scores(label: str, counts: Counter[tuple[str, str]]) -> list[Cell]:
    row: list[Cell] = [label]
    for unit in UNITS:
        a, b, both = (counts[unit, side] for side in ("a", "b", "both"))
        row += [a, b, both / b if b else None, both / a if a else None, 2 * both / (a + b) if a + b else None]
    return row


def _mismatch(number: int, old: _Entry | None, new: _Entry | None) -> UcxnError:
    def named(sentence: Sentence) -> str:
        return f"sentence {sentence.sent_id or number}"

    if old and new:
        pairs = zip_longest(old.words.split("\t"), new.words.split("\t"), fillvalue="")
        word, (here, there) = next((n, pair) for n, pair in enumerate(pairs, 1) if pair[0] != pair[1])
        other = f"{named(new.sentence)} at {new.sentence.file}:{new.sentence.line}"
        cause = f"{named(old.sentence)} differs from {other}: word {word} is {here!r} here and {there!r} there"
    else:
        old = old or new
        assert old is not None
        cause = f"{named(old.sentence)} comes after the last sentence of the other side"
    return UcxnError(
        f"{cause}. Both sides must have the same sentences in order.", old.sentence.file, old.sentence.line
    )
