"""The bundled rules, kept compiled between runs. Parsing them takes longer than annotating a small treebank."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from ucxn.cache import cache_folder
from ucxn.catalogue.rules import Rule
from ucxn.corpus.inventory import data_folder
from ucxn.corpus.output import replacing
from ucxn.errors import UcxnError

MOST_ENTRIES = 200


def compiled(key: object, build: Callable[[], list[Rule]]) -> list[Rule]:
    """What `build` gave for this key, unless a pattern or the code has changed since. Any trouble just rebuilds."""
    folder = cache_folder()
    if folder is None:
        return build()
    code = Path(__file__).parents[1]
    files = (
        Path(parent, name)
        for top in (code, data_folder("patterns"))
        for parent, _, names in os.walk(top)
        for name in names
    )
    inputs = (path for path in files if path.suffix in (".py", ".lark", ".grs", ".tsv"))
    stamps = sorted((str(path), (status := path.stat()).st_mtime_ns, status.st_size) for path in inputs)
    path = (
        folder / f"{hashlib.sha256(repr((key, stamps, sys.version, np.__version__)).encode()).hexdigest()[:32]}.pickle"
    )
    with suppress(Exception):
        stored: list[Rule] = pickle.loads(path.read_bytes())
        return stored
    rules = build()
    with suppress(OSError, UcxnError):
        for old in sorted(folder.glob("*.pickle"), key=lambda entry: -entry.stat().st_mtime)[MOST_ENTRIES:]:
            old.unlink()
        with replacing(path) as stream:
            pickle.dump(rules, stream)
    return rules
