"""udapy -s .ucxn.bridges.udapi.Annotate lang=en only=PiPP < in.conllu"""

from typing import Any

from udapi.core.block import Block

from ucxn.bridges.annotator import Annotator
from ucxn.bridges.documents import held_by_udapi


class Annotate(Block):  # type: ignore[misc]
    """Adds Cxn and CxnElt. The options are those of `ucxn annotate`; several patterns are joined by commas."""

    def __init__(
        self,
        lang: str | None = None,
        patterns: str = "",
        only: str = "",
        decisions: str = "",
        replace: int = 0,
        enhanced: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._annotator = Annotator.from_settings(lang, patterns, only, decisions, replace, enhanced)

    def process_document(self, document: Any) -> None:
        trees = [tree for tree in document.trees if self._should_process_tree(tree)]
        self._annotator.label(held_by_udapi(document, trees))
