"""Finding the one sentence that a user names."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ucxn.corpus.batch import Batch
from ucxn.corpus.chunks import Chunk
from ucxn.corpus.sentences import Sentence
from ucxn.corpus.sources import Inputs, Source, as_list, open_sources
from ucxn.errors import UcxnError, warn
from ucxn.run import Runner


def find_sentence(
    inputs: Inputs | Source, sent: str | None, line: int | None, runner: Runner
) -> tuple[Source, Sentence]:
    """By its sent_id or by any of its lines, which a lone input may carry as FILE:LINE."""
    names = [] if isinstance(inputs, Source) else as_list(inputs)
    if sent is None and line is None and len(names) == 1 and (place := re.fullmatch(r"(.+):([0-9]+)", names[0])):
        names, line = [place[1]], int(place[2])
    if (sent is None) == (line is None):
        raise UcxnError("name one sentence: with --sent ID, with --line N, or as FILE:LINE")
    with open_sources(inputs if isinstance(inputs, Source) else names) as sources:
        return sentence_in(sources, sent, line, runner)


def sentence_in(
    sources: Sequence[Source], sent: str | None, line: int | None, runner: Runner
) -> tuple[Source, Sentence]:
    wanted = unicodedata.normalize("NFC", str(sent).strip())

    def job(source: Source, chunk: Chunk) -> list[Sentence]:
        batch = Batch(chunk)
        numbers = np.arange(batch.sentence_count)
        if line is None:
            return [batch.sentence(n) for n in numbers[batch.meta("sent_id", numbers).among(frozenset([wanted]))]]
        before = [batch.sentence(n) for n in numbers[batch.sentence_lines(numbers) <= line][-1:]]
        return [sentence for sentence in before if line < sentence.line + sentence.block.count("\n")]

    found = [(source, sentence) for source, _, sentences in runner.map(job, sources) for sentence in sentences]
    if not found:
        where = sources[0].name if len(sources) == 1 else ""
        if line is not None:
            raise UcxnError(f"line {line} is in no sentence", where)
        raise UcxnError(f"no sentence has the sent_id {sent}. Without sent_ids, use --line N.", where)
    if len(found) > 1:
        places = ", ".join(f"{sentence.file}:{sentence.line}" for _, sentence in found[:3])
        warn(f"{len(found)} sentences fit, so the first is taken: {places}{', ...' * (len(found) > 3)}")
    return found[0]
