"""The sentences of a chunk as columns over nodes."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from ucxn import limits
from ucxn.corpus.arrays import ALL, Ints, Ranges, Rows
from ucxn.corpus.chunks import Chunk, Patch
from ucxn.corpus.columns import Column, Value, Vocabulary
from ucxn.corpus.lines import BLANK, COMMENT, NOT_A_NUMBER, TOKEN, Lines
from ucxn.corpus.sentences import Sentence
from ucxn.errors import UcxnError

MULTIWORD, EMPTY = -2, -3
LEXICAL_COLUMNS = ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS")
ROOT_FORM = "__0__"
ID = re.compile(r"\ufeff?([0-9]{1,9})(?:([-.])[0-9]{1,9})? *")
# What it costs to encode a few values of a column, counted in words of the whole column.
FIXED_ENCODING_COST = 2000
MOST_SPENT_ON_PARTS = 25_000
NARROWINGS = 2  # more cost as much as encoding the words once


class Batch:
    """Nodes are numbered through the chunk. Each sentence has its node 0, then its words.

    Empty nodes are among them only if asked for. Multiword tokens never are.
    """

    def __init__(self, chunk: Chunk, empty_nodes: bool = False) -> None:
        self.chunk = chunk
        self.lines = Lines(chunk)
        self._columns: dict[str, tuple[Column, Ints]] = {}
        self._spent: Counter[str] = Counter()
        self._narrowings_left = NARROWINGS
        self._typed: dict[str, tuple[Ints, Ints]] = {}
        self._comments: dict[str, Ints] = {}

        token_lines = (self.lines.kinds == TOKEN).nonzero()[0]
        fields = self.lines.first_fields.take(token_lines)
        ids = self.lines.numbers(fields, _parse_id)
        if len(bad := (ids == NOT_A_NUMBER).nonzero()[0]):
            written = self.lines.text(token_lines[bad[0]]).split("\t")[0]
            raise self.lines.error(token_lines[bad[0]], f"{written[:40]!r} is not an ID such as 3, 3-4 or 3.1")
        self._other_lines = token_lines[ids < 0]
        self._multiword_fields = fields[ids == MULTIWORD]
        self._blank_lines = np.concatenate([[-1], (self.lines.kinds == BLANK).nonzero()[0], [len(self.lines.kinds)]])

        kept = (ids != MULTIWORD if empty_nodes else ids >= 0).nonzero()[0]
        fields, ids = fields.take(kept), ids.take(kept)
        # A block is what lies between two blank lines. Those that hold tokens are the sentences.
        token_starts = token_lines.searchsorted(self._blank_lines)
        self._blocks = np.diff(token_starts).nonzero()[0]
        starts = kept.searchsorted(token_starts.take(self._blocks))
        sizes = np.diff(starts, append=len(kept)) + 1

        self.sentence_count = len(starts)
        self.size = len(kept) + len(starts)
        self.roots: Ints = starts + np.arange(len(starts))  # each sentence's node 0
        self.ends: Ints = self.roots + sizes  # one past its last node
        self.sentences: Ints = np.arange(len(starts)).repeat(sizes)
        tokens = np.arange(-1, self.size - 1) - self.sentences
        tokens[self.roots] = starts  # node 0 borrows the line of the first word
        self.word_count = int(np.count_nonzero(ids >= 0))
        self.ids: Ints = np.append(ids, 0).take(tokens)  # EMPTY for empty nodes
        self.ids[self.roots] = 0
        self._check_has_words()
        self._token_fields, self._tokens = fields, tokens
        self._fields: Ints = fields.take(tokens)
        self.heads = self._read_heads()  # -1 for node 0 and empty nodes
        self._check_sizes(sizes - 1)

    def column(self, name: str, nodes: Rows = ALL) -> Column:
        """A column's values at the nodes. `_` is undefined, except as a FORM or DEPREL."""
        if name not in self._columns and not isinstance(nodes, slice) and self._can_do_without_whole(name, len(nodes)):
            return self._encode(name, nodes)
        by_type, types = self.by_type(name)
        return Column(
            by_type.vocabulary, by_type.codes.take(types[nodes] if isinstance(nodes, slice) else types.take(nodes))
        )

    def by_type(self, name: str) -> tuple[Column, Ints]:
        """A column's value for each type of node, and each node's type. Lexical columns share their types."""
        if name not in self._columns:
            types, examples = self._types(name)
            self._columns[name] = self._encode(name, examples), types
        return self._columns[name]

    def expect_many_questions(self) -> None:
        """Turns off the short cuts that only repay a few. Even many rules seldom ask about MISC."""
        self._narrowings_left = 0
        self._spent.update(dict.fromkeys(set(self.chunk.columns) - {"MISC"}, MOST_SPENT_ON_PARTS))

    def narrow(self, name: str, values: frozenset[Value], from_end: bool = False) -> Rows:
        """Nodes among which are all that start, or end, as one of the values does, for two characters.

        For the first few tests, this beats encoding a column.
        """
        if not self._narrowings_left or name not in self.chunk.columns or self._typed_with(name)[0] in self._typed:
            return ALL
        self._narrowings_left -= 1
        possible = self.lines.may_be_among(self._fields_of(name, ALL), map(str, values), from_end)
        possible[self.roots] = any(ROOT_FORM[:2] in str(value) for value in values)
        return possible.nonzero()[0]

    def containing(self, name: str, text: str) -> Ints:
        """The words whose column has this text in it."""
        if name not in self.chunk.columns or not self.lines.mention(text):
            return self.roots[:0]
        words = (self.ids > 0).nonzero()[0]
        return words[self.lines.contain(self._fields_of(name, words), text)]

    def exact(self, name: str, nodes: Ints) -> list[str]:
        """A column's text at the nodes, just as it is written."""
        return self.lines.exact(self._fields_of(name, nodes)).tolist()  # type: ignore[return-value]

    def forms_of(self, sentences: Ints) -> list[list[str]]:
        """The forms of each sentence's words."""
        starts = self.roots.take(sentences)
        rows, nodes = Ranges(starts, self.ends.take(sentences) - starts).expand()
        is_word = self.ids.take(nodes) > 0
        forms = list(map(str, self.column("FORM", nodes[is_word]).tolist()))
        ends = np.bincount(rows[is_word], minlength=len(sentences)).cumsum().tolist()
        return [forms[start:end] for start, end in pairwise([0, *ends])]

    def id_texts(self, nodes: Ints) -> list[str]:
        """The nodes' IDs as CoNLL-U writes them."""
        ids = self.ids.take(nodes)
        texts = list(map(str, ids.tolist()))
        empty = (ids == EMPTY).nonzero()[0]
        for row, text in zip(empty.tolist(), self.exact("ID", nodes.take(empty)), strict=True):
            texts[row] = text.strip("\ufeff ")
        return texts

    def word(self, sentence: int, word_id: int) -> int:
        """The node of a word, or -1 if the sentence has no such word."""
        root, end = self.roots.item(sentence), self.ends.item(sentence)
        for node in range(root + word_id, end) if word_id > 0 else ():
            if self.ids.item(node) == word_id:
                return node
        return -1

    def line_numbers(self, nodes: Ints) -> Ints:
        """The nodes' lines in the file."""
        return self.lines.lines_of(self._fields.take(nodes)) + self.chunk.first_line

    def sentence_lines(self, sentences: Ints) -> Ints:
        """The lines of the file on which the sentences start, comments included."""
        lines: Ints = self._blank_lines.take(self._blocks.take(sentences))
        return lines + 1 + self.chunk.first_line

    def sentence(self, number: int) -> Sentence:
        before, after = self._blank_lines[self._blocks[number] :][:2].tolist()
        return Sentence.of_lines(self.chunk, self.chunk.first_line + before + 1, self.lines.text(before + 1, after - 1))

    def sentence_spans(self) -> Ints:
        """For each sentence a row: its first line in the file, and where its lines start and end in the chunk."""
        firsts, afters = self._blank_lines.take(self._blocks) + 1, self._blank_lines.take(self._blocks + 1)
        return np.column_stack(
            [firsts + self.chunk.first_line, self.lines.starts(firsts), self.lines.starts(afters) - 1]
        )

    def meta(self, key: str, sentences: Ints) -> Column:
        """The value of the first `# key = value` comment of each of the sentences."""
        if key not in self._comments:
            comments = (self.lines.kinds == COMMENT).nonzero()[0]
            lines = self.lines.matching(comments, rf"#\s*\Q{key}\E\s*=")
            lines = np.append(lines, len(self.lines.kinds))
            first = lines.take(lines.searchsorted(self._blank_lines.take(self._blocks)))
            self._comments[key] = np.where(first < self._blank_lines.take(self._blocks + 1), first, -1)
        wanted, rows = np.unique(self._comments[key].take(sentences), return_inverse=True)
        absent: list[Value] = [None] * int(np.count_nonzero(wanted < 0))
        return Column.of([*absent, *self.lines.comment_values(wanted[wanted >= 0])]).take(rows)

    def other_token_lines(self, pattern: str) -> list[int]:
        """The file's lines with a multiword token or an empty node in which an RE2 pattern is found."""
        lines = self.lines.matching(self._other_lines, f".*{pattern}")
        return [self.chunk.first_line + line for line in lines.tolist()]

    @cached_property
    def multiword_tokens(self) -> tuple[Ints, Ints, Column]:
        """For each multiword token: its first node, its last word's ID, and its FORM."""
        fields = self._multiword_fields
        words = (self.ids > 0).nonzero()[0]
        first = words.take(self._fields.take(words).searchsorted(fields), mode="clip")
        last_ids = self.lines.exact(fields).apply(lambda text: int(str(text).partition("-")[2]), np.intp)
        if "FORM" not in self.chunk.columns:
            return first, last_ids, Column.constant("_", len(first))
        return first, last_ids, self.lines.column(fields + self.chunk.columns.index("FORM"))

    def patch(self, name: str, nodes: Ints, texts: list[str]) -> Patch:
        """The change that puts new text in one column of the nodes, which must be in order."""
        return Patch(*self.lines.spans(self._fields_of(name, nodes)), texts)

    def error(self, node: int, cause: str) -> UcxnError:
        return UcxnError(cause, self.chunk.file, int(self.line_numbers(np.array([node]))[0]))

    def _can_do_without_whole(self, name: str, size: int) -> bool:
        """A few values are encoded on their own, until that has cost a good part of encoding them all."""
        group = self._typed_with(name)[0]
        self._spent[group] += size + FIXED_ENCODING_COST
        return group not in self._typed and self._spent[group] < min(self.size // 3, MOST_SPENT_ON_PARTS)

    def _typed_with(self, name: str) -> tuple[str, ...]:
        """FORM to FEATS go together: words repeat with all five, and one pass costs little more than one column."""
        return LEXICAL_COLUMNS if name in LEXICAL_COLUMNS and self.chunk.columns[1:6] == LEXICAL_COLUMNS else (name,)

    def _types(self, name: str) -> tuple[Ints, Ints]:
        """Nodes of one type agree in this column. Gives each node's type, and a node of each type."""
        first, last = self._typed_with(name)[0], self._typed_with(name)[-1]
        if name not in self.chunk.columns:
            return np.zeros(self.size, np.intp), self.roots[:1]
        if first not in self._typed:
            # Node 0 is a type of its own, and each empty node too.
            codes = self.lines.span_codes(self._token_fields, *map(self.chunk.columns.index, (first, last)))
            codes += 1
            types = codes.take(self._tokens)
            types[self.roots] = 0
            empty = (self.ids == EMPTY).nonzero()[0]
            types[empty] = types.max(initial=0) + 1 + np.arange(len(empty))
            examples = np.zeros(types.max(initial=-1) + 1, np.intp)
            examples[types] = np.arange(self.size)
            self._typed[first] = types, examples
        return self._typed[first]

    def _fields_of(self, name: str, nodes: Rows) -> Ints:
        if name not in self.chunk.columns:
            raise UcxnError(f"global.columns has no {name} column. Add one, filled with _.", self.chunk.file, 1)
        return self._fields[nodes] + self.chunk.columns.index(name)

    def _encode(self, name: str, nodes: Rows) -> Column:
        ids = self.ids[nodes]
        if name not in self.chunk.columns:
            return Column.constant(None, len(ids))
        vocabulary, codes = self.lines.column(self._fields_of(name, nodes))
        values, no_value = vocabulary.values, ROOT_FORM if name == "FORM" else None
        if name not in ("FORM", "DEPREL") and "_" in values:
            values[values.index("_")] = None
        if no_value not in values:
            values.append(no_value)
        codes[ids <= 0 if name == "DEPREL" else ids == 0] = values.index(no_value)
        return Column(Vocabulary(values), codes)

    def _name(self, node: int) -> str:
        sent_id = self.sentence(self.sentences[node]).sent_id
        return f"sentence {sent_id}" if sent_id else "this sentence"

    def _check_has_words(self) -> None:
        if len(wordless := (~np.logical_or.reduceat(self.ids > 0, self.roots)).nonzero()[0]):
            cause = "this sentence has no word with an ID from 1 up. Is there a stray blank line?"
            raise UcxnError(cause, self.chunk.file, int(self.sentence_lines(wordless)[0]))

    def _check_sizes(self, words: Ints) -> None:
        for sizes, limit, what in (
            (words, limits.SENTENCE_WORDS, f"{limits.SENTENCE_WORDS:,} words"),
            (
                np.diff(self.lines.starts(self._blank_lines + 1)).take(self._blocks),
                limits.SENTENCE_BYTES,
                f"{limits.SENTENCE_BYTES >> 20} MB",
            ),
        ):
            if len(large := (sizes > limit).nonzero()[0]):
                cause = f"this sentence has more than {what}, which is the limit. Split it."
                raise UcxnError(cause, self.chunk.file, int(self.sentence_lines(large)[0]))

    def _read_heads(self) -> Ints:
        # Without empty nodes, a word's ID is its distance from node 0.
        nodes: Rows = ALL if self.size == self.word_count + self.sentence_count else (self.ids != EMPTY).nonzero()[0]
        numbers = np.arange(self.size)[nodes]
        ids, sentences = self.ids[nodes], self.sentences[nodes]
        roots = numbers.searchsorted(self.roots) if len(ids) < self.size else self.roots
        own_roots = roots.take(sentences)
        if len(bad := (own_roots + ids != np.arange(len(ids))).nonzero()[0]):
            found, expected = ids[bad[0]], bad[0] - own_roots[bad[0]]
            advice = "Words are numbered 1, 2, 3, ... with no blank line between them."
            advice = "Is the blank line before this sentence missing?" if found == 1 else advice
            raise self.error(numbers[bad[0]], f"word ID {found} where {expected} is expected. {advice}")

        heads = self.lines.numbers(self._fields_of("HEAD", nodes), _parse_head)
        heads[roots] = 0
        parents = own_roots + heads
        own_ends = np.append(roots[1:], len(ids)).take(sentences)
        if len(bad := ((heads < 0) | (parents >= own_ends)).nonzero()[0]):
            node = numbers[bad[0]]
            (head,) = self.exact("HEAD", numbers[bad[:1]])
            advice = " The sentences must be parsed first." if head == "_" else ""
            raise self.error(
                node, f"HEAD {head[:40] or 'is empty, so it'} is not a word of {self._name(node)}.{advice}"
            )
        self._check_cycles(parents, own_roots, numbers)

        result = np.full(self.size, -1)
        result[nodes] = parents if isinstance(nodes, slice) else numbers.take(parents)
        result[self.roots] = -1
        return result

    def _check_cycles(self, parents: Ints, roots: Ints, nodes: Ints) -> None:
        ancestors = parents
        for doubling in range(len(parents).bit_length() + 1):
            ancestors = ancestors.take(ancestors)
            if doubling >= 3 and np.array_equal(ancestors, roots):
                return
        if len(stuck := (ancestors != roots).nonzero()[0]):
            cycle = [int(ancestors[stuck[0]])]
            while parents[cycle[-1]] != cycle[0]:
                cycle.append(int(parents[cycle[-1]]))
            members = nodes.take(sorted(cycle))
            words = ", ".join(self.id_texts(members[:20]))
            cause = f"the HEADs form a cycle through word{'s' * (len(cycle) > 1)} {' and '.join(words.rsplit(', ', 1))}"
            raise self.error(members[0], f"{cause} of {self._name(members[0])}. Each word must lead up to HEAD 0.")


@lru_cache(4096)
def _parse_id(text: Value) -> int:
    match = ID.fullmatch(text or "")
    return {None: int(match[1]), "-": MULTIWORD, ".": EMPTY}[match[2]] if match else NOT_A_NUMBER


def _parse_head(text: Value) -> int:
    return max(_parse_id(text and text.strip()), NOT_A_NUMBER)
