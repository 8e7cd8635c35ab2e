"""One record for each construct, with its context and what fills its roles."""

import pickle
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby

from ucxn.corpus.sentences import Sentence
from ucxn.corpus.sources import Source
from ucxn.corpus.words import Words
from ucxn.errors import UcxnError
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct, by_sentence
from ucxn.layer.labels import without_unit
from ucxn.layer.present import Present
from ucxn.layer.sheets import spell_elements
from ucxn.verbs.census import Census
from ucxn.verbs.sampling import Candidate, candidates, draw
from ucxn.verbs.tables import Cell, Table

Record = dict[str, Cell]

COLUMNS = (
    *("treebank", "file", "line", "sent_id", "hash", "construction", "rule", "anchor", "word", "lemma", "elements"),
    *("text", "left", "match", "right"),
)
REVIEW_COLUMNS = ("verdict", "note", "construction", "marked", "reviewer", "sample")
ROLE_COLUMNS = ("id", "word", "lemma", "phrase", "path", "lemma_path")
JOINED = ("conj", "parataxis")
SPAN = re.compile(r"@([0-9]{1,9})-([0-9]{1,9})$")


def pages(census: Census, sample: int | None, seed: int) -> Iterator[list[Record]]:
    """All constructs in corpus order, or a sample in random order, so that a reviewer may stop at any row."""
    if sample is not None:
        name, drawn, _ = draw(census, sample, seed)
        blank: Record = dict.fromkeys(REVIEW_COLUMNS) | {"sample": name}
        yield [blank | record | {"marked": _marked(own)} for own, record in zip(drawn, _records(drawn), strict=True)]
        return

    def job(source: Source, graph: Graph, present: Present) -> list[Record]:
        return list(_records(candidates(census, source, graph, present.constructs())))

    with closing(census.map(job)) as results:
        yield from (records for _, _, records in results)


def table(census: Census, sample: int | None, seed: int) -> Table:
    """Each role has its own columns, which are known only at the end. Until then the records wait on the disk."""
    first = list(dict.fromkeys([*REVIEW_COLUMNS * (sample is not None), *COLUMNS]))
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (the rows close it)
    keys, count = set[str](), 0
    for page in pages(census, sample, seed):
        keys = keys.union(*page)
        try:
            pickle.dump(page, spool)
            spool.flush()
        except OSError as error:
            raise UcxnError(
                f"cannot be written: {error.strerror}. TMPDIR names another.", tempfile.gettempdir()
            ) from error
        count += 1
    roles = sorted({key.rpartition(".")[0] for key in keys.difference(first)})
    columns = first + [f"{role}.{column}" for role in roles for column in ROLE_COLUMNS]

    def rows() -> Iterator[list[Cell]]:
        empty: Record = dict.fromkeys(columns)
        with spool:
            spool.seek(0)
            for _ in range(count):
                yield from (list((empty | record).values()) for record in pickle.load(spool))

    return Table(
        columns, rows(), [column for column in columns if column in ("line", "anchor") or column.endswith(".id")]
    )


def phrase(words: Words, construct: Construct, word: int, role: str) -> list[int]:
    """The element's subtree without those of the other elements, unless its unit says how far it reaches."""
    if span := SPAN.search(role):
        return list(range(max(int(span[1]), 1), min(int(span[2]), len(words.words)) + 1))
    if role.endswith("@f"):
        return words.subtree(word)
    others = {construct.anchor, *(other for other, _ in construct.elements)}
    if word == construct.anchor:  # the clauses that follow are no part of the construct
        others |= {own.id for own in words.words.values() if own.head == word and own.relation.startswith(JOINED)}
    return words.subtree(word, others)


def _records(found: Iterable[Candidate]) -> Iterator[Record]:
    for sentence, own in groupby(found, key=lambda candidate: candidate.sentence):
        words, sent_id, text = Words(sentence), sentence.sent_id, sentence.text
        for treebank, _, line, digest, construct, rule in own:
            anchor, members = words.words[construct.anchor], [construct.anchor, *(w for w, _ in construct.elements)]
            values = (
                *(treebank, sentence.file, line, sent_id, digest, construct.name, rule or None),
                *(anchor.id, anchor.form, anchor.lemma, spell_elements(construct.elements), text),
                *words.split(min(members), max(members)),
            )
            yield dict(zip(COLUMNS, values, strict=True)) | _role_cells(words, construct)


def _role_cells(words: Words, construct: Construct) -> Record:
    cells: Record = {}
    seen = Counter[str]()
    for word_id, role in construct.elements:
        seen[name := without_unit(role)] += 1
        name += f"#{seen[name]}" * (seen[name] > 1)
        word, path = words.words[word_id], words.path(construct.anchor, word_id)
        with_lemmas = [words.words[construct.anchor].lemma, *(f"{step} {reached.lemma}" for step, reached in path)]
        values: tuple[Cell, ...] = (
            *(word_id, word.form, word.lemma, words.text(phrase(words, construct, word_id, role))),
            *(" ".join(step for step, _ in path), " ".join(with_lemmas)),
        )
        cells.update((f"{name}.{column}", value) for column, value in zip(ROLE_COLUMNS, values, strict=True))
    return cells


def _marked(candidate: Candidate) -> str:
    labels, parts = candidate.hit.labels(), []
    for ids, text, space in Words(candidate.sentence).pieces:
        names = [name for word in ids for name in labels.get(word, ())]
        parts += [f"[{text} {','.join(names)}]" if names else text, space]
    return "".join(parts).strip()


def iob_texts(census: Census) -> Iterator[str]:
    """Every sentence, since a tagger needs those without a construct too."""

    def job(source: Source, graph: Graph, present: Present) -> str:
        batch = graph.batch
        constructs = by_sentence(batch, present.constructs())
        return "".join(_tagged(batch.sentence(n), constructs.get(n, [])) for n in range(batch.sentence_count))

    with closing(census.map(job)) as results:
        yield from (text for _, _, text in results)


def _tagged(sentence: Sentence, constructs: list[Construct]) -> str:
    words = Words(sentence) if constructs else None
    spans: dict[int, list[str]] = defaultdict(list)
    roles: dict[int, list[str]] = defaultdict(list)

    def tag(column: dict[int, list[str]], members: Iterable[int], label: str) -> None:
        last = -1
        for word in members:
            column[word].append(f"{'I' if word == last + 1 else 'B'}-{label}")
            last = word

    for construct in constructs if words else ():
        assert words
        covered = {construct.anchor}
        for word, role in construct.elements:
            members = phrase(words, construct, word, role)
            covered.update(members)
            # The anchor's phrase is the rest of the whole construct.
            tag(roles, [word] if word == construct.anchor else members, f"{construct.name}.{without_unit(role)}")
        tag(spans, range(min(covered), max(covered) + 1), construct.name)
    forms = ((int(word), form) for word, form in sentence.forms().items() if word.isdigit())
    rows = (f"{form}\t{'|'.join(spans.get(w, 'O'))}\t{'|'.join(roles.get(w, 'O'))}\n" for w, form in forms)
    return "".join(rows) + "\n"
