"""Which text was searched for which constructions: the denominators of `report` and `estimate`."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.layer.labels import is_selected
from ucxn.verbs.census import Census

KEPT = " (kept)"  # after the name of labels that no pattern redid, if the patterns have a column of that name


class Coverage:
    """Which columns each source was searched for, so that a 0 means that there is none. The census must have run."""

    def __init__(self, census: Census, column_of: Callable[[str], str]) -> None:
        self.census, self._column_of = census, column_of
        self.labels = labels = census.layers()
        self.unproven = census.unproven()
        self._treebanks: dict[str, set[str]] = defaultdict(set)
        self._looked_for = cache(lambda rules: {column_of(name) for name in rules.names})

        self._own = {column for s in census.sources if census.finder for column in self._patterns(s)}
        self.others: set[str] = set()
        for source in census.sources:
            for name in (name for name in labels[source] if is_selected(name, census.only)):
                self._treebanks[identify(source).name].add(column := self.column(source, name))
                if self._is_other(source, name):
                    self.others.add(column)
        self.columns = self._own.union(*self._treebanks.values())
        self.sought = cache(self._sought)

    def column(self, source: Source, name: str) -> str:
        column = self._column_of(name)
        return column + KEPT if column in self._own and self._is_other(source, name) else column

    def universal(self, source: Source) -> set[str]:
        families = self.census.catalogue.universal_families(self.census.language(source)) if self.census.finder else ()
        return (
            {column for column in self._patterns(source) if is_selected(column, list(families))} if families else set()
        )

    def _is_other(self, source: Source, name: str) -> bool:
        finder = self.census.finder
        return not finder.rules[source].looks_for(name) if finder else name[:1].islower()

    def _patterns(self, source: Source) -> set[str]:
        return self._looked_for(self.census.rules_for(source))

    def _sought(self, source: Source) -> set[str]:
        """Files do not say what was looked for: it is taken to be what the treebank has, or a pattern exists for."""
        if not self.census.finder and not self.labels[source]:
            return set()
        present = self._treebanks[identify(source).name]
        return present if self.columns <= present else present | (self._patterns(source) & self.columns)
