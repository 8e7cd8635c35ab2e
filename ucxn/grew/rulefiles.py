"""The rules of a file, through its packages, includes and imports."""

from collections.abc import Iterator
from pathlib import Path

from ucxn.errors import warn
from ucxn.grew.parser import parse_rule_file
from ucxn.grew.places import Document, Place
from ucxn.grew.syntax import Declaration, Package, RuleSyntax


def read_rules(path: Path) -> list[RuleSyntax]:
    """Every rule of every package, in order, named with its packages as in `package.rule`."""
    rules = list(_rules(parse_rule_file(Document.read(path)), "", (path.resolve(),)))
    if not rules:
        warn(f"{path}: there is no rule in it")
    first: dict[str, Place] = {}
    for rule in rules:
        if (earlier := first.setdefault(rule.name, rule.place)) is not rule.place:
            warn(f"{rule.place}: rule {rule.name} has the name of the rule at {earlier}. Both run; Grew would refuse.")
    return rules


def _rules(declarations: tuple[Declaration, ...], prefix: str, open_files: tuple[Path, ...]) -> Iterator[RuleSyntax]:
    for declaration in declarations:
        if isinstance(declaration, RuleSyntax):
            yield declaration._replace(name=prefix + declaration.name)
        elif isinstance(declaration, Package):
            yield from _rules(declaration.declarations, f"{prefix}{declaration.name}.", open_files)
        else:
            path = Path(declaration.place.document.name).parent / declaration.file
            if not path.is_file():
                raise declaration.place.error(f"there is no file {path}. The path is relative to this file.")
            if path.resolve() in open_files:
                raise declaration.place.error(f"{path.name} includes itself, by way of this line")
            inner = f"{prefix}{path.stem}." if declaration.is_import else prefix
            yield from _rules(parse_rule_file(Document.read(path)), inner, (*open_files, path.resolve()))
