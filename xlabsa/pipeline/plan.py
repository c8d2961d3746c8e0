"""The first pass: what must be known about a whole input before any model loads."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

from xlabsa.audit.pattern import OffsetPattern, Survey
from xlabsa.corpus import Sentence, Span
from xlabsa.pipeline.settings import Settings
from xlabsa.projection.links import split_tokens
from xlabsa.text.languages import Languages, normalise_language, resolve_language

DEFAULT_TARGET = "en"


class Plan(Struct, frozen=True):
    """All that a worker needs, beside a chunk, to give the same result as any other worker."""

    command: Literal["translate", "project"]
    settings: Settings
    languages: Languages
    pattern: OffsetPattern
    sentences: int
    has_targets: bool

    def link_tokens(self, source: str, translation: str) -> tuple[list[Span], list[Span]]:
        tokens = self.settings.link_tokens
        return (
            split_tokens(source, tokens, self.languages.source),
            split_tokens(translation, tokens, self.languages.target),
        )

    def recorded_settings(self) -> dict[str, Any]:
        """Those that can change a result."""
        settings = self.settings
        recorded: dict[str, Any] = {
            "from": self.languages.source,
            "to": self.languages.target,
            "project_spans": settings.project_spans,
        }
        if settings.project_spans:
            recorded["aligner"] = "pharaoh" if settings.links_file else settings.aligner
            recorded["on_lost"] = settings.on_lost
            recorded["min_confidence"] = float(settings.min_confidence)
        if settings.links_file or settings.write_links:
            recorded["link_tokens"] = settings.link_tokens
        if settings.encoding:
            recorded["encoding"] = settings.encoding
        return recorded


class Stock:
    """Reads the source once. `name` stands for it in messages."""

    def __init__(self, sentences: Iterable[Sentence], settings: Settings, name: str) -> None:
        self.sentences = 0
        self._has_targets = False
        self._survey = Survey()
        self._settings = settings
        texts = self._counted(sentences)
        given = settings.source_language
        self._language = resolve_language(given, texts, name=name, option="--from")
        deque(texts, maxlen=0)

    def _counted(self, sentences: Iterable[Sentence]) -> Iterator[str]:
        for sentence in sentences:
            self.sentences += 1
            self._has_targets = self._has_targets or any(each.target for each in sentence.opinions)
            self._survey.add(sentence)
            yield sentence.text

    def plan_translation(self) -> Plan:
        target = normalise_language(self._settings.target_language or DEFAULT_TARGET)
        return self._plan("translate", target)

    def plan_projection(self, translations: Iterable[str], name: str) -> Plan:
        given = self._settings.target_language
        return self._plan(
            "project", resolve_language(given, translations, name=name, option="--to")
        )

    def _plan(self, command: Literal["translate", "project"], target: str) -> Plan:
        languages, pattern = Languages(self._language, target), self._survey.pattern()
        return Plan(command, self._settings, languages, pattern, self.sentences, self._has_targets)
