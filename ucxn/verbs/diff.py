"""Comparing two layers on the same sentences."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, mixed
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
    words: int  # a hash of the forms
    constructs: list[Construct]
    chunk: Chunk
    span: list[int]  # its first line, and where it starts and ends in the chunk

    @property
    def sentence(self) -> Sentence:
        """Only while its chunk is the current one. Few are ever needed."""
        line, start, end = self.span
        return Sentence.of_lines(self.chunk, line, str(self.chunk.data[start:end], "utf-8"))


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
    is_remote = bool(runner.scheduler)

    def job(source: Source, chunk: Chunk) -> tuple[list[int], dict[int, list[Construct]], Ints, bytes]:
        batch = Batch(chunk)
        constructs = by_sentence(batch, (c for c in Layer(batch).numbered.values() if is_selected(c.name, only)))
        return _hashes(batch), dict(constructs), batch.sentence_spans(), bytes(chunk.data) if is_remote else b""

    with open_sources(inputs) as sources, closing(runner.map(job, sources)) as results:
        for _, chunk, (hashes, constructs, spans, data) in results:
            chunk = chunk._replace(data=data or chunk.data)
            for number, (words, span) in enumerate(zip(hashes, spans.tolist(), strict=True)):
                yield _Entry(words, constructs.get(number, []), chunk, span)


def _hashes(batch: Batch) -> list[int]:
    """Of each sentence's forms in their order, the same in every process."""
    forms = batch.column("FORM").apply(_form_hash, np.uint64)
    hashes: list[int] = np.add.reduceat(mixed(forms + batch.ids.astype(np.uint64)), batch.roots).tolist()
    return hashes


@lru_cache(1 << 17)
def _form_hash(form: str | None) -> int:
    return int.from_bytes(hashlib.blake2b(str(form).encode(), digest_size=8).digest())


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
        pairs = zip_longest(
            *(Batch(side.sentence.as_chunk()).forms_of(np.zeros(1, np.intp))[0] for side in (old, new)), fillvalue=""
        )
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
