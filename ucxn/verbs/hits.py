"""The hits of a search: in order, up to a limit, as a random sample, or counted by keys."""

import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ucxn.catalogue.rules import ANCHOR
from ucxn.corpus.arrays import Ints, distinct_with_inverse, mixed, ranks_in_runs
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column
from ucxn.corpus.sentences import Sentence
from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError, warn
from ucxn.grew.keys import UNDEFINED
from ucxn.layer.constructs import Construct
from ucxn.verbs.tables import Cell, Table


class Hit(NamedTuple):
    sentence: Sentence
    line: int  # of the first matched word or the anchor, or else of the sentence
    names: Sequence[str]  # of nodes, or the anchor and then roles
    ids: Sequence[str]  # the CoNLL-U ID for each name
    construction: str | None = None

    @classmethod
    def of_construct(cls, sentence: Sentence, line: int, construct: Construct) -> "Hit":
        """The construct must have word IDs. A role that repeats is numbered."""
        names, ids, seen = [ANCHOR], [str(construct.anchor)], Counter[str]()
        for word, role in construct.elements:
            seen[role] += 1
            names.append(role if seen[role] == 1 else f"{role}#{seen[role]}")
            ids.append(str(word))
        return cls(sentence, line, names, ids, construct.name)

    @property
    def nodes(self) -> dict[str, str]:
        return dict(zip(self.names, self.ids, strict=True))

    def labels(self) -> dict[int, list[str]]:
        """The names of each matched word, by ID."""
        labels = defaultdict(list)
        for name, word in zip(self.names, self.ids, strict=True):
            if word.isdigit():
                labels[int(word)].append("anchor" if name == ANCHOR else name)
        return dict(labels)


class Page(NamedTuple):
    """Some hits, as columns, which pass between processes far faster than objects."""

    columns: Sequence[Sequence[object]]  # the fields of Hit
    total: int  # including the hits that were not chosen
    lots: list[int]  # what each drew for the sample

    @classmethod
    def of_matches(cls, batch: Batch, sentences: Ints, nodes: dict[str, Ints], total: int, lots: list[int]) -> "Page":
        shown = {number: batch.sentence(number) for number in set(sentences.tolist())}
        words = [np.where(batch.ids.take(column) == 0, batch.size, column) for column in nodes.values()]
        first = np.min([np.full(len(sentences), batch.size), *words], axis=0)
        lines = np.where(first < batch.size, batch.line_numbers(first % batch.size), batch.sentence_lines(sentences))
        ids = list(zip(*map(batch.id_texts, nodes.values()), strict=True)) or [()] * len(sentences)
        columns = [list(map(shown.__getitem__, sentences.tolist())), lines.tolist(), [tuple(nodes)] * len(ids), ids]
        return cls(columns, total, lots)

    @classmethod
    def of_constructs(cls, batch: Batch, constructs: list[Construct], total: int, lots: list[int]) -> "Page":
        anchors = np.array([construct.anchor for construct in constructs], np.intp)
        sentences = map(batch.sentence, batch.sentences.take(anchors).tolist())
        with_ids = (construct.with_ids(batch) for construct in constructs)
        hits = map(Hit.of_construct, sentences, batch.line_numbers(anchors).tolist(), with_ids)
        return cls(list(zip(*hits, strict=True)) or [()], total, lots)

    def hits(self) -> Iterator[Hit]:
        return map(Hit, *self.columns)


class Choice:
    """Which hits to give: all, the first `limit`, or a random `sample` in corpus order."""

    def __init__(self, limit: int | None = None, sample: int | None = None, seed: int = 0) -> None:
        if min(limit or 0, sample or 0) < 0:
            raise UcxnError("a limit or a sample size cannot be negative")
        self.limit, self.sample, self.seed = limit, sample, seed

    def among(self, source: Source, batch: Batch, sentences: Ints) -> tuple[Ints, list[int]]:
        """Those of a page's hits that could be chosen, and their lots."""
        if self.sample is None:
            return np.arange(len(sentences))[: self.limit], []
        lots = lots_by_place(self.seed, source, batch, sentences)
        rows = np.sort(lots.argsort(kind="stable")[: self.sample])
        return rows, lots.take(rows).tolist()


def lots_by_place(seed: int, source: Source, batch: Batch, sentences: Ints) -> NDArray[np.uint64]:
    """A random number for each hit. It depends only on the seed and on where the hit is, not on chunks or workers."""
    lots = np.full(len(sentences), seed % (1 << 64), np.uint64)
    file = np.array([zlib.crc32(source.relative.as_posix().encode(errors="replace"))])
    for part in (file, batch.sentence_lines(sentences), ranks_in_runs(sentences)):
        lots = mixed(mixed(lots) + part.astype(np.uint64))
    return lots


class Hits:
    """Iterate once. `shown` counts the hits given so far, and `total()` reads on to count all."""

    def __init__(self, pages: Generator[Page, None, None], names: Sequence[str] | None, choice: Choice) -> None:
        self.shown = self._total = 0
        self._names, self._choice = names, choice
        self._pages = self._counted(pages)

    def __iter__(self) -> Iterator[Hit]:
        hits = (hit for page in self._pages for hit in page.hits())
        if self._choice.sample is not None:
            drawn = (pair for page in self._pages for pair in zip(page.lots, page.hits(), strict=True))
            winners = heapq.nsmallest(self._choice.sample, enumerate(drawn), key=lambda entry: entry[1][0])
            hits = (hit for _, (_, hit) in sorted(winners, key=lambda entry: entry[0]))
        for hit in islice(hits, self._choice.limit):
            self.shown += 1
            yield hit

    def total(self) -> int:
        for _ in self._pages:
            pass
        return self._total

    def close(self) -> None:
        self._pages.close()

    def table(self) -> Table:
        """A row for each hit. A match has an ID and a form for each node, and a construct has its elements."""
        names = [ANCHOR] if self._names is None else self._names
        columns = ["file", "line", "sent_id", "text", *(f"{name}.{part}" for name in names for part in ("id", "form"))]

        def rows() -> Iterator[list[Cell]]:
            sentence = None
            for hit in self:
                if hit.sentence is not sentence:
                    sentence, forms, sent_id, text = (
                        hit.sentence,
                        hit.sentence.forms(),
                        hit.sentence.sent_id,
                        hit.sentence.text,
                    )
                row: list[Cell] = [sentence.file, hit.line, sent_id, text]
                row += [cell for word in hit.ids[: len(names)] for cell in (word, forms.get(word))]
                if hit.construction is not None:
                    elements = (f"{role}={word}:{forms[word]}" for role, word in list(hit.nodes.items())[1:])
                    row += [hit.construction, " ".join(elements)]
                yield row

        return Table(columns + ["construction", "elements"] * (self._names is None), rows())

    def _counted(self, pages: Generator[Page, None, None]) -> Generator[Page, None, None]:
        with closing(pages):
            for page in pages:
                self._total += page.total
                yield page


def count_values(columns: Sequence[Column]) -> dict[tuple[str | None, ...], int]:
    """How many rows have each combination of values."""
    rows, groups = distinct_with_inverse([column.codes for column in columns])
    values = zip(*(column.take(rows).tolist() for column in columns), strict=True)
    return dict(zip(values, np.bincount(groups).tolist(), strict=True))


def counts_table(keys: Sequence[str], counts: Counter[tuple[str | None, ...]], limit: int | None) -> Table:
    """The largest count first."""
    for number, key in enumerate(keys):
        if counts and all(values[number] is None for values in counts):
            warn(f"no hit has a value for {key}. Case counts, a relation is e.label, and constructs have roles.")
    rows = (([UNDEFINED if value is None else value for value in values], n) for values, n in counts.items())
    ranked = sorted(rows, key=lambda row: (-row[1], row[0]))
    return Table([*keys, "count"], [[*values, n] for values, n in ranked[:limit]])
