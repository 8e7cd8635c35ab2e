"""Precision on the model-labelled samples in benchmarks/judgements.

    python benchmarks/judged.py DATA

DATA has ud/UD_English-EWT, ud/UD_English-GUM, gold/pipp and gold/cogs. A judgement counts only while the patterns
still give that very construct.
"""

import re
from pathlib import Path

import click
import pandas as pd

import ucxn

SOURCES = {
    "EWT": "ud/UD_English-EWT",
    "GUM": "ud/UD_English-GUM",
    "pipp": "gold/pipp/trees.conllu.gz",
    "cogs": "gold/cogs/trees.conllu.gz",
}


def identity(data: str, sent_id: str, anchor: str, construction: str, elements: str) -> tuple[object, ...]:
    roles = frozenset(re.findall(r"(?:^| )(\w+)(?:#\d+)?=(\d+)", elements))
    return data, sent_id, anchor, construction, roles


def tally(path: Path, found: set[tuple[object, ...]]) -> str:
    if not path.exists():
        return ""
    rows = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    current = rows[[identity(*row[:5]) in found for row in rows.itertuples(index=False)]]
    return f"{current.verdict.eq('right').sum()}/{len(current)}"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    families = ",".join({name.split("-")[0] for name in ucxn.constructions(lang="en").construction})
    found = set()
    for name, path in SOURCES.items():
        hits = ucxn.search(families, data / path, annotate=True, lang="en")
        columns = hits[["sent_id", "_anchor_.id", "construction", "elements"]]
        found |= {identity(name, *row) for row in columns.itertuples(index=False)}
    folder = Path(__file__).with_name("judgements")
    print("| Sample | Development | Held out |\n|---|--:|--:|")
    for name in sorted({path.name for path in folder.rglob("*.tsv")}):
        cells = (tally(folder / part / name, found) for part in ("development", "held_out"))
        print(f"| {name.removesuffix('.tsv')} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
