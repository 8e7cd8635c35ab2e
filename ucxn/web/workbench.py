"""What the server was given, and the verbs of the page on it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.rulesets import RuleSet
from ucxn.corpus.inventory import data_folder
from ucxn.corpus.output import replacing
from ucxn.corpus.sentences import Sentence
from ucxn.corpus.sources import Source, open_sources, read_text
from ucxn.errors import UcxnError, warn
from ucxn.grew.places import Document
from ucxn.layer.labels import split_names
from ucxn.run import Runner
from ucxn.verbs.authoring import AddedExample, add_example
from ucxn.verbs.census import Census
from ucxn.verbs.explain import Explanation, explain_request, explain_rules
from ucxn.verbs.hits import Choice, Hit, Hits
from ucxn.verbs.locate import sentence_in
from ucxn.verbs.requests import NAMES, RULE_FILE_START, TYPED, prepare_search

FIRST_REQUEST = "% A Grew request, a rule, or the name of a construction.\npattern { V -[iobj]-> R; V -[obj]-> T }\n"
CHUNK_BYTES = 2 << 20  # small, so that the first hits come early


@dataclass(frozen=True)
class Workbench:
    inputs: Sequence[str]
    patterns: Sequence[str]
    lang: str | None
    only: Sequence[str]
    enhanced: bool
    decisions: Path | None
    jobs: int | None

    @property
    def pattern_file(self) -> Path | None:
        """The one that the editor opens, and the only one that it saves."""
        return next((Path(name) for name in self.patterns if Path(name).is_file()), None)

    def is_in_editor(self, file: str) -> bool:
        return file in (TYPED, str(self.pattern_file))

    def catalogue(self, only: str = "") -> Catalogue:
        return Catalogue(self.patterns, self.lang, only or self.only, self.enhanced)

    def permitted_files(self) -> set[Path]:
        """The patterns that were given, and what they include now. Checks the inputs too."""
        catalogue = self.catalogue()
        with open_sources(self.inputs) as sources:
            if streams := [s for s in sources if s.container is None and not (s.path and s.path.is_file())]:
                raise UcxnError("the page reads its input again and again, so that must be a file", streams[0].name)
            try:
                catalogue.assign(sources)
            except UcxnError as error:
                warn(error)  # the page is the place to mend a pattern, and a request needs no language
        return {path.resolve() for path in (data_folder("patterns"), *catalogue.paths, *catalogue.files_read())}

    def families(self) -> list[str]:
        catalogue = self.catalogue()
        with open_sources(self.inputs) as sources:
            families = {family for rules in catalogue.assign(sources).values() for family in rules.families}
        return split_names(self.only) or sorted(families)

    @contextmanager
    def census(self, runner: Runner, only: str = "", with_decisions: bool = False) -> Iterator[Census]:
        decisions = [self.decisions] if with_decisions and self.decisions and self.decisions.exists() else []
        with open_sources(self.inputs) as sources:
            yield Census(sources, self.catalogue(only), runner, True, decisions)

    def text(self) -> str:
        return read_text(self.pattern_file) if self.pattern_file else FIRST_REQUEST

    def save(self, text: str, loaded: str) -> None:
        path = self._own_file()
        if read_text(path) not in (loaded, text):
            raise UcxnError(
                "it has changed on the disk since this page read it. Copy your text, and reload.", str(path)
            )
        if not RULE_FILE_START.match(text):
            raise UcxnError("this text has no rule, so it would wipe out those in the file", str(path))
        with replacing(path, durable=True) as stream:
            stream.write(text.replace("\n", "\r\n" if b"\r\n" in path.read_bytes() else "\n").encode())

    def search(self, text: str, limit: int, runner: Runner) -> Iterator[Hit | int]:
        """The first hits, and then the number of all."""
        document, choice = self._document(text), Choice(limit)
        is_name = bool(NAMES.fullmatch(document.text))
        with open_sources(self.inputs) as sources:
            options = is_name, self.patterns if is_name else (), self.lang, (), self.enhanced
            prepared = prepare_search(document, sources, replace(runner, jobs=1, chunk_bytes=CHUNK_BYTES), *options)
            with closing(Hits(prepared.pages(choice), prepared.names, choice)) as hits:
                yield from hits
                yield hits.total()

    def explain(self, text: str, where: str, runner: Runner) -> Explanation:
        source, sentence = self._sentence(where, runner)
        if NAMES.fullmatch(text.strip()) or RULE_FILE_START.match(text):
            return explain_rules(sentence, self._rules(text, source).rules, (), self.enhanced)
        return explain_request(sentence, self._document(text), self.enhanced)

    def keep(self, text: str, where: str, near_miss: bool, runner: Runner) -> AddedExample:
        path = self._own_file()
        if not RULE_FILE_START.match(text):
            raise UcxnError("an example belongs to the rules of the pattern file, and the editor has none")
        source, sentence = self._sentence(where, runner)
        return add_example(sentence, path, self._rules(text, source), None, near_miss, self.enhanced)

    def _own_file(self) -> Path:
        if self.pattern_file is None:
            raise UcxnError("there is no pattern file to write to. Make one with `ucxn new`, and give it with -p.")
        return self.pattern_file

    def _document(self, text: str) -> Document:
        if RULE_FILE_START.match(text):
            return Document(str(self.pattern_file or TYPED), text)
        return Document(TYPED, text.strip() if NAMES.fullmatch(text.strip()) else text)

    def _rules(self, text: str, source: Source) -> RuleSet:
        if RULE_FILE_START.match(text):
            return Catalogue(self._document(text), self.lang, (), self.enhanced).assign([source])[source]
        return self.catalogue(text.strip()).assign([source])[source]

    def _sentence(self, where: str, runner: Runner) -> tuple[Source, Sentence]:
        """By sent_id, or as FILE:LINE. The name only chooses among the inputs: it is never opened."""
        with open_sources(self.inputs) as sources:
            if place := re.fullmatch(r"(.+):([0-9]{1,12})", where.strip()):
                named = [source for source in sources if source.name == place[1]]
                if named := named or [source for source in sources if source.relative.name == place[1]]:
                    return sentence_in(named, None, int(place[2]), runner)
            return sentence_in(sources, where, None, runner)
