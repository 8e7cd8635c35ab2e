"""How much text there is: what rates are divided by."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, Mask, distinct_with_inverse
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column
from ucxn.corpus.skipping import Skipping
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.errors import UcxnError, warn

PER = {"words": 10_000, "sentences": 1_000}
BLANKED = "_"  # in place of a filter, for text that a licence keeps out of a treebank
LEAST_BLANKED = 0.05  # of a chunk's words


class Extent(NamedTuple):
    """How much text there is, with what `parse --only` skipped."""

    sentences: int = 0
    words: int = 0

    def plus(self, other: "Extent") -> "Extent":
        return Extent(self.sentences + other.sentences, self.words + other.words)

    def size(self, per: str) -> int:
        return self.sentences if per == "sentences" else self.words


def extents(
    batch: Batch, groups: Column | None, is_matched: bool
) -> tuple[list[tuple[str | None, str | None, Extent]], Ints]:
    """Sentences of one group and one filter make a part. Gives each part's two keys and extent, and each sentence's.

    With `groups`, what `parse --only` skipped is left out: nothing says which group it belonged to.
    Where patterns are matched, sentences whose words are all `_` count as filtered too.
    """
    filters, skipped_sentences, skipped_words = Skipping.of(batch)
    lengths = _lengths(batch)
    if is_matched and (is_blank := blanked(batch)).any():
        filters = filters.replace(is_blank, Column.constant(BLANKED, int(is_blank.sum())))
    own = groups or Column.constant(None, batch.sentence_count)
    firsts, parts = distinct_with_inverse([own.codes, filters.codes])
    sizes = (np.ones_like(lengths), lengths) if groups else (skipped_sentences + 1, skipped_words + lengths)
    sentences, words = (np.bincount(parts, size).astype(np.intp).tolist() for size in sizes)
    keys = own.take(firsts).tolist(), filters.take(firsts).tolist()
    return list(zip(*keys, map(Extent, sentences, words), strict=True)), parts


def blanked(batch: Batch) -> Mask:
    """Which sentences have `_` for every word."""
    lengths = _lengths(batch)
    underscores = np.bincount(batch.sentences[batch.column("FORM").among(frozenset(["_"]))], minlength=len(lengths))
    is_blank: Mask = underscores == lengths
    # Real text has a line of underscores here and there.
    return is_blank & bool(lengths[is_blank & (lengths > 2)].sum() > LEAST_BLANKED * batch.word_count)


def warn_of_blanked(sources: Iterable[Source], consequence: str) -> None:
    if names := sorted({identify(source).name for source in sources}):
        warn(f"words are blanked out in {', '.join(names)}. {consequence}")


def _lengths(batch: Batch) -> Ints:
    return np.bincount(batch.sentences[batch.ids > 0], minlength=batch.sentence_count)


def unit(per: str) -> str:
    if per not in PER:
        raise UcxnError(f"a rate is per {' or per '.join(PER)}, not per {per}")
    return f"per {PER[per]:,} {per}"
