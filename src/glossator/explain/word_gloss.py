"""The answers of the word job and the link job."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entry that a word may mean."""

    title: str
    probability: float
    reading: str | None = None  # the word's spelling if this entry is meant
    url: str | None = None
    summary: str | None = None  # the article's first sentence, or a sentence with the clean word

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class WordGloss:
    """A garbled word explained. `title`, `url` and `summary` are None when no entry is sure."""

    start: int
    end: int
    text: str
    title: str | None = None
    reading: str | None = None  # the likely spelling; None when unsure
    url: str | None = None
    summary: str | None = None
    candidates: tuple[Candidate, ...] = ()  # best first, given even when unsure
    evidence: tuple[str, ...] = ()  # the context words that favoured the first candidate
    confidence: float | None = None  # this and the rest are the OCR or speech engine's
    box: tuple[float, float, float, float] | None = None
    page: int | None = None
    time: tuple[float, float] | None = None
    reading_probability: float | None = None  # that `reading` is the spelling meant
    title_probability: float | None = None  # that the first candidate is the entry meant
    # For the report, where the candidates are articles: an unsure reading and its probability.
    guess: tuple[str, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.__slots__ if name != "guess"}
        return fields | {"candidates": [candidate.to_dict() for candidate in self.candidates]}

    def _repr_html_(self) -> str:
        from glossator.render.notebook import word_html

        return word_html(self)


@dataclass(frozen=True, slots=True)
class LinkGloss:
    """A link checked against its context."""

    start: int
    end: int
    text: str
    title: str
    support: float  # 0 to 1
    known: bool = True  # whether the index has the target; if not, the context can say little
    better: Candidate | None = None  # a target that fits clearly better
    evidence: tuple[str, ...] = ()  # the context words that favour the best target

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.__slots__}
        return fields | {"better": self.better and self.better.to_dict()}

    def _repr_html_(self) -> str:
        from glossator.render.notebook import link_html

        return link_html(self)
