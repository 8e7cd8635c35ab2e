"""The inputs of the speed benchmarks, made from real treebanks."""

import re
import shutil
from pathlib import Path

from xopen import xopen

import ucxn

SMALL_FILES = 2000


def read(data: Path, name: str) -> bytes:
    with xopen(next(data.glob(f"ud/*/{name}.conllu*")), "rb") as file:
        return file.read()


def bare(data: bytes) -> bytes:
    """Without the layer, and without what treesearch cannot read: the enhanced graph, and a stray U+200B."""
    data = data.replace("\u200b".encode(), b"")
    data = re.sub(rb"\|Cxn(Elt)?=[^|\n]*|(?<=\t)(Cxn(Elt)?=[^|\n]*\|?)+", b"", data).replace(b"\t\n", b"\t_\n")
    data = re.sub(rb"(?m)^\d+\.\d+\t.*\n", b"", data)
    return re.sub(rb"(?m)\t[^\t\n]*(\t[^\t\n]*)$", rb"\t_\1", data)


def write_shards(folder: Path, content: bytes, count: int, suffix: str = "") -> None:
    folder.mkdir()
    with xopen(first := folder / f"0.conllu{suffix}", "wb") as file:
        file.write(content)
    for number in range(1, count):
        shutil.copy(first, folder / f"{number}.conllu{suffix}")


def english(data: Path, folder: Path) -> None:
    """EWT train, and 48 copies of it: 9.8 million words."""
    train = read(data, "en_ewt-ud-train")
    (folder / "train.conllu").write_bytes(train)
    (folder / "dev.conllu").write_bytes(read(data, "en_ewt-ud-dev"))
    write_shards(folder / "english", bare(train) * 12, 4)


def portuguese(data: Path, folder: Path) -> None:
    """Bosque train in four shapes, each bare, annotated, and with a judged sample."""
    train = bare(read(data, "pt_bosque-ud-train"))
    sentences = [block + b"\n\n" for block in train.split(b"\n\n")[:-1]]
    existential = re.compile(r"\tHá\thaver\tVERB\t.*\troot\t".encode())
    write_shards(folder / "sentence", next(filter(existential.search, sentences)), 1)
    write_shards(folder / "treebank", train, 1)
    write_shards(folder / "large", train * 14, 4)
    (folder / "files").mkdir()
    for number in range(SMALL_FILES):
        (folder / f"files/{number}.conllu").write_bytes(b"".join(sentences[number::SMALL_FILES]))
    for size in ("sentence", "treebank", "large", "files"):
        ucxn.annotate(folder / size, folder / f"{size}-annotated", lang="pt")
        sample = ucxn.export(folder / size, annotate=True, lang="pt", only="Existential", sample=100)
        sample.assign(verdict="yes").to_csv(folder / f"{size}.csv", index=False)


def lexicon_rule(data: Path, folder: Path) -> None:
    """A rule whose lexicon has 100,000 rows."""
    lemmas = re.findall(r"(?m)^\d+\t[^\t]*\t(\w+)\tVERB", read(data, "pt_bosque-ud-dev").decode())
    rows = [*dict.fromkeys(lemmas), *(f"verb{number}" for number in range(100_000))][:100_000]
    (folder / "verbs.tsv").write_text("lemma\tkind\n" + "".join(f"{row}\tK{len(row)}\n" for row in rows), "utf-8")
    pattern = 'pattern { _anchor_ [lemma=v.lemma]; _anchor_ -[obj]-> O } commands { _anchor_.Cxn = "V-" + v.kind }'
    (folder / "lexicon.grs").write_text(f'rule r (v from "verbs.tsv") {{ {pattern} }}\n', "utf-8")
