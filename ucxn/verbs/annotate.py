"""Adding the layer to files."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from typing import IO

from ucxn.corpus.chunks import Patch
from ucxn.corpus.output import UnchangedError, check_stream, output_paths, replacing
from ucxn.corpus.sources import Source, StrPath
from ucxn.errors import UcxnError
from ucxn.grew.graph import Graph
from ucxn.layer.merge import Tally
from ucxn.verbs.finding import Finder


@dataclass
class Summary(Tally):
    files: int = 0
    changed: list[str] = field(default_factory=list)  # the inputs whose output differs from them
    without_patterns: list[str] = field(default_factory=list)  # languages


def annotate(finder: Finder, output: StrPath | IO[bytes] | None, in_place: bool, check: bool, replace: bool) -> Summary:
    if (output is not None) + in_place + check != 1:
        raise UcxnError("give just one of an output, --in-place and --check")

    def job(source: Source, graph: Graph) -> tuple[Tally, Patch]:
        merge = finder.merge(source, graph, replace)
        return merge.tally, merge.patch()

    sources = finder.sources
    summary = Summary(files=len(sources), without_patterns=finder.languages_without_patterns())
    destinations = _destinations(finder, output, in_place)
    with closing(finder.map(job)) as results:
        for source, destination in zip(sources, destinations, strict=True):
            with destination as stream:
                is_changed = False
                for _, chunk, (tally, patch) in results:
                    summary.update(tally)
                    is_changed |= bool(patch.texts)
                    if stream is not None:
                        stream.write(patch.apply(chunk))
                    if chunk.is_last:
                        break
                if is_changed:
                    summary.changed.append(source.name)
                elif in_place:
                    raise UnchangedError
    return summary


def _destinations(
    finder: Finder, output: StrPath | IO[bytes] | None, in_place: bool
) -> Sequence[AbstractContextManager[IO[bytes] | None]]:
    sources = finder.sources
    if in_place:
        for source in sources:
            if source.path is None or not source.path.is_file():
                raise UcxnError("only a file on disk can be changed in place. Use -o.", source.name)
        return [replacing(source.path, durable=True) for source in sources if source.path]
    if isinstance(output, str | os.PathLike):
        return [replacing(path) for path in output_paths(sources, output, finder.files_read())]
    if output is not None:
        if len(sources) > 1 or sources[0].container:
            raise UcxnError("a folder, an archive or several files need a place to go. Use -o FOLDER or --in-place.")
        check_stream(sources, output)
    return [nullcontext(output) for _ in sources]
