"""The rules of a file, through its packages, includes and imports."""

import os
from collections.abc import Iterator
from pathlib import Path

from ucxn import limits
from ucxn.errors import UcxnError, warn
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
    rules = list(_Reader(document, included).rules(parse_rule_file(document), "", (path.resolve(),)))
    if not rules:
        warn(f"{path}: there is no rule in it")
    first: dict[str, Place] = {}
    for rule in rules:
        if (earlier := first.setdefault(rule.name, rule.place)) is not rule.place:
            warn(f"{rule.place}: rule {rule.name} has the name of the rule at {earlier}. Both run; Grew would refuse.")
    return rules


class _Reader:
    def __init__(self, document: Document, included: dict[Path, Declarations]) -> None:
        self._document, self._included, self._count = document, included, 0

    def rules(
        self, declarations: Declarations, prefix: str, open_files: tuple[Path, ...], depth: int = 0
    ) -> Iterator[RuleSyntax]:
        self._count += len(declarations)
        if depth > limits.NESTING:
            raise UcxnError(
                f"packages and includes lie more than {limits.NESTING} deep, which is the limit", self._document.name
            )
        if self._count > limits.DECLARATIONS:
            raise UcxnError(
                f"with its includes it has over {limits.DECLARATIONS:,} rules, which is the limit", self._document.name
            )
        for declaration in declarations:
            if isinstance(declaration, RuleSyntax):
                yield declaration._replace(name=prefix + declaration.name)
            elif isinstance(declaration, Package):
                yield from self.rules(declaration.declarations, f"{prefix}{declaration.name}.", open_files, depth + 1)
            else:
                path = Path(declaration.place.document.name).parent / declaration.file
                check_file(path, declaration.place)
                if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                    raise declaration.place.error(f"there is no file {path}. The path is relative to this file.")
                if (real := path.resolve()) in open_files:
                    raise declaration.place.error(f"{path.name} includes itself, by way of this line")
                if real not in self._included:
                    self._included[real] = parse_rule_file(Document.read(_without_detour(path)))
                inner = f"{prefix}{path.stem}." if declaration.is_import else prefix
                yield from self.rules(self._included[real], inner, (*open_files, real), depth + 1)


def _without_detour(path: Path) -> Path:
    """common/x.grs for fr/../common/x.grs, unless a link makes them different files."""
    short = Path(os.path.normpath(path))
    return short if short.resolve() == path.resolve() else path
