"""Facts about UD that ship with the package."""

import csv
from functools import cache
from importlib import import_module
from pathlib import Path


def data_folder(name: str) -> Path:
    """Where `patterns` or `treebanks` is installed."""
    return Path(import_module(f"ucxn.{name}").__path__[0])


def read_table(name: str) -> list[dict[str, str]]:
    with (data_folder("treebanks") / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def tags(column: str) -> dict[str, frozenset[str]]:
    """What some UD language uses in a column: UPOS tags, relations with their subtypes, features with their values."""
    return {row["name"]: frozenset(row["values"].split()) for row in read_table("tags.tsv") if row["column"] == column}
