"""What a catalogue defines, drawn from its pattern files and their examples."""

import re
from pathlib import Path
from typing import NamedTuple

from ucxn.catalogue.choice import UNIVERSAL, Catalogue
from ucxn.catalogue.examples import read_examples
from ucxn.catalogue.rules import Rule
from ucxn.corpus.batch import Batch
from ucxn.corpus.treebanks import language_codes, language_name
from ucxn.grew.places import Document
from ucxn.layer.constructs import Layer
from ucxn.layer.labels import family_of, is_selected
from ucxn.verbs.tables import Cell, Table

DEFINITION = re.compile(r"^%[ \t]*(\w[\w-]*):[ \t]+(.+)", re.MULTILINE)
OWN, NONE = "own", "none"


class Entry(NamedTuple):
    construction: str
    language: str | None  # None for a file that serves every language
    roles: list[str]
    description: str
    example: str
    file: str


def entries(catalogue: Catalogue) -> list[Entry]:
    listed, loaded = [], []
    for file, language in catalogue.files():
        rules = [rule for rule in catalogue.for_language(language).rules if rule.loaded_from == file]
        loaded += rules
        examples, served = _first_examples(file), catalogue.language if catalogue.serves_all(file) else language
        # A comment `% Name: text` describes a name and its subtypes.
        texts = dict.fromkeys([*(rule.place.document.text for rule in rules), Document.read(file).text])
        definitions = {name: text.strip() for text in texts for name, text in DEFINITION.findall(text)}
        for name in sorted({name for rule in rules for name in rule.names if is_selected(name, catalogue.only)}):
            own = [rule for rule in rules if name in rule.names]
            roles = list(dict.fromkeys(role for rule in own for role in rule.roles))
            described = max((prefix for prefix in definitions if is_selected(name, [prefix])), key=len, default="")
            description = definitions.get(described) or _first_comment(own[0])
            listed.append(
                Entry(name, served, roles, description, examples.get(name) or _own_comment(own[0]), str(file))
            )
    catalogue.check_only(loaded)
    return sorted(
        listed, key=lambda entry: (family_of(entry.construction).lower(), entry.construction, entry.language or "")
    )


def as_table(listed: list[Entry]) -> Table:
    return Table(Entry._fields, [[*entry[:2], " ".join(entry.roles), *entry[3:]] for entry in listed])


def coverage(listed: list[Entry], language: str | None) -> Table:
    """For each UD language, or the one given, where its rules for each family come from. None where it has none."""
    families = list(dict.fromkeys(family_of(entry.construction) for entry in listed))
    served = {(family_of(entry.construction), _folder(entry)) for entry in listed}
    rows: list[list[Cell]] = []
    for code in [language] if language else sorted(language_codes(), key=language_name):
        kinds = [
            OWN if {(family, code), (family, None)} & served else UNIVERSAL if (family, UNIVERSAL) in served else None
            for family in families
        ]
        rows.append([language_name(code), code, OWN if OWN in kinds else UNIVERSAL if any(kinds) else NONE, *kinds])
    return Table(["language", "code", "rules", *families], rows)


def _folder(entry: Entry) -> str | None:
    return UNIVERSAL if Path(entry.file).parent.name == UNIVERSAL else entry.language


def _first_examples(file: Path) -> dict[str, str]:
    batch = Batch(read_examples(file))
    first = {label.name: node for node, label in reversed(Layer(batch).labels)}
    return {name: batch.sentence(batch.sentences[node]).text for name, node in first.items()}


def _first_comment(rule: Rule) -> str:
    match = re.match(r"\s*%+[ \t]*(.*)", rule.place.document.text)
    return match[1].strip() if match else ""


def _own_comment(rule: Rule) -> str:
    """The comment after the rule's opening brace."""
    match = re.match(r"[^{%]*\{[ \t]*%+(.*)", rule.place.document.text[rule.place.end :])
    return match[1].strip() if match else ""
