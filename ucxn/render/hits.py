"""Search hits as a concordance, as JSON lines and as CoNLL-U."""

import json
from collections.abc import Iterable, Iterator
from itertools import cycle, groupby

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
        words = [("0", "ROOT", " "), *sentence.spaced_words()]
        places = {word: place for place, (word, _, _) in enumerate(words)}
        # Node 0 and empty nodes are no part of the text, and show only where they match.
        plain = ["" if word == "0" or "." in word else printable(form) + space for word, form, space in words]
        file, sent_id = printable(sentence.file), f"  {printable(sentence.sent_id)}" if sentence.sent_id else ""
        for hit in own:
            names: dict[str, str] = {}
            for name, word in zip(hit.names, hit.ids, strict=True):
                name = "anchor" if name == ANCHOR else name
                names[word] = f"{names[word]},{name}" if word in names else name
            pieces = plain.copy()
            for (word, name), hue in zip(names.items(), cycle(COLOURS)):
                _, form, space = words[places[word]]
                marked = printable(f"[{form} {name}]")
                pieces[places[word]] = (style(marked, fg=hue, bold=True) if colour else marked) + space
            heading = f"{file}:{hit.line}{sent_id}" + (f"  {printable(hit.construction)}" if hit.construction else "")
            yield f"{style(heading, dim=True) if colour else heading}\n  {''.join(pieces).rstrip()}\n"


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
