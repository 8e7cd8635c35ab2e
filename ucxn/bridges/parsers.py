"""Stanza and UDPipe behind the two steps that `parse` needs. Sentences pass between them as CoNLL-U."""

import json
import tempfile
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from ucxn.bridges.documents import stanza_language
from ucxn.catalogue.choice import Catalogue
from ucxn.corpus.sources import Inputs, StrPath, open_sources
from ucxn.corpus.texts import PARAGRAPHS
from ucxn.corpus.treebanks import language_code
from ucxn.errors import UcxnError, needing_extra
from ucxn.run import Runner
from ucxn.verbs.parse import Parser, Summary, parse
from ucxn.verbs.rewriting import Rewriting

# The words in a path that tell which Stanza model a file is, for a folder that has no index.
STANZA_FILES = {
    "tokenize_model_path": ("token",),
    "mwt_model_path": ("mwt",),
    "lemma_model_path": ("lemma",),
    "pos_model_path": ("tagger", "pos"),
    "depparse_model_path": ("parse",),
}
STANZA_SHARED = {"pretrain_path": "pretrain", "forward_charlm_path": "forward", "backward_charlm_path": "backward"}


def parse_with_model(
    texts: Inputs,
    output: StrPath | IO[bytes],
    runner: Runner,
    lang: str,
    lines: bool,
    field: str | None,
    model: StrPath | None,
    only: str | Iterable[str],
    patterns: Inputs,
    resume: bool,
    keep_going: bool,
) -> Summary:
    # Stanza has codes of its own, such as zh-hant, and those are passed on as they are.
    language = language_code(stanza_language(lang) or "")
    chosen = Model.of(lang if stanza_language(lang) != lang else language, model)
    if not chosen.is_udpipe:  # PyTorch uses all cores itself, and does not survive a fork
        runner = replace(runner, jobs=1)
    with open_sources(texts, PARAGRAPHS) as sources:
        rewriting = Rewriting(resume, keep_going, settings=chosen.signature())
        return parse(sources, output, chosen.load, Catalogue(patterns, language, only), lines, field, runner, rewriting)


class Model(NamedTuple):
    """What to load. It travels to workers, which each load it once."""

    language: str
    path: Path | None  # None for Stanza's usual folder

    @classmethod
    def of(cls, language: str, path: StrPath | None) -> "Model":
        if path is not None and not Path(path).exists():
            raise UcxnError("no such model. Give a .udpipe file, or a folder of Stanza models.", str(path))
        return cls(language, None if path is None else Path(path).absolute())

    @property
    def is_udpipe(self) -> bool:
        return self.path is not None and self.path.is_file()

    def signature(self) -> str:
        files = [] if self.path is None else [self.path] if self.is_udpipe else sorted(self.path.rglob("*.pt"))
        return repr((self, [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]))

    def load(self) -> Parser:
        with _loading:
            return _loaded(self, self.signature())


_loading = threading.Lock()


@cache
def _loaded(model: Model, signature: str) -> Parser:
    return UdpipeParser(model.path) if model.path and model.is_udpipe else StanzaParser(model.language, model.path)


def _blocks(conllu: str) -> list[str]:
    return [block.strip("\n") for block in conllu.split("\n\n") if block.strip()]


class UdpipeParser:
    def __init__(self, path: Path) -> None:
        with needing_extra("udpipe"):
            from ufal import udpipe

        self._udpipe, self._path, self._model = udpipe, str(path), udpipe.Model.load(str(path))
        if self._model is None:
            raise UcxnError("this is not a UDPipe 1 model. For Stanza, name the folder of its models.", self._path)

    def tokenize(self, texts: Sequence[str], are_sentences: bool) -> list[list[str]]:
        pipeline = self._pipeline("tokenizer=presegmented" if are_sentences else "tokenize", self._udpipe.Pipeline.NONE)
        return [_blocks(self._run(pipeline, text)) for text in texts]

    def parse(self, sentences: Sequence[str]) -> list[str]:
        pipeline = self._pipeline("conllu", self._udpipe.Pipeline.DEFAULT)
        return _blocks(self._run(pipeline, "".join(sentence + "\n\n" for sentence in sentences)))

    def _pipeline(self, reader: str, steps: str) -> Any:
        return self._udpipe.Pipeline(self._model, reader, steps, steps, "conllu")

    def _run(self, pipeline: Any, text: str) -> str:
        error = self._udpipe.ProcessingError()
        output: str = pipeline.process(text, error)
        if error.occurred():
            raise UcxnError(f"UDPipe failed: {error.message}", self._path)
        return output


class StanzaParser:
    """It runs on a GPU if PyTorch finds one, and never downloads."""

    def __init__(self, language: str, folder: Path | None) -> None:
        with needing_extra("stanza"):
            from stanza import Pipeline
            from stanza.resources.common import DEFAULT_MODEL_DIR

        home = folder or Path(DEFAULT_MODEL_DIR)
        place = "" if folder is None else f", model_dir={str(folder)!r}"
        remedy = f'python -c "import stanza; stanza.download({language!r}{place})"'
        missing = UcxnError(f"Stanza's models for {language} are not all there. Get them with: {remedy}", str(home))
        options: dict[str, Any] = {"download_method": None, "logging_level": "ERROR"}
        index = home / "resources.json"
        try:
            if index.is_file() and language in json.loads(index.read_bytes()):
                self._pipeline = Pipeline(language, str(home), processors="tokenize,pos,lemma,depparse", **options)
            elif folder and (paths := _stanza_paths(folder)):
                with tempfile.TemporaryDirectory() as empty:
                    Path(empty, "resources.json").write_text("{}")
                    self._pipeline = Pipeline(language, empty, **paths, **options)
            else:
                raise missing
        except FileNotFoundError as error:
            raise missing from error
        except UcxnError:
            raise
        except Exception as error:  # PyTorch, pickle and Stanza each have their own for a damaged file
            raise UcxnError(f"Stanza cannot load these models: {error}", str(home)) from error
        self._running = threading.Lock()

    def tokenize(self, texts: Sequence[str], are_sentences: bool) -> list[list[str]]:
        with self._running:
            self._pipeline.processors["tokenize"].config["no_ssplit"] = are_sentences
            documents = self._pipeline.bulk_process(list(texts), processors="tokenize")
        return [[f"{sentence:C}" for sentence in document.sentences] for document in documents]

    def parse(self, sentences: Sequence[str]) -> list[str]:
        with self._running:
            document = self._pipeline.process_conllu("".join(sentence + "\n\n" for sentence in sentences))
        return [f"{sentence:C}" for sentence in document.sentences]


def _stanza_paths(folder: Path) -> dict[str, str]:
    """Models that someone trained, under the names that Stanza's training gives them. Nothing if one is lacking."""
    files = {path.relative_to(folder).as_posix().lower(): str(path) for path in sorted(folder.rglob("*.pt"))}
    files = {name: path for name, path in files.items() if "checkpoint" not in name}
    paths: dict[str, str] = {}
    for option, word in STANZA_SHARED.items():
        if shared := next((name for name in files if word in name and "/" in name), None):
            paths |= dict.fromkeys((f"pos_{option}", f"depparse_{option}"), files.pop(shared))
    for option, words in STANZA_FILES.items():
        fitting = [name for name in files if any(word in name for word in words)]
        if len(fitting) > 1:
            raise UcxnError(f"it has more than one model of a kind: {' and '.join(fitting[:2])}", str(folder))
        if not fitting and option != "mwt_model_path":
            return {}
        if fitting:
            paths[option] = files.pop(fitting[0])
    return paths
