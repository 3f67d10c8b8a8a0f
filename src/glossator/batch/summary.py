"""The account of a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from glossator.render.terminal.screen import counted

Kind = Literal["input", "access", "resources", "internal"]


@dataclass(frozen=True)
class Failure:
    """A document, or a whole source, that could not be done."""

    source: str
    cause: str
    kind: Kind = "input"
    record: str | None = None
    url: str | None = None

    def __str__(self) -> str:
        place = " ".join(filter(None, (self.record, self.url and f"({self.url})")))
        return ": ".join(filter(None, (self.source, place, self.cause)))


@dataclass
class Summary:
    """Of a resumed run, the totals include what earlier runs did."""

    documents: int = 0
    found: Counter[str] = field(default_factory=Counter)  # by kind: "table", "word"...
    failures: list[Failure] = field(default_factory=list)
    resumed: int = 0  # documents that an earlier run had done
    passed_over: Counter[str] = field(default_factory=Counter)  # by what they are

    def add(self, other: Summary) -> None:
        self.documents += other.documents
        self.found.update(other.found)
        self.failures += other.failures
        self.resumed += other.resumed
        self.passed_over.update(other.passed_over)

    def __str__(self) -> str:
        counts = {"document": self.documents, **self.found, "failure": len(self.failures)}
        line = ", ".join(counted(number, noun) for noun, number in counts.items())
        if self.resumed:
            line += f" ({counted(self.resumed, 'document')} done earlier)"
        if self.passed_over:
            listed = (f"{what} ({number:,})" for what, number in sorted(self.passed_over.items()))
            line += f"; passed over: {', '.join(listed)}"
        return line


@dataclass
class Progress:
    """Keeps the summary of a run under way, and tells the caller of each step."""

    summary: Summary
    sources: int
    on_failure: Callable[[Failure], None] | None = None
    on_progress: Callable[[Progress], None] | None = None
    sources_done: int = 0

    def add(self, step: Summary) -> None:
        self.summary.add(step)
        if self.on_failure:
            for failure in step.failures:
                self.on_failure(failure)
        if self.on_progress:
            self.on_progress(self)
