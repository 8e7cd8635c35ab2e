"""The comments by which `parse --only` records what it left out, so that rates keep their denominator.

Every sentence carries them, so files can be split and joined.
"""

from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column

FILTER, SKIPPED = "ucxn_filter", "ucxn_skipped"


class Skipping(NamedTuple):
    """For each sentence of a batch."""

    filters: Column  # the names that it was chosen for, or None
    skipped: Ints  # how many were left out before it

    @classmethod
    def of(cls, batch: Batch) -> "Skipping":
        if not batch.lines.mention(FILTER):
            return cls(Column.constant(None, batch.sentence_count), np.zeros(batch.sentence_count, np.intp))
        sentences = np.arange(batch.sentence_count)
        skipped = batch.meta(SKIPPED, sentences).apply(_number, np.intp)
        if len(bad := (skipped < 0).nonzero()[0]):
            raise batch.error(batch.roots[bad[0]], f"the comment {SKIPPED} of this sentence must be a number")
        return cls(batch.meta(FILTER, sentences), skipped)


def _number(text: str | None) -> int:
    return 0 if text is None else int(text) if text.isdecimal() and len(text) < 16 else -1
