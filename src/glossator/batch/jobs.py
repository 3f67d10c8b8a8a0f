"""What can be done to a batch of documents. Each job is a verb of the command line."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar

from glossator.document import Document
from glossator.render.findings import Findings

if TYPE_CHECKING:
    from glossator.index.store import Index
    from glossator.rank.scorer import Scorer


class Job(ABC):
    name: ClassVar[str]
    formats: ClassVar[tuple[str, ...]]
    kinds: ClassVar[tuple[str, ...]] = ()  # what the summary counts
    batch_bytes: ClassVar[int] = 2**20

    @abstractmethod
    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        """The findings of each document."""

    def check(self) -> None:
        """Raise `UsageError` for a wrong setting, and load the libraries."""
        self.explain([Document("", "")])


@dataclass(frozen=True)
class Read(Job):
    name = "read"
    formats = ("text", "jsonl")

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        return list(map(Findings, documents))


@dataclass(frozen=True)
class Tables(Job):
    """The settings are those of `explain_tables`."""

    name = "tables"
    formats = ("text", "jsonl", "markdown", "html", "wdc", "parquet")
    kinds = ("table",)
    batch_bytes = 2**21

    scorer: str | Scorer = "auto"
    unit: str = "auto"
    top: int | None = None
    spread: float | None = None
    index: Index | None = None

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        from glossator.explain.tables.explainer import explain_all

        return list(map(Findings, documents, explain_all(documents, **vars(self))))


@dataclass(frozen=True)
class Chunks(Job):
    """Whole documents, prose and tables, in chunks of at most `budget` tokens."""

    name = "chunks"
    formats = ("text", "jsonl", "markdown", "parquet")
    kinds = ("chunk",)

    budget: int = 512
    tables: Tables = field(default_factory=Tables)

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        from glossator.render.chunks.whole import chunks

        options = vars(self.tables)
        return [Findings(d, chunks=chunks(d, budget=self.budget, **options)) for d in documents]


@dataclass(frozen=True)
class Words(Job):
    """With no index, the documents of a batch explain each other."""

    name = "words"
    formats = ("text", "jsonl", "html", "corrected", "parquet")
    kinds = ("word",)
    batch_bytes = 2**21

    index: Index | None = None
    method: str = "auto"
    names: tuple[str, ...] = ()
    noise: str = "auto"
    sure: float | None = None

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        from glossator.explain.words.explainer import WordExplainer

        glosses = WordExplainer(**vars(self)).explain(documents)
        return [Findings(d, words=words) for d, words in zip(documents, glosses, strict=True)]


@dataclass(frozen=True)
class Links(Job):
    name = "links"
    formats = ("text", "jsonl", "html", "parquet")
    kinds = ("link",)

    index: Index
    method: str = "auto"

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        from glossator.explain.links import LinkChecker

        glosses = LinkChecker(self.index, self.method).check(documents)
        return [Findings(d, links=links) for d, links in zip(documents, glosses, strict=True)]


@dataclass(frozen=True)
class Explain(Job):
    """Tables and words in one pass."""

    name = "explain"
    formats = ("text", "jsonl", "html")
    kinds = ("table", "word")
    batch_bytes = Words.batch_bytes

    tables: Tables = field(default_factory=Tables)
    words: Words = field(default_factory=Words)

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        pairs = zip(self.tables.explain(documents), self.words.explain(documents), strict=True)
        return [replace(tables, words=words.words) for tables, words in pairs]


@dataclass(frozen=True)
class Segment(Job):
    name = "segment"
    formats = ("text", "jsonl", "html", "parquet")
    kinds = ("segment",)

    method: str = "auto"

    def explain(self, documents: Sequence[Document]) -> list[Findings]:
        from glossator.text.segment.methods import make_segmenter

        segment = make_segmenter(self.method).segment
        return [Findings(d, segmentation=segment(d.text, d.language)) for d in documents]
