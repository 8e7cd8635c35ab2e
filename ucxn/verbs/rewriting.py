"""Writing an output for each input: here or on a cluster, after an interruption, and past broken files."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TypeVar

from ucxn.cache import cache_folder
from ucxn.corpus.chunks import Chunk, Patch
from ucxn.corpus.journal import Journal
from ucxn.corpus.output import UnchangedError, remove_leftovers, replacing
from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError, warn
from ucxn.layer.sheets import check_holds_no_verdicts
from ucxn.run import Runner

Result = TypeVar("Result")
Job = Callable[[Source, Chunk], tuple[Result, Patch]]
Output = Path | IO[bytes] | None
Written = tuple[list[Result], bool]  # each chunk's result, and whether the output differs from the input


@dataclass
class Outcome:
    files: int = 0  # that were done
    resumed: int = 0  # that were finished before
    broken: list[UcxnError] = field(default_factory=list)


@dataclass(frozen=True)
class Rewriting:
    resume: bool = False
    keep_going: bool = False
    in_place: bool = False
    settings: str = ""  # what else the outputs depend on

    def run(
        self,
        job: Job[Result],
        outputs: Mapping[Source, Output],
        settings: Mapping[Source, str],
        runner: Runner,
        chunk_bytes: int,
        outcome: Outcome,
    ) -> Iterator[tuple[Source, list[Result], bool]]:
        """An output is finished if neither it, nor its input, nor its `settings` have changed since it was written."""
        paths = {source: output for source, output in outputs.items() if isinstance(output, Path)}
        is_stream = any(output is not None for source, output in outputs.items() if source not in paths)
        if (self.resume and not paths) or (is_stream and (runner.scheduler or (self.keep_going and len(outputs) > 1))):
            option = "--resume" if self.resume else "--scheduler" if runner.scheduler else "--keep-going"
            raise UcxnError(f"{option} needs a file for each input. Give -o FOLDER.")
        if len(paths) == 1:  # the outputs in a folder are named after their inputs
            check_holds_no_verdicts(*paths.values())
        if self.resume and cache_folder() is None:
            warn("--resume cannot tell what is finished, since the cache folder cannot be written. Set XDG_CACHE_HOME.")
        with Journal(paths, settings) as journal:
            todo = {source: output for source, output in outputs.items() if not (self.resume and journal.has(source))}
            outcome.resumed = len(outputs) - len(todo)
            with closing((self._remote if runner.scheduler else self._local)(job, todo, runner, chunk_bytes)) as done:
                for source, written in done:
                    if isinstance(written, UcxnError):
                        if not self.keep_going:
                            raise written
                        outcome.broken.append(written if written.file else UcxnError(written.cause, source.name))
                        continue
                    journal.add(source, self.in_place)
                    outcome.files += 1
                    yield source, *written
        outcome.broken.sort(key=str)
        remove_leftovers(paths.values())

    def _local(
        self, job: Job[Result], outputs: Mapping[Source, Output], runner: Runner, chunk_bytes: int
    ) -> Generator[tuple[Source, Written[Result] | UcxnError], None, None]:
        """One stream of chunks runs through all the files, so that small ones keep every core busy."""
        sources, results = list(outputs), None
        with ExitStack() as running:
            for number, source in enumerate(sources):
                results = results or running.enter_context(closing(runner.map(job, sources[number:], chunk_bytes)))
                try:
                    written: Written[Result] | UcxnError = self._write(results, outputs[source])
                except UcxnError as error:
                    running.close()
                    written, results = error, None
                yield source, written

    def _remote(
        self, job: Job[Result], outputs: Mapping[Source, Output], runner: Runner, chunk_bytes: int
    ) -> Generator[tuple[Source, Written[Result] | UcxnError], None, None]:
        from ucxn.cluster import on_cluster

        absolute = {
            source: output.absolute() if isinstance(output, Path) else None for source, output in outputs.items()
        }

        def task(source: Source) -> Written[Result]:
            with closing(runner.map(job, [source], chunk_bytes)) as results:
                return self._write(results, absolute[source])

        return on_cluster(task, list(outputs), str(runner.scheduler), runner.progress, in_order=False)

    def _write(self, results: Iterator[tuple[Source, Chunk, tuple[Result, Patch]]], output: Output) -> Written[Result]:
        own, is_changed = [], False
        with replacing(output, durable=self.in_place) if isinstance(output, Path) else nullcontext(output) as stream:
            for _, chunk, (result, patch) in results:
                own.append(result)
                is_changed |= bool(patch.texts)
                if stream is not None:
                    stream.writelines(patch.blocks(chunk))
                if chunk.is_last:
                    break
            if self.in_place and not is_changed:
                raise UnchangedError
        return own, is_changed
