"""Search hits as a concordance, as JSON lines and as CoNLL-U."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from click import style

from ucxn.catalogue.rules import ANCHOR
from ucxn.corpus.sentences import Sentence
from ucxn.render.text import printable
from ucxn.verbs.hits import Hit

COLOURS = ("green", "cyan", "magenta", "yellow", "blue", "red")


def _by_sentence(hits: Iterable[Hit]) -> Iterator[tuple[Sentence, Iterator[Hit]]]:
    return groupby(hits, key=lambda hit: hit.sentence)


def concordance(hits: Iterable[Hit], colour: bool) -> Iterator[str]:
    """For each hit, where it is, and its sentence with the matched words as [word NAME]."""
    for sentence, own in _by_sentence(hits):
        words = [(word, printable(form), space) for word, form, space in sentence.spaced_words()]
        sent_id = sentence.sent_id
        for hit in own:
            heading = printable("  ".join(filter(None, [f"{sentence.file}:{hit.line}", sent_id, hit.construction])))
            yield f"{style(heading, dim=True) if colour else heading}\n  {_marked(words, hit, colour)}\n"


def marked_sentence(hit: Hit, colour: bool) -> str:
    return _marked([(word, printable(form), space) for word, form, space in hit.sentence.spaced_words()], hit, colour)


def _marked(words: list[tuple[str, str, str]], hit: Hit, colour: bool) -> str:
    names = defaultdict(list)
    for name, word in zip(hit.names, hit.ids, strict=True):
        names[word].append("anchor" if name == ANCHOR else printable(name))
    pieces = []
    for word, form, space in [("0", "ROOT", " ")] * ("0" in names) + words:
        if word in names:
            form = f"[{form} {','.join(names[word])}]"
            form = style(form, fg=COLOURS[hit.ids.index(word) % len(COLOURS)], bold=True) if colour else form
        elif "." in word:
            continue  # an empty node is no part of the text
        pieces += [form, space]
    return "".join(pieces).rstrip()


def json_lines(hits: Iterable[Hit]) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for sentence, own in _by_sentence(hits):
        sent_id, text = sentence.sent_id, sentence.text
        for hit in own:
            record = {"file": sentence.file, "line": hit.line, "sent_id": sent_id, "text": text, "nodes": hit.nodes}
            yield encode(record | {"construction": hit.construction} if hit.construction else record) + "\n"


def conllu_blocks(hits: Iterable[Hit]) -> Iterator[str]:
    """Each sentence that has a hit, once."""
    return (sentence.as_standard() for sentence, _ in _by_sentence(hits))
