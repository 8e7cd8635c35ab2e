"""Adding the layer to what a program holds, with the patterns compiled once."""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from ucxn.bridges.documents import Held, held, is_conllu_text, text_source
from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.chunks import Chunk
from ucxn.corpus.sources import Inputs, Source
from ucxn.errors import UcxnError
from ucxn.grew.graph import Graph
from ucxn.layer.labels import split_names
from ucxn.layer.merge import Changes
from ucxn.layer.sheets import Sheets, given_decisions
from ucxn.run import Runner
from ucxn.verbs.annotate import annotate
from ucxn.verbs.finding import Finder
from ucxn.verbs.rewriting import Rewriting

Document = TypeVar("Document")

BATCH_CHARACTERS = 4 << 20


class Annotator:
    """Call it on a CoNLL-U string, `conllu` TokenLists, or a Udapi or Stanza Document.

    A string gives a new string, and an iterator of TokenLists an iterator. The others are changed, and returned.
    """

    def __init__(
        self,
        lang: str | None = None,
        *,
        patterns: Inputs = (),
        only: str | Iterable[str] = (),
        enhanced: bool = False,
        replace: bool = False,
        decisions: Sheets = (),
    ) -> None:
        self._catalogue = Catalogue(patterns, lang, only, enhanced)
        self._replace, self._decisions = replace, given_decisions(decisions, self._catalogue.only)

    @classmethod
    def from_settings(
        cls,
        lang: str | None,
        patterns: Inputs = "",
        only: str = "",
        decisions: Inputs = "",
        replace: int = 0,
        enhanced: int = 0,
    ) -> "Annotator":
        """For a pipeline's settings, in which commas join several files."""
        files = (split_names(own) if isinstance(own, str) else own for own in (patterns, decisions))
        return cls(
            lang, patterns=next(files), only=only, enhanced=bool(enhanced), replace=bool(replace), decisions=next(files)
        )

    def __call__(self, document: Document) -> Document:
        result: Any
        own, result = held(document)
        if own and isinstance(document, Iterator):
            result = (sentence for batch in self._batches(own) for sentence in batch)
        elif own:
            self.label(own)
        elif isinstance(document, str) and is_conllu_text(document):
            output = io.BytesIO()
            annotate(self._finder(text_source(document)), output, False, self._replace, Rewriting())
            result = output.getvalue().decode()
        elif isinstance(document, str) or not isinstance(result, Iterable) or list(result):
            kinds = "CoNLL-U text, TokenLists, or a Udapi or Stanza Document"
            raise UcxnError(f"this {type(document).__name__} is not {kinds}")
        return result  # type: ignore[no-any-return]

    def label(self, document: Held) -> None:
        for _ in self._batches(document):
            pass

    def _batches(self, document: Held) -> Iterator[list[Any]]:
        """The sentences, a batch at a time, once they have the layer."""
        source = text_source("", document.name, document.language)
        finder = self._finder(source)
        watch = finder.watch()
        job = watch.around(partial(self._edits, finder))
        for batch in _written(document):
            conllu = "".join(text for _, text in batch)
            sentences = [sentence for sentence, text in batch if text]
            edits, seen = job(source, Chunk(source.name, conllu.encode(errors="surrogatepass")))
            watch.collect(seen)
            for number, word, changes in edits:
                document.bridge.edit(sentences[number], word, changes)
            yield [sentence for sentence, _ in batch]
        watch.finish(saw_everything=False)  # the next document may have the other decisions' sentences

    def _edits(self, finder: Finder, source: Source, graph: Graph) -> list[tuple[int, int, Changes]]:
        batch, changes = graph.batch, finder.merge(source, graph, self._replace).changes()
        return [(batch.sentences.item(node), batch.ids.item(node), own) for node, own in changes.items()]

    def _finder(self, source: Source) -> Finder:
        return Finder([source], self._catalogue, Runner(1), self._decisions)


def _written(document: Held) -> Iterator[list[tuple[Any, str]]]:
    """Batches of sentences, each with its CoNLL-U."""
    batch, size = [], 0
    for sentence in document.sentences:
        batch.append((sentence, text := document.bridge.write(sentence)))
        if (size := size + len(text)) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
