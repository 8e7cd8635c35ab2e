"""The bundled rules, kept compiled between runs. Parsing them takes longer than annotating a small treebank."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ucxn.cache import cache_folder, keep_newest
from ucxn.catalogue.rules import Rule
from ucxn.corpus.inventory import data_folder
from ucxn.corpus.output import replacing
from ucxn.errors import UcxnError

MOST_ENTRIES = 600  # a whole UD release needs one for each language


@lru_cache(64)  # a program may annotate one sentence at a time
def _read(path: Path, written: int) -> list[Rule]:
    rules: list[Rule] = pickle.loads(path.read_bytes())
    return rules


class Store:
    def compiled(self, key: object, build: Callable[[], list[Rule]]) -> list[Rule]:
        """What `build` gave for this key, unless a pattern or the code has changed since. Any trouble just rebuilds."""
        folder = cache_folder()
        if folder is None:
            return build()
        path = folder / f"{hashlib.sha256(repr((key, self._stamp)).encode()).hexdigest()[:32]}.pickle"
        with suppress(Exception):
            return _read(path, path.stat().st_mtime_ns)
        rules = build()
        with suppress(OSError, UcxnError):
            keep_newest(folder, "*.pickle", MOST_ENTRIES)
            with replacing(path) as stream:
                pickle.dump(rules, stream)
        return rules

    @cached_property
    def _stamp(self) -> str:
        tops = Path(__file__).parents[1], data_folder("patterns")
        files = (f"{parent}/{name}" for top in tops for parent, _, names in os.walk(top) for name in names)
        inputs = (file for file in files if file.endswith((".py", ".lark", ".grs", ".tsv")))
        stamps = sorted((file, (status := os.stat(file)).st_mtime_ns, status.st_size) for file in inputs)  # noqa: PTH116
        return hashlib.sha256(repr((stamps, sys.version, np.__version__)).encode()).hexdigest()
