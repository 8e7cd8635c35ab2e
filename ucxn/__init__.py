"""A construction layer for Universal Dependencies. The functions are described in `ucxn.api`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ucxn.errors import UcxnError, UcxnWarning
from ucxn.version import VERSION

if TYPE_CHECKING:
    from ucxn.api import (
        annotate,
        collect,
        constructions,
        constructs,
        count,
        diff,
        draw,
        estimate,
        example,
        explain,
        export,
        fetch,
        fillers,
        languages,
        new,
        parse,
        report,
        search,
        serve,
        test,
        validate,
    )
    from ucxn.bridges.annotator import Annotator
    from ucxn.corpus.words import Word
    from ucxn.verbs.instances import Construct, Element

__version__ = VERSION
__all__ = [
    "Annotator",
    "Construct",
    "Element",
    "UcxnError",
    "UcxnWarning",
    "Word",
    "annotate",
    "collect",
    "constructions",
    "constructs",
    "count",
    "diff",
    "draw",
    "estimate",
    "example",
    "explain",
    "export",
    "fetch",
    "fillers",
    "languages",
    "new",
    "parse",
    "report",
    "search",
    "serve",
    "test",
    "validate",
]
_MODULES = {"Word": "ucxn.corpus.words", "Element": "ucxn.verbs.instances"}


def __getattr__(name: str) -> Any:
    # On demand, so that `ucxn --help` does not load NumPy.
    if name in __all__:
        return getattr(import_module(_MODULES.get(name, "ucxn.api")), name)
    raise AttributeError(f"module 'ucxn' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
