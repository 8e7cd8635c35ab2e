"""The table of docs/languages.md: for each language, model-labelled precision on a random sample of hits.

    python benchmarks/languages.py UD [--official REFERENCE]

UD is a folder of treebanks. REFERENCE has a table of what UCxn's official rules find for some of its files.
The samples are drawn again from today's hits, so a verdict counts only while the patterns give that very construct.
"""

from collections import Counter
from pathlib import Path

import click
import pandas as pd

import ucxn

JUDGEMENTS = Path(__file__).with_name("judgements")
FAMILIES = {
    "Interrogative": "Interr.",
    "Conditional": "Cond.",
    "Existential": "Exist.",
    "NPN": "NPN",
    "ComparativeCorrelative": "Correl.",
    "Resultative": "Result.",
}
SAMPLE_SIZE, SEED = 20, 1
IDENTITY = ["hash", "anchor", "construction", "elements"]


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, skiprows=int(path.read_bytes()[:1] == b"#"))


def files_of(ud: Path, code: str) -> list[Path]:
    return sorted(file for file in ud.glob(f"*/{code}_*.conllu*") if "reddit" not in file.name)  # its text is blanked


def sample(ud: Path, code: str, family: str) -> pd.DataFrame:
    """With a `verdict` for the hits that have one."""
    hits = ucxn.export(files_of(ud, code), annotate=True, only=family, sample=SAMPLE_SIZE, seed=SEED, jobs=1)
    path = JUDGEMENTS / "languages" / f"{code}.tsv"
    judged = read_tsv(path) if path.exists() else pd.DataFrame(columns=[*IDENTITY, "verdict"])
    judged = judged.drop_duplicates(IDENTITY, keep="last")[[*IDENTITY, "verdict"]]
    return hits.drop(columns="verdict").astype(dict.fromkeys(IDENTITY, str)).merge(judged.astype(str), "left", IDENTITY)


def share(verdicts: pd.Series) -> str:
    unjudged = verdicts.isna().sum()
    return f"{verdicts.eq('accept').sum()}/{verdicts.count()}" + f" ({unjudged} unjudged)" * bool(unjudged)


def print_precision(ud: Path) -> None:
    print("| Language | Treebanks |", " | ".join(FAMILIES.values()), "| All |\n|---|---|" + "--:|" * 7)
    everything = []
    for language in ucxn.languages().query("rules == 'own'").to_dict("records"):
        families = [family for family in FAMILIES if isinstance(language[family], str)]
        verdicts = {family: sample(ud, language["code"], family).verdict for family in families}
        cells = [share(verdicts[f]) + "\\*" * (language[f] != "own") if f in verdicts else "–" for f in FAMILIES]
        treebanks = ", ".join(
            dict.fromkeys(file.parent.name.partition("-")[2] for file in files_of(ud, language["code"]))
        )
        everything.append(verdicts)
        pooled = pd.concat(verdicts.values())
        total = f"{pooled.eq('accept').sum() / pooled.count():.0%} of {pooled.count()}"
        print(f"| {language['language']} (`{language['code']}`) | {treebanks} | {' | '.join(cells)} | {total} |")
    columns = [pd.concat(own[family] for own in everything if family in own) for family in FAMILIES]
    pooled = pd.concat(columns)
    print("| All | |", " | ".join(map(share, columns)), f"| {pooled.eq('accept').mean():.0%} of {pooled.count()} |")


def disagreements(ud: Path, table: Path) -> set[tuple[str, str, str, str]]:
    """File, sent_id, family, and who alone labels that sentence with that family."""
    (file,) = ud.glob(f"*/{table.stem}.conllu*")
    families = [family for family in FAMILIES if family != "ComparativeCorrelative"]
    families = [family for family in families if family != "Resultative" or table.stem.startswith("zh")]
    official = read_tsv(table)
    theirs = set(zip(official.sent_id, official.name.str.partition("-")[0], strict=True))
    ours = {(c.sent_id, c.family) for c in ucxn.constructs(file, annotate=True, only=families, jobs=1)}
    return {(table.stem, *pair, "ucxn" if pair in ours else "official") for pair in ours ^ theirs}


def print_disagreements(ud: Path, reference: Path) -> None:
    print("\n| Language | Disagreements | Read | `ucxn` is right |\n|---|--:|--:|--:|")
    for code in sorted({table.stem.partition("_")[0] for table in reference.glob("*.tsv")}):
        current = set().union(*(disagreements(ud, table) for table in reference.glob(f"{code}_*.tsv")))
        rows = read_tsv(JUDGEMENTS / "disagreements" / f"{code}.tsv").itertuples(index=False)
        winners = Counter(row.right for row in rows if row[:4] in current)
        print(f"| `{code}` | {len(current)} | {winners.total()} | {winners['ucxn']} |")


@click.command(help=__doc__)
@click.argument("ud", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--official", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(ud: Path, official: Path | None) -> None:
    print_precision(ud)
    if official:
        print_disagreements(ud, official)


if __name__ == "__main__":
    main()
