"""The seeded random order in which constructs are reviewed.

A construct's place in it depends only on the seed and on what the construct is. So a larger sample extends a smaller
one, and `estimate` can check that some decisions are a random sample of today's hits.
"""

import hashlib
import heapq
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ucxn.corpus.batch import Batch
from ucxn.corpus.sentences import Sentence
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.errors import UcxnError, warn
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct
from ucxn.layer.decisions import Decision, sentence_hashes
from ucxn.layer.present import Present
from ucxn.verbs.census import Census
from ucxn.verbs.hits import Hit


class Candidate(NamedTuple):
    """A construct, with all that a row or a decision says about it."""

    treebank: str
    sentence: Sentence
    line: int
    hash: str
    construct: Construct  # with word IDs
    rule: str

    @property
    def hit(self) -> Hit:
        return Hit.of_construct(self.sentence, self.line, self.construct)

    def decision(self, **judgement: str) -> Decision:
        anchor, name, elements = self.construct
        place = self.treebank, self.sentence.sent_id or "", self.hash
        word = self.sentence.forms()[str(anchor)]
        return Decision(*place, anchor, word, name, elements, self.rule, **judgement)  # type: ignore[arg-type]


class Sample(NamedTuple):
    name: str
    candidates: list[Candidate]  # in random order
    population: int


def sample_name(seed: int) -> str:
    return f"seed-{seed}"


def seed_of(sample: str) -> int | None:
    """None for a sample that someone drew by other means."""
    match = re.fullmatch(r"seed-(-?[0-9]{1,30})", sample, re.IGNORECASE)
    return int(match[1]) if match else None


def hashes_of(batch: Batch, constructs: Sequence[Construct]) -> list[str]:
    sentences, rows = np.unique(batch.sentences[[construct.anchor for construct in constructs]], return_inverse=True)
    return list(map(sentence_hashes(batch, sentences).__getitem__, rows.tolist()))


def lots(seed: int, batch: Batch, constructs: Sequence[Construct]) -> list[bytes]:
    identities = zip(hashes_of(batch, constructs), (c.with_ids(batch).without_units() for c in constructs), strict=True)
    texts = (f"{seed} {digest} {anchor} {name} {elements}" for digest, (anchor, name, elements) in identities)
    return [hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts]


def candidates(census: Census, source: Source, graph: Graph, constructs: Sequence[Construct]) -> Iterator[Candidate]:
    batch, treebank = graph.batch, identify(source).name
    givers = census.givers(source, graph) if constructs else {}
    anchors = np.array([construct.anchor for construct in constructs], np.intp)
    numbers = batch.sentences.take(anchors).tolist()
    sentences = {number: batch.sentence(number) for number in set(numbers)}
    places = zip(numbers, batch.line_numbers(anchors).tolist(), hashes_of(batch, constructs), strict=True)
    for construct, (number, line, digest) in zip(constructs, places, strict=True):
        rules = " ".join(givers.get(construct, ()))
        yield Candidate(treebank, sentences[number], line, digest, construct.with_ids(batch), rules)


def draw(census: Census, size: int, seed: int) -> Sample:
    if size < 0:
        raise UcxnError("a sample size cannot be negative")
    if census.finder and census.finder.decisions:
        warn("the sample has no hit that these decisions reject. Give them to `estimate` too, or it counts those.")

    def job(source: Source, graph: Graph, present: Present) -> tuple[list[tuple[bytes, Candidate]], int]:
        constructs = present.constructs()
        drawn = heapq.nsmallest(size, zip(lots(seed, graph.batch, constructs), constructs, strict=True))
        described = candidates(census, source, graph, [construct for _, construct in drawn])
        return [(lot, candidate) for (lot, _), candidate in zip(drawn, described, strict=True)], len(constructs)

    winners: list[tuple[bytes, Candidate]] = []
    population = 0
    for _, _, (drawn, count) in census.map(job):
        winners = heapq.nsmallest(size, winners + drawn, key=lambda pair: pair[0])
        population += count
    return Sample(sample_name(seed), [candidate for _, candidate in winners], population)
