"""Precision and recall of the bundled English patterns against labels that people made.

    python benchmarks/accuracy.py GOLD [--held-out] [--only FAMILY] [--errors]

GOLD has a folder for each set, with trees.conllu.gz and labels.tsv. See docs/english.md.
"""

import csv
import re
import zlib
from pathlib import Path
from typing import NamedTuple

import click
import pandas as pd

import ucxn


class Task(NamedTuple):
    data: str
    label: str  # the construction, as the data set calls it
    families: str  # ours that count for it
    excluded: str = "$^"  # names among them that do not
    is_judged_in_full: bool = False  # whether a hit on a word without a row is a false hit
    without_suspects: bool = False


TASKS = [
    Task("pipp", "PiPP", "PiPP"),
    Task("pipp", "PiPP", "PiPP", without_suspects=True),
    Task("so-that", "CausalExcess", "CausalExcess"),
    Task("asc-ewt", "CausedMotion", "CausedMotion", is_judged_in_full=True),
    Task("asc-ewt", "Ditransitive", "Ditransitive", is_judged_in_full=True),
    Task("asc-ewt", "Resultative", "Resultative,Causative,ObjectPredicate", is_judged_in_full=True),
    *(
        Task("cogs", family, family)
        for family in ("ComparativeCorrelative", "LetAlone", "Way", "Resultative", "Ditransitive", "CausedMotion")
    ),
    Task("propbank-existential", "Existential", "Existential", is_judged_in_full=True),
    Task("gum-questions", "Interrogative", "Interrogative", excluded="-Indirect"),
    Task("gum-conditionals", "Conditional", "Conditional"),
]


def is_held_out(sent_id: str) -> bool:
    """A fifth of the sentences, the same ones in every set that has them."""
    return zlib.crc32(sent_id.encode()) % 5 == 0


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE)


def judge(task: Task, folder: Path, patterns: tuple[str, ...]) -> pd.DataFrame:
    """A row for each sentence or word that is labelled 1 or hit, with `gold` and `hit`."""
    labels = read_tsv(folder / "labels.tsv")
    labels = labels[labels.construction == task.label]
    if task.without_suspects:
        labels = labels[~labels.sent_id.isin(read_tsv(folder / "suspect-negatives.tsv").iloc[:, 0])]

    hits = ucxn.search(task.families, folder / "trees.conllu.gz", annotate=True, lang="en", patterns=patterns)
    hits = hits[hits.sent_id.isin(labels.sent_id) & hits.construction.map(lambda n: not re.search(task.excluded, n))]
    hits["token"] = hits["_anchor_.id"] if labels.token.ne("").any() else ""
    hits = hits.drop_duplicates(["sent_id", "token"])[["sent_id", "token", "construction", "elements"]]
    labels = labels.drop(columns="construction")
    rows = labels.merge(hits, on=["sent_id", "token"], how="outer" if task.is_judged_in_full else "left")
    rows["gold"], rows["hit"] = rows.label.eq("1"), rows.construction.notna()
    return rows[rows.gold | rows.hit]


def print_errors(rows: pd.DataFrame, trees: Path) -> None:
    texts = ucxn.search("pattern { }", trees).set_index("sent_id").text
    for row in rows[rows.gold != rows.hit].fillna("").sort_values("hit").itertuples():
        kind = "false hit" if row.hit else "miss"
        print(
            kind, row.sent_id, row.token, row.source_label, row.construction, row.elements, texts[row.sent_id], sep="\t"
        )


def summary(rows: pd.DataFrame) -> str:
    positives, hits, right = rows.gold.sum(), rows.hit.sum(), (rows.gold & rows.hit).sum()
    if not positives:
        return "0 | | |"
    return f"{positives} | {right / max(hits, 1):.3f} | {right / positives:.3f} | {2 * right / (positives + hits):.3f}"


@click.command(help=__doc__)
@click.argument("gold", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--held-out", is_flag=True, help="Score the held-out fifth too. Never use it to develop rules.")
@click.option("--only", multiple=True, type=click.Choice(sorted({task.label for task in TASKS})))
@click.option("--errors", is_flag=True, help="List the misses and false hits of the development part.")
@click.option("-p", "--patterns", multiple=True, help="Score these pattern files, not the bundled ones.")
def main(gold: Path, held_out: bool, only: tuple[str, ...], errors: bool, patterns: tuple[str, ...]) -> None:
    parts = ["Development", "Held out"][: 1 + held_out]
    print("| Data | Construction |", *(f"{part}: n | P | R | F1 |" for part in parts))
    print("|---|---|" + "--:|" * 4 * len(parts))
    for task in TASKS:
        if only and task.label not in only:
            continue
        rows = judge(task, gold / task.data, patterns)
        apart = rows.sent_id.map(is_held_out)
        data = task.data + ", without suspects" * task.without_suspects
        print(f"| {data} | {task.label} |", *(f"{summary(p)} |" for p in (rows[~apart], rows[apart])[: len(parts)]))
        if errors:
            print_errors(rows[~apart], gold / task.data / "trees.conllu.gz")


if __name__ == "__main__":
    try:
        main()
    except ucxn.UcxnError as error:
        raise SystemExit(error) from None
