"""Importing this gives Stanza the processor `ucxn`, with options such as `ucxn_only` and `ucxn_patterns`."""

from typing import Any, ClassVar

from stanza.pipeline.processor import Processor, register_processor

from ucxn.bridges.annotator import Annotator
from ucxn.bridges.documents import STANZA, Held, stanza_language

OPTIONS = ("patterns", "only", "decisions", "replace", "enhanced")


@register_processor("ucxn")
class UcxnProcessor(Processor):  # type: ignore[misc]
    PROVIDES_DEFAULT: ClassVar[set[str]] = {"ucxn"}
    REQUIRES_DEFAULT: ClassVar[set[str]] = {"depparse"}

    def __init__(self, config: dict[str, Any], pipeline: Any, device: Any) -> None:
        # The base class would look for variants of this processor, which Stanza lists only for its own.
        self._config, self._pipeline = config, pipeline
        self._set_up_requires()
        self._set_up_provides()
        self._check_requirements()
        language = stanza_language(config["lang"])
        self._annotator = Annotator.from_settings(language, **{key: config[key] for key in OPTIONS if key in config})

    def process(self, document: Any) -> Any:
        return self.bulk_process([document])[0]

    def bulk_process(self, documents: list[Any]) -> list[Any]:
        sentences = [sentence for document in documents for sentence in document.sentences]
        self._annotator.label(Held(STANZA, sentences, "<Stanza document>"))
        return documents
