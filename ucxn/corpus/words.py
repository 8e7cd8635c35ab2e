"""One sentence as a tree of words, for describing a hit. Matching never goes through here."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ucxn.corpus.sentences import Sentence

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "HEAD", "DEPREL", "MISC")
TOKEN_LINE = re.compile(r"^\ufeff?([0-9]+(?:-[0-9]+)? *\t.*)", re.MULTILINE)
GAP = "…"


class Word(NamedTuple):
    id: int
    form: str
    lemma: str
    upos: str
    head: int
    relation: str


class Piece(NamedTuple):
    """A stretch of the written text: a word, or a contraction that cannot be cut into its words."""

    ids: range
    text: str
    space: str


class Words:
    def __init__(self, sentence: Sentence) -> None:
        places = [sentence.columns.index(name) if name in sentence.columns else -1 for name in COLUMNS]
        pick = itemgetter(*places)
        rows = [pick([*line.split("\t"), "_"]) for line in TOKEN_LINE.findall(sentence.block)]
        self.words = {
            int(word): Word(int(word), form, lemma, upos, int(head), relation)
            for word, form, lemma, upos, head, relation, _ in rows
            if "-" not in word
        }
        self._spellings = [(word, form, " " * ("SpaceAfter=No" not in misc)) for word, form, *_, misc in rows]

    @cached_property
    def pieces(self) -> list[Piece]:
        pieces, done = [], 0
        for token, form, space in self._spellings:
            if "-" not in token:
                if (word := int(token)) > done:
                    pieces.append(Piece(range(word, word + 1), form, space))
                    done = word
                continue
            first, _, last = token.partition("-")
            if int(first) > done + 1:
                continue  # its line is out of place, so its words spell themselves
            ids = range(done + 1, min(int(last), len(self.words)) + 1)
            if len(ids) > 1 and "".join(self.words[word].form for word in ids) == form:
                pieces += [Piece(range(w, w + 1), self.words[w].form, space * (w == ids[-1])) for w in ids]
            elif ids:
                pieces.append(Piece(ids, form, space))
            done = max(done, ids.stop - 1)
        return pieces

    @cached_property
    def is_right_to_left(self) -> bool:
        directions = [unicodedata.bidirectional(word.form[:1] or " ") for word in self.words.values()]
        return directions.count("R") + directions.count("AL") > directions.count("L")

    def text(self, ids: Iterable[int]) -> str:
        """These words, which are in order, as the sentence spells them, with … where others come between."""
        parts: list[str] = []
        last = 0
        for place, members in groupby(ids, self._places.__getitem__):
            present, (own, text, space) = list(members), self.pieces[place]
            if parts and present[0] > last + 1:
                parts[-1] = f" {GAP} "
            parts += text if len(present) == len(own) else " ".join(self.words[w].form for w in present), space
            last = present[-1]
        return "".join(parts[:-1])

    def split(self, first: int, last: int) -> tuple[str, str, str]:
        """The text before, from and after these words. A contraction stays whole."""
        start, end = self._places[first], self._places[last] + 1
        texts = [text + space for _, text, space in self.pieces]
        return "".join(texts[:start]).strip(), "".join(texts[start:end]).strip(), "".join(texts[end:]).strip()

    def subtree(self, top: int, without: Collection[int] = ()) -> list[int]:
        """In order, leaving out the subtrees of `without` and the punctuation at either end."""
        below = [top]
        for word in below:
            below += [child for child in self._dependents[word] if child not in without]
        kept = sorted(below)
        solid = [place for place, word in enumerate(kept) if word == top or self.words[word].relation != "punct"]
        return kept[solid[0] : solid[-1] + 1]

    def path(self, start: int, end: int) -> list[tuple[str, Word]]:
        """Each step, with the word that it reaches: `<cop` goes up from a copula, and `>obj` down to an object."""
        up, down = list(self._ancestors(start)), list(self._ancestors(end))
        while up and down and up[-1] == down[-1]:
            up.pop()
            down.pop()
        top = Word(0, "ROOT", "ROOT", "_", 0, "_")
        climb = [(f"<{word.relation}", self.words.get(word.head, top)) for word in up]
        return climb + [(f">{word.relation}", word) for word in reversed(down)]

    @cached_property
    def _places(self) -> dict[int, int]:
        """Each word's piece."""
        return {word: place for place, piece in enumerate(self.pieces) for word in piece.ids}

    @cached_property
    def _dependents(self) -> list[list[int]]:
        dependents: list[list[int]] = [[] for _ in range(len(self.words) + 1)]
        for word in self.words.values():
            dependents[word.head].append(word.id)
        return dependents

    def _ancestors(self, word: int) -> Iterable[Word]:
        while word:
            yield self.words[word]
            word = self.words[word].head
