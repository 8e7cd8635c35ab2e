"""Starting a pattern file, and adding examples to it."""

import io
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np

from ucxn.catalogue.choice import file_stem
from ucxn.catalogue.examples import examples_path, read_examples
from ucxn.catalogue.rulesets import RuleSet
from ucxn.corpus.arrays import Ints
from ucxn.corpus.batch import Batch
from ucxn.corpus.chunks import STANDARD_COLUMNS, Chunk
from ucxn.corpus.columns import Column
from ucxn.corpus.output import replacing
from ucxn.corpus.sentences import Sentence
from ucxn.errors import UcxnError, did_you_mean, warn
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct
from ucxn.layer.found import Found, Matches
from ucxn.layer.labels import NAME_SYNTAX, ROLE_SYNTAX, family_of
from ucxn.layer.merge import Merge


def new_pattern(name: str, folder: Path) -> tuple[Path, Path]:
    """Writes a pattern file from the template, and its empty examples file."""
    if not (NAME_SYNTAX.fullmatch(name) and name.isascii() and name[0].isupper()):
        raise UcxnError(f"{name!r} is not a construction name. Use capitalised ASCII parts, as in Tough or Cleft-It.")
    stem = file_stem(family_of(name))
    pattern = folder / f"{stem}.grs"
    for path in (pattern, examples_path(pattern)):
        if path.exists():
            raise UcxnError("it exists already. For another subtype, add a rule to it.", str(path))
    template = Template((Path(__file__).parents[1] / "catalogue/template.grs").read_text("utf-8"))
    with replacing(pattern) as rules, replacing(examples_path(pattern)):
        rules.write(template.substitute(name=name, rule=f"{stem}_basic").encode())
    return pattern, examples_path(pattern)


class Labelling(NamedTuple):
    """The construct that an example should have, where the rules do not find it yet. Words are IDs or forms."""

    anchor: str
    elements: Iterable[tuple[str, str]]  # role and word
    name: str | None


class AddedExample(NamedTuple):
    file: str
    sentence: Sentence
    constructs: list[Construct]  # with word IDs; none for a near miss
    replaced: bool


def add_example(
    sentence: Sentence, pattern: Path, rules: RuleSet, labelling: Labelling | None, near_miss: bool, enhanced: bool
) -> AddedExample:
    """Copies a sentence into the examples, with the labels that it should get and no others."""
    if near_miss and labelling:
        raise UcxnError("a near miss has no labels, so --near-miss does not go with --anchor")
    chunk = Chunk(sentence.file, sentence.as_standard().encode(), sentence.line)
    graph = Graph(chunk, enhanced)
    if labelling:
        found = Found.of(graph.batch, [_labelled(graph.batch, labelling, rules)])
    else:
        found = Found.of(graph.batch, []) if near_miss else rules.find(graph)
    if not near_miss and not len(found.anchors):
        raise UcxnError(
            f"no rule of {pattern} matches this sentence. If none should, add --near-miss. "
            "If one should, say how: --anchor WORD --element ROLE=WORD."
        )
    block = Merge(graph.batch, found, lambda name: True, replace=True).patch().apply(chunk)
    replaced = _store(block, graph.batch.sentence(0), pattern)
    constructs = [construct.with_ids(graph.batch) for construct in found.constructs()]
    return AddedExample(str(examples_path(pattern)), sentence, constructs, replaced)


def _labelled(batch: Batch, labelling: Labelling, rules: RuleSet) -> Matches:
    name = labelling.name or (next(iter(rules.names)) if len(rules.names) == 1 else None)
    if name is None or not NAME_SYNTAX.fullmatch(name):
        raise UcxnError(f"say which construction this is, with --name. The file has: {', '.join(sorted(rules.names))}.")
    if name not in rules.names:
        warn(f"no rule gives the name {name} yet.{did_you_mean(name, rules.names)}")
    elements, roles = [], {role for rule in rules.rules for role in rule.roles}
    for role, word in labelling.elements:
        if not ROLE_SYNTAX.fullmatch(role):
            raise UcxnError(f"{role!r} is not a role. Write an element as ROLE=WORD, as in Pivot=4 or Pivot=soup.")
        if role not in roles:
            warn(f"no rule gives the role {role} yet.{did_you_mean(role, roles)}")
        elements.append((_node(batch, word), Column.of([role])))
    return Matches(_node(batch, labelling.anchor), Column.of([name]), elements)


def _node(batch: Batch, word: str) -> Ints:
    forms = {word_id: form for word_id, form in batch.sentence(0).forms().items() if word_id.isdigit()}
    ids = [word] if word in forms else [word_id for word_id, form in forms.items() if form == word]
    if not ids:
        raise UcxnError(f"the sentence has no word {word}.{did_you_mean(word, forms.values())}")
    if len(ids) > 1:
        raise UcxnError(f"{word} stands {len(ids)} times in the sentence. Give its ID: {' or '.join(ids)}.")
    return np.array([batch.word(0, int(ids[0]))])


def _store(block: bytes, sentence: Sentence, pattern: Path) -> bool:
    """Appends the block or, if the examples have that sentence, puts it in its place. Says which."""
    chunk = read_examples(pattern)
    if chunk.columns != STANDARD_COLUMNS:
        raise UcxnError("examples can be added only to a file with the usual ten columns", chunk.file, 1)
    batch, lines = Batch(chunk), io.BytesIO(chunk.data).readlines()
    newline = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
    added = [line + newline for line in block.split(b"\n")[:-1]]
    old = map(batch.sentence, range(batch.sentence_count))
    same = next((s for s in old if (s.sent_id, s.forms()) == (sentence.sent_id, sentence.forms())), None)
    if same:
        lines[same.line - 1 : same.line - 1 + same.block.count("\n")] = added[:-1]
    else:
        while lines and (lines[-1].strip() or not lines[-1].endswith(b"\n")):
            lines[-1:] = [lines[-1], newline] if lines[-1].endswith(b"\n") else [lines[-1] + newline]
        lines += added
    with replacing(examples_path(pattern), durable=True) as stream:
        stream.writelines(lines)
    return same is not None
