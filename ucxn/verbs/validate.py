"""Checking the layer of files."""

from collections.abc import Iterator, Sequence

from ucxn.corpus.batch import Batch
from ucxn.corpus.sources import Source
from ucxn.layer.validation import Finding, findings
from ucxn.run import Runner


def validate(sources: Sequence[Source], runner: Runner) -> Iterator[Finding]:
    for _, _, found in runner.map(lambda source, chunk: findings(Batch(chunk)), sources):
        yield from found
