"""Which rules apply to which language."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path

from ucxn.catalogue.rules import Rule, labelling_rules
from ucxn.catalogue.rulesets import RuleSet, signature_of
from ucxn.catalogue.store import Store
from ucxn.corpus.inventory import data_folder
from ucxn.corpus.sources import Inputs, Source, as_list
from ucxn.corpus.treebanks import identify, is_language_code, language_code
from ucxn.errors import UcxnError, did_you_mean
from ucxn.grew.lexicons import Lexicon
from ucxn.grew.places import Document
from ucxn.grew.syntax import Declaration, RuleSyntax
from ucxn.layer.labels import family_of, prefixes_of, split_names

BUILTIN = "builtin"
UNIVERSAL, COMMON = "universal", "common"
UCXN_FAMILIES = frozenset(["Conditional", "Existential", "Interrogative", "NPN", "Resultative"])


class Catalogue:
    """The patterns that a command was given, or the bundled ones. Each file is parsed once."""

    def __init__(
        self,
        patterns: Inputs | Document = (),
        lang: str | None = None,
        only: str | Iterable[str] = (),
        enhanced: bool = False,
    ) -> None:
        """A Document is the text of one pattern file, as it stands in an editor."""
        self._draft = patterns if isinstance(patterns, Document) else None
        self._candidates: dict[Path, str | None] = {}
        if isinstance(patterns, Document):
            self.paths = [Path(patterns.name)]
            self._candidates[self.paths[0]] = None
        else:
            self.paths = [_pattern_path(name) for name in as_list(patterns) or [BUILTIN]]
            self._candidates.update(pair for path in self.paths for pair in _files_with_languages(path).items())
        self.is_custom = not all(map(is_bundled, self.paths))
        self.language = language_code(lang) if lang else None
        self.only = split_names(only)
        self.enhanced = enhanced
        self._parsed: dict[Path, list[RuleSyntax]] = {}
        self._included: dict[Path, tuple[Declaration, ...]] = {}
        self._lexicons: dict[Path, Lexicon] = {}
        self._store = Store()
        self._sets: dict[str | None, RuleSet] = {}

    def narrowed(self, only: str) -> "Catalogue":
        """The same patterns with another --only."""
        other = copy(self)
        other.only, other._sets = split_names(only), {}
        return other

    def assign(self, sources: Sequence[Source]) -> dict[Source, RuleSet]:
        """The rules for each source. Everything that can be wrong with them shows here, before any work."""
        chosen, needs_language = {}, any(self._candidates.values())
        for source in sources:
            language = identify(source, self.language).language
            if language is None and needs_language:
                cause = "its name does not tell its language, as en_ewt-ud-dev.conllu does. Give one with --lang."
                raise UcxnError(cause, source.name)
            chosen[source] = self.for_language(language)
        self.check_only(self.rules_in_use())
        return chosen

    def for_language(self, language: str | None) -> RuleSet:
        if language not in self._sets:
            self._sets[language] = RuleSet(self._compiled(self._files(language), language), self.only)
        return self._sets[language]

    def universal_families(self, language: str | None) -> set[str]:
        """The families that a language has from universal files alone."""
        rules = self.for_language(language).rules
        own = RuleSet(rule for rule in rules if self._candidates[rule.loaded_from] != UNIVERSAL)
        return self.for_language(language).families - own.families

    def load(self, file: Path, language: str | None) -> list[Rule]:
        from ucxn.grew.rulefiles import read_rules  # stored rules need no parser

        if file not in self._parsed:
            self._parsed[file] = labelling_rules(read_rules(self._draft or Document.read(file), self._included))
        enhanced = self.enhanced and not is_bundled(file)  # those are written for the tree, and more edges mislead them
        rules = (Rule(syntax, file, language, enhanced, self._lexicons) for syntax in self._parsed[file])
        return [rule for rule in rules if rule.can_match]

    def files(self) -> list[tuple[Path, str | None]]:
        """Every pattern file that --lang and --only leave, with the language to compile it for."""
        if self.language:
            return [(file, self.language) for file in self._files(self.language)]
        return [(file, _folder_language(file)) for file in self._candidates if self._is_wanted(file)]

    def serves_all(self, file: Path) -> bool:
        return self._candidates[file] is None

    def rules_in_use(self) -> list[Rule]:
        """Those of every language that has been asked for."""
        return [rule for rules in self._sets.values() for rule in rules.rules]

    def files_read(self) -> list[Path]:
        """The pattern files and lexicons in use."""
        rules = self.rules_in_use()
        lexicons = (Path(lexicon.name) for rule in rules for lexicon in rule.lexicons.values())
        return list({*self._parsed, *self._included, *self._lexicons, *(rule.file for rule in rules), *lexicons})

    def signature(self) -> str:
        """A short hash of the rules and lexicons that have been used."""
        return signature_of(self.rules_in_use())

    def check_only(self, loaded: Sequence[Rule]) -> None:
        """A name that this language lacks is no error, but one that no language has is a slip."""
        absent = [name for name in self.only if not RuleSet(loaded, [name]).rules and name not in UCXN_FAMILIES]
        if not absent:
            return
        everything = Catalogue([*self.paths, BUILTIN], enhanced=self.enhanced)
        known = prefixes_of(name for rule in loaded for name in rule.names)
        for name in absent:
            # The bundled files are many, so those of the family come first, and of the others one for each family.
            stem = file_stem(family_of(name))
            files = {(f if f.stem == stem or not is_bundled(f) else f.stem): (f, own) for f, own in everything.files()}
            for file, language in sorted(files.values(), key=lambda pair: pair[0].stem != stem):
                known |= prefixes_of(own for rule in everything.load(file, language or "und") for own in rule.names)
                if name in known:
                    break
            else:
                advice = did_you_mean(name, known) or " `ucxn list` shows the bundled names, and -p loads your own."
                raise UcxnError(f"no pattern defines {name}.{advice}")

    def _compiled(self, files: list[Path], language: str | None) -> list[Rule]:
        bundled = [file for file in files if is_bundled(file) and not self._draft]
        rules = [rule for file in files if file not in bundled for rule in self.load(file, language)]
        if not bundled:
            return rules

        def build() -> list[Rule]:
            return [rule for file in bundled for rule in self.load(file, language)]

        return rules + self._store.compiled((bundled, language), build)

    def _files(self, language: str | None) -> list[Path]:
        """A language's own file takes the place of the universal one of that name."""
        own = {(file.parent.parent, file.name) for file, wanted in self._candidates.items() if wanted == language}
        return [
            file
            for file, wanted in self._candidates.items()
            if wanted in (None, language) or (wanted == UNIVERSAL and (file.parent.parent, file.name) not in own)
            if self._is_wanted(file)
        ]

    def _is_wanted(self, file: Path) -> bool:
        """A bundled file is named after its one family, so --only need not parse the others."""
        return not self.only or not is_bundled(file) or file.stem in (file_stem(family_of(name)) for name in self.only)


def file_stem(family: str) -> str:
    """comparative_correlative for ComparativeCorrelative, and pipp for PiPP."""
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", family).lower()


def is_bundled(file: Path) -> bool:
    return file.is_relative_to(data_folder("patterns"))


def _pattern_path(name: str) -> Path:
    path = data_folder("patterns") if name == BUILTIN else Path(name)
    if not path.exists():
        raise UcxnError("no such pattern file or folder. To choose among the bundled patterns, use --only.", name)
    if path.is_dir() and not _rule_files(path):
        raise UcxnError("there is no .grs file in it", name)
    return path


def _rule_files(folder: Path) -> list[Path]:
    """Not those that are there to be included: under `common`, or in a folder named like a file beside it."""

    def is_a_part(file: Path) -> bool:
        names = file.relative_to(folder).parts
        has_owner = len(names) > 1 and file.parent.with_suffix(".grs").exists()
        return has_owner or COMMON in names or any(name.startswith(".") for name in names)

    return [file for file in sorted(folder.rglob("*.grs")) if not is_a_part(file)]


def _folder_language(file: Path) -> str | None:
    folder = file.absolute().parent.name
    return folder if is_language_code(folder) or folder == UNIVERSAL else None


def _files_with_languages(path: Path) -> dict[Path, str | None]:
    """None for a file that serves every language, as one does that the user names, or whose own folder they name."""
    files = [path] if path.is_file() else _rule_files(path)
    return {file: None if path in (file, file.parent) else _folder_language(file) for file in files}
