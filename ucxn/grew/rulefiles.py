"""The rules of a file, through its packages, includes and imports."""

import os
from collections.abc import Iterator
from pathlib import Path

from ucxn.errors import warn
from ucxn.grew.confinement import check_file
from ucxn.grew.parser import parse_rule_file
from ucxn.grew.places import Document, Place
from ucxn.grew.syntax import Declaration, Package, RuleSyntax

Declarations = tuple[Declaration, ...]


def read_rules(document: Document, included: dict[Path, Declarations]) -> list[RuleSyntax]:
    """Every rule of every package, in order, named with its packages as in `package.rule`.

    `included` remembers the files that are parsed already, since languages share them.
    """
    path = Path(document.name)
    rules = list(_rules(parse_rule_file(document), "", (path.resolve(),), included))
    if not rules:
        warn(f"{path}: there is no rule in it")
    first: dict[str, Place] = {}
    for rule in rules:
        if (earlier := first.setdefault(rule.name, rule.place)) is not rule.place:
            warn(f"{rule.place}: rule {rule.name} has the name of the rule at {earlier}. Both run; Grew would refuse.")
    return rules


def _rules(
    declarations: Declarations, prefix: str, open_files: tuple[Path, ...], included: dict[Path, Declarations]
) -> Iterator[RuleSyntax]:
    for declaration in declarations:
        if isinstance(declaration, RuleSyntax):
            yield declaration._replace(name=prefix + declaration.name)
        elif isinstance(declaration, Package):
            yield from _rules(declaration.declarations, f"{prefix}{declaration.name}.", open_files, included)
        else:
            path = Path(declaration.place.document.name).parent / declaration.file
            check_file(path, declaration.place)
            if not path.is_file():
                raise declaration.place.error(f"there is no file {path}. The path is relative to this file.")
            if (real := path.resolve()) in open_files:
                raise declaration.place.error(f"{path.name} includes itself, by way of this line")
            inner = f"{prefix}{path.stem}." if declaration.is_import else prefix
            if real not in included:
                included[real] = parse_rule_file(Document.read(_without_detour(path)))
            yield from _rules(included[real], inner, (*open_files, real), included)


def _without_detour(path: Path) -> Path:
    """common/x.grs for fr/../common/x.grs, unless a link makes them different files."""
    short = Path(os.path.normpath(path))
    return short if short.resolve() == path.resolve() else path
