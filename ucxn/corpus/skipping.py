"""The comments by which `parse --only` records what it left out, so that rates keep their denominator.

Every sentence carries them, so files can be split and joined.
"""

import re
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column, Value
from ucxn.corpus.sentences import FILTER, SKIPPED

SKIPPED_VALUE = re.compile(r"([0-9]{1,15}) sentences?, ([0-9]{1,15}) words?")


class Filter(NamedTuple):
    names: str  # joined by commas
    signature: str  # of the words that the rules for them required

    @classmethod
    def read(cls, value: str) -> "Filter":
        names, _, signature = value.partition("; words ")
        return cls(names, signature)

    def comments(self, sentences: int, words: int) -> list[str]:
        skipped = [f"# {SKIPPED} = {sentences} sentences, {words} words"] * bool(sentences)
        return [f"# {FILTER} = {self.names}; words {self.signature}", *skipped]


class Skipping(NamedTuple):
    """For each sentence of a batch."""

    filters: Column  # what it was chosen by, or None
    sentences: Ints  # how many skipped ones it stands for
    words: Ints

    @classmethod
    def of(cls, batch: Batch) -> "Skipping":
        if not batch.lines.mention(FILTER):
            none = np.zeros(batch.sentence_count, np.intp)
            return cls(Column.constant(None, batch.sentence_count), none, none)
        numbers = np.arange(batch.sentence_count)
        skipped = batch.meta(SKIPPED, numbers)
        sizes = np.array(list(map(_sizes, skipped.vocabulary.values)), np.intp).reshape(-1, 2)[skipped.codes]
        if len(bad := (sizes[:, 0] < 0).nonzero()[0]):
            raise batch.error(batch.roots[bad[0]], f"its comment {SKIPPED} must read like `3 sentences, 40 words`")
        return cls(batch.meta(FILTER, numbers), sizes[:, 0], sizes[:, 1])


def _sizes(value: Value) -> tuple[int, int]:
    match = SKIPPED_VALUE.fullmatch(value or "0 sentences, 0 words")
    return (int(match[1]), int(match[2])) if match else (-1, -1)
