"""Adding the layer to files."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ucxn.catalogue.rulesets import signature_of
from ucxn.corpus.chunks import Patch
from ucxn.corpus.output import check_stream, output_paths
from ucxn.corpus.sources import Source, StrPath
from ucxn.errors import UcxnError
from ucxn.grew.graph import Graph
from ucxn.layer.merge import Tally
from ucxn.verbs.extents import blanked
from ucxn.verbs.finding import Finder
from ucxn.verbs.rewriting import Outcome, Output, Rewriting
from ucxn.verbs.watching import Seen


@dataclass
class Summary(Tally, Outcome):
    changed: list[str] = field(default_factory=list)  # the inputs whose output differs from them
    without_patterns: list[str] = field(default_factory=list)  # languages


def annotate(
    finder: Finder, output: StrPath | IO[bytes] | None, check: bool, replace: bool, rewriting: Rewriting
) -> Summary:
    if (output is not None) + rewriting.in_place + check != 1:
        raise UcxnError("give just one of an output, --in-place and --check")
    outputs = dict(zip(finder.sources, _outputs(finder, output, rewriting.in_place), strict=True))
    watch = finder.watch()

    @watch.around
    def merged(source: Source, graph: Graph) -> tuple[Tally, Patch]:
        merge = finder.merge(source, graph, replace)
        if replace and merge.tally.removed:
            is_blank, kept = blanked(graph.batch).take(graph.batch.sentences), set(merge.kept)
            merge.tally.blanked = sum(bool(is_blank[c.anchor]) and c not in kept for c in merge.layer.numbered.values())
        return merge.tally, merge.patch()

    def with_patch_last(result: tuple[tuple[Tally, Patch], Seen]) -> tuple[tuple[Tally, Seen], Patch]:
        (tally, patch), seen = result
        return (tally, seen), patch

    job = merged.then(with_patch_last)
    options = (
        replace,
        finder.catalogue.only,
        finder.catalogue.enhanced,
        finder.decisions and finder.decisions.signature(),
    )
    signatures = {rules: signature_of(rules.rules) for rules in set(finder.rules.values())}
    settings = {source: repr((signatures[rules], options)) for source, rules in finder.rules.items()}
    summary = Summary(without_patterns=finder.languages_without_patterns())
    changed = set()
    for source, results, is_changed in rewriting.run(
        job, outputs, settings, finder.runner, finder.chunk_bytes, summary
    ):
        changed.update([source] * is_changed)
        for tally, seen in results:
            summary.update(tally)
            watch.collect(seen)
    summary.changed = [source.name for source in finder.sources if source in changed]
    watch.finish(saw_everything=summary.files == len(outputs))
    return summary


def _outputs(finder: Finder, output: StrPath | IO[bytes] | None, in_place: bool) -> Sequence[Output]:
    sources = finder.sources
    if in_place:
        for source in sources:
            if source.path is None or not source.path.is_file():
                raise UcxnError("only a file on disk can be changed in place. Use -o.", source.name)
        # Messages should name a file as the user did, where the locale can spell that.
        return [Path(source.name) if source.name.isascii() else source.path for source in sources]
    if isinstance(output, str | os.PathLike):
        return output_paths(sources, output, finder.files_read())
    if isinstance(output, io.TextIOBase):
        raise UcxnError("an output stream must be binary, as sys.stdout.buffer is, so that every byte stays")
    if output is not None:
        if len(sources) > 1 or sources[0].container:
            raise UcxnError("a folder, an archive or several files need a place to go. Use -o FOLDER or --in-place.")
        check_stream(sources, output)
    return [output] * len(sources)
