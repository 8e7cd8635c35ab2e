"""Counting constructs by treebank, language, file or metadata."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, ranks_in_runs
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column, Value
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify, language_family, language_name, split_of
from ucxn.errors import UcxnError, did_you_mean, warn
from ucxn.grew.graph import Graph
from ucxn.grew.keys import UNDEFINED
from ucxn.layer.labels import grouping
from ucxn.layer.present import Present
from ucxn.verbs.census import Census
from ucxn.verbs.counts import Count, Report, Row
from ucxn.verbs.coverage import Coverage
from ucxn.verbs.extents import BLANKED, PER, Extent, extents, unit, warn_of_blanked
from ucxn.verbs.hits import Hit, Page, lots_by_place
from ucxn.verbs.intervals import poisson

GROUPS = ("treebank", "language", "language-family", "file", "split", "meta.KEY")
OF_DOCUMENTS = ("newdoc", "meta::")
CONTINUED = "\n"  # no comment has this value: the document began in an earlier chunk


class _Key(NamedTuple):
    """Text that was all searched for the same constructions."""

    group: str
    source: Source
    chosen_by: str | None  # the filter of `parse --only`
    is_by_metadata: bool

    def is_complete(self, census: Census) -> Callable[[str], bool]:
        """For each column, whether its constructs and the size of the text are all known."""
        if self.chosen_by and self.is_by_metadata:
            return lambda column: False
        return partial(census.is_complete, self.source, self.chosen_by)


@dataclass
class _Part:
    extent: Extent = field(default_factory=Extent)
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[tuple[int, Hit]]] = field(default_factory=dict)  # by name, each with its lot

    def update(self, other: "_Part", most_examples: int) -> None:
        self.extent = self.extent.plus(other.extent)
        self.counts.update(other.counts)
        for name, drawn in other.examples.items():
            self.examples[name] = _luckiest([*self.examples.get(name, ()), *drawn], most_examples)


def _luckiest(drawn: Iterable[tuple[int, Hit]], most: int) -> list[tuple[int, Hit]]:
    return sorted(drawn, key=lambda pair: pair[0])[:most]


def report(census: Census, by: str, level: str, per: str | None, examples: int = 0) -> Report:
    """Each cell gets up to that many random `examples`."""
    if by not in GROUPS and not (by.startswith("meta.") and by[5:]):
        raise UcxnError(f"a report is by {', '.join(GROUPS)}; not by {by}.{did_you_mean(by, GROUPS)}")
    signature = census.signature(f"rates {unit(per)}" if per else "raw counts")
    column_of = grouping(level)
    parts = _count(census, by, examples)
    coverage = Coverage(census, column_of)
    grouped: dict[str, dict[_Key, _Part]] = defaultdict(dict)
    for key, part in parts.items():
        grouped[key.group][key] = part
    rows = [_row(group, grouped[group], coverage, per, examples, signature) for group in sorted(grouped)]

    if by.startswith("meta.") and grouped.keys() == {UNDEFINED}:
        warn(f"no sentence has a comment `# {by[5:]} = ...`")
    blanked = (key.source for key in parts if key.chosen_by == BLANKED)
    warn_of_blanked(blanked, "The patterns miss much there, so that text enters no rate.")
    filtered = [key for key in parts if key.chosen_by not in (None, BLANKED)]
    if any(not all(map(key.is_complete(census), coverage.sought(key.source))) for key in filtered):
        warn(
            "some text was parsed with --only. Its counts are incomplete, and it enters no rate, for other "
            "constructions, for rules that now need other words, and by metadata."
        )
    columns = sorted(coverage.columns, key=lambda column: (column in coverage.others, column.lower()))
    return Report(by, per, columns, coverage.others, rows, bool(census.finder), signature)


def group_of(source: Source, by: str, census: Census) -> str:
    if by in ("file", "split", "treebank"):
        return {"file": source.name, "split": split_of(source) or UNDEFINED, "treebank": identify(source).name}[by]
    if (language := census.language(source)) is None:
        raise UcxnError("its name does not tell its language. Give one with --lang.", source.name)
    return language_name(language) if by == "language" else language_family(language)


def _count(census: Census, by: str, examples: int) -> dict[_Key, _Part]:
    meta_key = by[5:] if by.startswith("meta.") else None
    groups = {source: UNDEFINED if meta_key else group_of(source, by, census) for source in census.sources}

    def job(source: Source, graph: Graph, present: Present) -> tuple[dict[tuple[Value, Value], _Part], list[Value]]:
        batch = graph.batch
        values = _metadata(batch, meta_key) if meta_key else None
        keys, numbers = extents(batch, values, bool(census.finder))
        parts, names = [_Part(extent) for _, _, extent in keys], present.names.vocabulary.values
        cells = numbers.take(present.sentences) * len(names) + present.names.codes
        for cell, count in zip(*(array.tolist() for array in np.unique(cells, return_counts=True)), strict=True):
            parts[cell // len(names)].counts[str(names[cell % len(names)])] = count
        for cell, lot, hit in _examples(source, present, cells, examples) if examples else ():
            parts[cell // len(names)].examples.setdefault(str(hit.construction), []).append((lot, hit))
        last = values.take(slice(-1, None)).tolist() if values else []
        return {key[:2]: part for key, part in zip(keys, parts, strict=True)}, last

    total: dict[_Key, _Part] = defaultdict(_Part)
    carried: dict[Source, Value] = {}  # the value of the document that the last chunk ended in
    for source, _, (parts, last) in census.map(job):
        for (value, chosen_by), part in (parts or ({} if meta_key else {(None, None): _Part()})).items():
            group = (carried.get(source) if value == CONTINUED else value) or groups[source]
            total[_Key(group, source, chosen_by, bool(meta_key))].update(part, examples)
        carried.update((source, value) for value in last if value != CONTINUED)
    return total


def _metadata(batch: Batch, key: str) -> Column:
    """Each sentence's value. A document's comments stand at its first sentence, and hold until the next document."""
    sentences = np.arange(batch.sentence_count)
    values = batch.meta(key, sentences)
    if not key.startswith(OF_DOCUMENTS):
        return values
    starts = values.defined() | batch.meta("newdoc id", sentences).defined()
    firsts = np.maximum.accumulate(np.where(starts, sentences, -1))
    return values.take(firsts).replace(firsts < 0, Column.constant(CONTINUED, int((firsts < 0).sum())))


def _examples(source: Source, present: Present, cells: Ints, most: int) -> Iterable[tuple[int, int, Hit]]:
    lots = lots_by_place(0, source, present.batch, present.sentences)
    order = np.lexsort([lots, cells])
    rows = order[ranks_in_runs(cells.take(order)) < most]
    hits = Page.of_constructs(present.batch, present.constructs(rows), 0, []).hits()
    return zip(cells.take(rows).tolist(), lots.take(rows).tolist(), hits, strict=True)


def _row(group: str, parts: dict[_Key, _Part], coverage: Coverage, per: str | None, most: int, signature: str) -> Row:
    counts, sizes, searched = Counter[str](), Counter[str](), Counter[str]()
    examples: dict[str, list[tuple[int, Hit]]] = defaultdict(list)
    universal: set[str] = set()
    has_a_layer = not coverage.unproven.issuperset(key.source for key in parts)
    for key, part in parts.items():
        columns, is_complete = set(), key.is_complete(coverage.census)
        for column in coverage.sought(key.source) if has_a_layer else ():
            searched[column] += is_complete(column)
            if is_complete(column) or not per:
                columns.add(column)
                sizes[column] += part.extent.size(per or "words")
        universal |= coverage.universal(key.source) & columns
        for name, count in part.counts.items():
            if (column := coverage.column(key.source, name)) in columns:
                counts[column] += count
                examples[column] += part.examples.get(name, ())
    cells = {
        column: Count(
            counts[column],
            counts[column] / max(size, 1),
            poisson(counts[column]).times(PER[per] / size) if per else None,
            searched[column] < len(parts),
            column in universal,
            [hit for _, hit in _luckiest(examples[column], most)],
        )
        for column, size in sorted(sizes.items())  # they came in a set's order, which differs between runs
        if size or not per
    }
    in_part = [column for column, cell in cells.items() if cell.is_partial and column not in coverage.others]
    for remark, names in (("universal rules for", universal), ("part of the text for", in_part)):
        signature += f"; {remark} {' '.join(sorted(names))}" * bool(names)
    if coverage.census.finder and not searched.keys() - coverage.others:
        signature += "; no rules"
    elif coverage.census.finder and not cells:
        signature += "; no text that gives a rate"
    sentences, words = map(sum, zip(*(part.extent for part in parts.values()), strict=True))
    return Row(group, sentences, words, cells, signature)
