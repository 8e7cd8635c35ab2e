"""Sentences that other libraries hold: reading them as CoNLL-U, and setting the layer on their words."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from itertools import chain
from pathlib import PurePath
from typing import Any, NamedTuple

from ucxn.corpus.sources import Source
from ucxn.layer.labels import KEYS, edit_field, items_of
from ucxn.layer.merge import Changes


class Bridge(NamedTuple):
    write: Callable[[Any], str]  # one sentence, with its blank line; nothing if it has no words
    edit: Callable[[Any, int, Changes], None]  # a sentence's word, by ID


class Held(NamedTuple):
    bridge: Bridge
    sentences: Iterable[Any]
    name: str  # for messages, and for the language if it is a UD file's
    language: str | None = None

    def as_source(self) -> Source:
        return text_source("".join(map(self.bridge.write, self.sentences)), self.name, self.language)


def text_source(text: str, name: str = "<string>", language: str | None = None) -> Source:
    data = text.encode(errors="surrogatepass")
    return Source(name, PurePath("document.conllu"), lambda: io.BytesIO(data), len(data), language=language)


def is_conllu_text(value: object) -> bool:
    return isinstance(value, str) and (not value or ("\t" in value and ("\n" in value or value.count("\t") >= 9)))


def held_by_udapi(document: Any, trees: Any) -> Held:
    return Held(UDAPI, trees, document.meta.get("loaded_from") or "<Udapi document>")


def held(value: Any) -> tuple[Held | None, Any]:
    """What the value holds, if it is a library's. Also the value, or its stand-in if looking has used up an item."""
    if _is_a(value, "udapi.core.document", "Document"):
        return held_by_udapi(value, value.trees), value
    if _is_a(value, "stanza.models.common.doc", "Document"):
        return Held(STANZA, value.sentences, "<Stanza document>", stanza_language(value.lang)), value
    if _is_a(value, "conllu.models", "TokenList"):
        return Held(CONLLU, [value], "<TokenList>"), value
    if isinstance(value, str) or not isinstance(value, Iterable):
        return None, value
    items = iter(value)
    first = next(items, None)
    if isinstance(value, Iterator):
        value = chain([first] * (first is not None), items)
    is_token_lists = _is_a(first, "conllu.models", "TokenList") or _is_a(value, "conllu.models", "SentenceList")
    return Held(CONLLU, value, "<TokenLists>") if is_token_lists else None, value


def stanza_language(code: str | None) -> str | None:
    """UD's code for Stanza's, such as zh for zh-hans."""
    return code and {"nb": "no", "nn": "no"}.get(code, code.partition("-")[0])


def _is_a(value: object, module: str, name: str) -> bool:
    """Without importing the library: whoever has such a value has done that."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _edit_token(sentence: Any, word: int, changes: Changes) -> None:
    """Other items keep their values, whatever type a custom parser gave them."""
    token = next(token for token in sentence[word - 1 :] if token["id"] == word)
    old = token.get("misc") or {}
    outline = "|".join(f"{key}={value if key in KEYS else ''}" for key, value in old.items())
    new = (item.partition("=") for item in items_of(edit_field(outline or "_", *changes)))
    token["misc"] = {key: value if key in KEYS else old[key] for key, _, value in new} or None


def _write_tree(tree: Any) -> str:
    from udapi.block.write.conllu import Conllu

    with redirect_stdout(io.StringIO()) as text:
        Conllu(print_empty_trees=False).process_tree(tree)
    return text.getvalue()


def _edit_node(tree: Any, word: int, changes: Changes) -> None:
    node = tree.descendants[word - 1]
    node.misc = edit_field(str(node.misc), *changes)  # as a string, since setting a key would sort the others


def _edit_word(sentence: Any, word: int, changes: Changes) -> None:
    misc = edit_field(sentence.words[word - 1].misc or "_", *changes)
    sentence.words[word - 1].misc = None if misc == "_" else misc


CONLLU = Bridge(lambda sentence: sentence.serialize() if sentence else "", _edit_token)
UDAPI = Bridge(_write_tree, _edit_node)
STANZA = Bridge(lambda sentence: f"{sentence:C}\n\n" if sentence.words else "", _edit_word)
