"""Raw text to CoNLL-U, skipping the sentences that no wanted rule could match."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import IO, NamedTuple, Protocol

import numpy as np

from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.sieve import Sieve
from ucxn.corpus.chunks import Chunk, Patch
from ucxn.corpus.output import check_not_inputs, check_stream, output_paths, replacing
from ucxn.corpus.skipping import Filter
from ucxn.corpus.sources import COMPRESSED_END, CONLLU_SUFFIX, Source, StrPath, readable
from ucxn.corpus.texts import JSONL_SUFFIX, LINES, PARAGRAPHS, TEXT_SUFFIX, Passage, passages
from ucxn.errors import UcxnError, counted, warn
from ucxn.run import Runner
from ucxn.verbs.rewriting import Outcome, Output, Rewriting

CHUNK_BYTES = 1 << 16  # a few seconds of parsing
MOST_WORDS, PIECE_CHARACTERS = 500, 400  # parsers need time and memory by the square of a sentence's length


class Parser(Protocol):
    def tokenize(self, texts: Sequence[str], are_sentences: bool) -> list[list[str]]:
        """For each text its sentences, as CoNLL-U."""

    def parse(self, sentences: Sequence[str]) -> list[str]: ...


@dataclass
class Summary(Outcome):
    sentences: int = 0  # with the skipped ones
    words: int = 0
    skipped_sentences: int = 0


class _Tokens(NamedTuple):
    """A sentence that is not parsed yet."""

    rows: list[list[str]]

    @classmethod
    def of(cls, block: str) -> "_Tokens":
        rows = [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
        return cls([[*row[:9], "SpaceAfter=No" if "SpaceAfter=No" in row[9].split("|") else "_"] for row in rows])

    @property
    def forms(self) -> list[str]:
        return [row[1] for row in self.rows if row[0].isdigit()]

    @property
    def text(self) -> str:
        parts, covered = [], 0
        for token, form, *_, misc in self.rows:
            if int(token.partition("-")[0]) > covered:
                parts += [form, " " * (misc == "_")]
                covered = int(token.rpartition("-")[2])
        return "".join(parts[:-1])


@dataclass(frozen=True)
class _Job:
    load: Callable[[], Parser]
    by_lines: bool
    json_field: str | None
    sieve: Sieve | None
    filter: Filter | None
    names: dict[Source, str] = field(default_factory=dict)

    def __call__(self, source: Source, chunk: Chunk) -> tuple[Counter[str], Patch]:
        parser, tally = self.load(), Counter[str]()
        json_field = self.json_field or ("text" if JSONL_SUFFIX.search(source.relative.name) else None)
        own = list(passages(chunk, self.by_lines, json_field))
        tokenized = parser.tokenize([passage.text for passage in own], self.by_lines) if own else []
        sentences, on_line = [], Counter[int]()
        for passage, blocks in zip(own, tokenized, strict=True):
            for line, tokens in _with_lines(passage, list(_within_limit(parser, blocks, tally))):
                on_line[line] += 1
                comments = {"sent_id": f"{self.names[source]}-{line}-{on_line[line]}", "text": tokens.text}
                comments |= {"source_line": f"{' '.join(source.name.split())}:{line}", **passage.metadata}
                sentences.append(([f"# {key} = {value}" for key, value in comments.items()], tokens))
        tally.update(sentences=len(sentences), words=sum(len(tokens.forms) for _, tokens in sentences))
        kept = self._sifted(sentences)
        tally["skipped"] = len(sentences) - len(kept)
        parsed = parser.parse(["\n".join(map("\t".join, tokens.rows)) for _, tokens in kept]) if kept else []
        lines = []
        for (comments_kept, tokens), block in zip(kept, parsed, strict=True):
            rows = zip(_Tokens.of(block).rows, tokens.rows, strict=True)
            lines += [*comments_kept, *("\t".join([*row[:9], spaced[9]]) for row, spaced in rows), ""]
        return tally, Patch(np.array([0]), np.array([len(chunk.data)]), ["".join(line + "\n" for line in lines)])

    def _sifted(self, sentences: list[tuple[list[str], _Tokens]]) -> list[tuple[list[str], _Tokens]]:
        """Each kept sentence stands for those skipped before it, and the chunk's last for those after it too."""
        if not (self.sieve and self.filter and sentences):
            return sentences
        forms = [tokens.forms for _, tokens in sentences]
        places = self.sieve.passes(forms).nonzero()[0].tolist() or [0]  # one must carry the count
        kept = []
        for place, start, end in zip(
            places, [0, *(p + 1 for p in places)], [*(p + 1 for p in places[:-1]), len(forms)], strict=False
        ):
            comments, tokens = sentences[place]
            words = sum(map(len, forms[start:end])) - len(forms[place])
            kept.append((comments + self.filter.comments(end - start - 1, words), tokens))
        return kept


def _within_limit(parser: Parser, blocks: list[str], tally: Counter[str]) -> Iterator[_Tokens]:
    for tokens in map(_Tokens.of, blocks):
        if len(tokens.rows) <= MOST_WORDS:
            yield tokens
            continue
        tally["cut"] += 1
        pieces = re.findall(rf"\S.{{0,{PIECE_CHARACTERS}}}(?!\S)|\S{{1,{PIECE_CHARACTERS}}}", tokens.text)
        yield from (_Tokens.of(block) for own in parser.tokenize(pieces, True) for block in own)


def _with_lines(passage: Passage, sentences: list[_Tokens]) -> Iterator[tuple[int, _Tokens]]:
    """The line on which each starts, found by counting what is not a space."""
    ends = list(accumulate(len(text) - text.count(" ") for _, text in passage.lines))
    start = 0
    for tokens in sentences:
        yield passage.lines[min(bisect_right(ends, start), len(ends) - 1)][0], tokens
        start += len(tokens.text.replace(" ", ""))


def parse(
    sources: Sequence[Source],
    output: StrPath | IO[bytes],
    load: Callable[[], Parser],
    catalogue: Catalogue,
    by_lines: bool,
    json_field: str | None,
    runner: Runner,
    rewriting: Rewriting,
) -> Summary:
    """`rewriting.settings` must tell the model."""
    if conllu := next((source for source in sources if CONLLU_SUFFIX.search(source.name)), None):
        raise UcxnError("this is CoNLL-U already. Give it to `ucxn annotate`.", conllu.name)
    sources = [
        replace(source, kind=LINES if by_lines or json_field or JSONL_SUFFIX.search(source.name) else PARAGRAPHS)
        for source in sources
    ]
    sieve = _sieve(catalogue)
    chosen_by = Filter(",".join(catalogue.only), sieve.signature()) if sieve else None
    job = _Job(load, by_lines, json_field, sieve, chosen_by, _names(sources))
    summary, cut = Summary(), 0
    with ExitStack() as stack:
        outputs = _outputs(sources, output, catalogue.files_read(), stack)
        if not runner.scheduler:
            load()  # a missing model shows at once, and forked workers share a loaded one
        settings = {
            s: repr((rewriting.settings, s.name, job.names[s], by_lines, json_field, chosen_by)) for s in sources
        }
        for _, tallies, _ in rewriting.run(job, outputs, settings, runner, CHUNK_BYTES, summary):
            tally = sum(tallies, Counter[str]())
            summary.sentences += tally["sentences"]
            summary.words += tally["words"]
            summary.skipped_sentences += tally["skipped"]
            cut += tally["cut"]
    if cut:
        warn(f"{counted(cut, 'sentence')} of more than {MOST_WORDS} words had to be cut into pieces")
    return summary


def _sieve(catalogue: Catalogue) -> Sieve | None:
    if not catalogue.only:
        if catalogue.is_custom:
            raise UcxnError("`parse` uses patterns only to skip sentences. Name their families with --only.")
        return None
    rules = catalogue.for_language(catalogue.language).rules
    catalogue.check_only(rules)
    if not rules:
        raise UcxnError(f"no pattern for {', '.join(catalogue.only)} serves this language, so all would be skipped")
    sieve = Sieve(rules, catalogue.language)
    if sieve.open_rules:
        rule = sieve.open_rules[0]
        warn(f"every sentence is parsed: rule {rule.name} ({rule.place}) needs no word that the text can show")
        return None
    return sieve


def _names(sources: Sequence[Source]) -> dict[Source, str]:
    """What each file's sent_ids start with: its name, and a number if another has that name."""
    stems = [re.sub(r"[^\w.-]+", "_", _stem(readable(source.relative.as_posix()))) for source in sources]
    uses = Counter(stems)
    numbered = enumerate(zip(sources, stems, strict=True), 1)
    return {source: stem if uses[stem] == 1 else f"{stem}~{number}" for number, (source, stem) in numbered}


def _stem(name: str) -> str:
    return re.sub(rf"(\.conllu)?{COMPRESSED_END}", "", TEXT_SUFFIX.sub("", name), count=1)


def _outputs(
    sources: Sequence[Source], output: StrPath | IO[bytes], also_read: list[Path], stack: ExitStack
) -> dict[Source, Output]:
    """A stream, or a name with .conllu, takes all the inputs. A folder gets a file for each, compressed alike."""
    if not isinstance(output, str | os.PathLike):
        check_stream(sources, output)
        return dict.fromkeys(sources, output)
    if CONLLU_SUFFIX.search(os.fspath(output)) and len(sources) > 1:
        check_not_inputs([Path(output)], sources, also_read)
        return dict.fromkeys(sources, stack.enter_context(replacing(Path(output))))
    renamed = []
    for source in sources:
        compression = re.search(COMPRESSED_END, source.relative.name)
        name = f"{_stem(source.relative.name)}.conllu{compression and compression[0]}"
        renamed.append(replace(source, relative=source.relative.with_name(name)))
    if CONLLU_SUFFIX.search(os.fspath(output)):
        renamed = [replace(renamed[0], container=None)]
    return dict(zip(sources, output_paths(renamed, output, also_read), strict=True))
