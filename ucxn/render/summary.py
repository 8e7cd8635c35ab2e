"""The summary of `annotate`."""

from collections import Counter
from collections.abc import Iterator

from ucxn.errors import counted
from ucxn.layer.labels import family_of
from ucxn.render.text import printable
from ucxn.verbs.annotate import Summary


def summary_lines(summary: Summary, is_check: bool) -> Iterator[str]:
    yield ", ".join(map(counted, (summary.sentences, summary.words, summary.files), ("sentence", "word", "file")))
    added, removed = ("Would add", "Would remove") if is_check else ("Added", "Removed")
    families: Counter[str] = Counter()
    for name, number in summary.added.items():
        families[printable(family_of(name))] += number
    yield f"{added} {counted(families.total(), 'construct')}" + ":" * bool(families)
    width = max(map(len, families), default=0)
    yield from (f"  {family:{width}} {families[family]:>9,}" for family in sorted(families))
    if summary.removed:
        yield f"{removed} {counted(summary.removed.total(), 'construct')} that are redone or rejected"
    if summary.blanked:
        yield f"  {summary.blanked:,} of those were in sentences with blanked words, where the patterns miss much."
    yield f"Kept {counted(summary.kept.total(), 'existing construct')}"
    if summary.not_found or summary.found_otherwise:
        yield (
            f"  Of those in the loaded families, the patterns did not find {summary.not_found.total():,}, and found "
            f"{summary.found_otherwise.total():,} with another name or other elements. --replace would redo them."
        )
    if summary.doubted:
        yield (
            f"  {summary.doubted:,} of them look like rejected hits, but have another name or other elements. "
            "To take them out, reject them too, or use --replace."
        )
    if summary.without_patterns:
        yield f"No patterns apply to: {', '.join(summary.without_patterns)}"
    if is_check:
        yield from [f"Would change {printable(file)}" for file in summary.changed] or ["No file would change"]
