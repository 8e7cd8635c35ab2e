"""Constructs as small objects, for programs."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from ucxn.corpus.sources import Source
from ucxn.corpus.words import Word, Words
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import by_sentence
from ucxn.layer.labels import family_of, without_unit
from ucxn.layer.present import Present
from ucxn.verbs.census import Census
from ucxn.verbs.export import phrase


class Element(NamedTuple):
    role: str
    word: Word
    phrase: str


class Construct(NamedTuple):
    name: str
    anchor: Word
    elements: tuple[Element, ...]
    sent_id: str | None
    text: str
    file: str
    line: int  # on which the sentence starts

    @property
    def family(self) -> str:
        return family_of(self.name)

    def element(self, role: str) -> Element | None:
        """The first with that role."""
        return next((element for element in self.elements if element.role == role), None)


def instances(census: Census) -> Iterator[Construct]:
    def job(source: Source, graph: Graph, present: Present) -> list[Construct]:
        found = []
        for number, constructs in by_sentence(graph.batch, present.constructs()).items():
            sentence = graph.batch.sentence(number)
            words, place = Words(sentence), (sentence.sent_id, sentence.text, sentence.file, sentence.line)
            for construct in constructs:
                elements = tuple(
                    Element(without_unit(role), words.words[word], words.text(phrase(words, construct, word, role)))
                    for word, role in construct.elements
                )
                found.append(Construct(construct.name, words.words[construct.anchor], elements, *place))
        return found

    with closing(census.map(job)) as results:
        yield from (construct for _, _, found in results for construct in found)
