"""The files of results in an output folder, each with a receipt.

A part is finished once both exist. A new part's receipt is written first, so a kill at any moment
never causes its results to be written twice. Results are replaced but never removed: a worker that
was given up for dead may still write its part, after another has done so, and be stopped midway.
"""

from __future__ import annotations

import json
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass

from glossator.batch.destinations import Folder
from glossator.batch.summary import Failure, Summary
from glossator.batch.task import Limits, Outcome, Task
from glossator.render.outputs import encoded

NOTES = "_glossator"  # pandas, Arrow and Spark pass over names that begin with "_"


@dataclass(frozen=True)
class Receipt:
    summary: Summary  # without the sources that could not be reached
    limits: Limits
    is_last: bool
    unreached: list[str]  # their places, as the plan has them


@dataclass(frozen=True)
class Parts:
    """The numbered parts of the unit with this key."""

    task: Task
    folder: Folder
    key: str

    def finished(self) -> dict[int, Receipt]:
        """The parts that need not be done again."""
        receipts = {}
        for name in Folder(f"{self.folder.address}/{NOTES}/{self.key}").names():
            with suppress(ValueError, KeyError, TypeError):  # a draft, or a damaged receipt
                number = int(name.removesuffix(".json"))
                receipt = self._read(number)
                if self.folder.has(self._results(number)) and not self._may_do_better(receipt):
                    receipts[number] = receipt
        return receipts

    def write(self, number: int, outcome: Outcome, is_last: bool, unreached: list[str]) -> None:
        summary = outcome.summary
        receipt = {
            "documents": summary.documents,
            "found": summary.found,
            "passed_over": summary.passed_over,
            "failures": [asdict(f) for f in summary.failures if f.kind != "access"],
            "limits": asdict(self.task.limits),
            "is_last": is_last,
            "unreached": unreached,
        }
        files = [
            (self._receipt(number), json.dumps(receipt).encode()),
            (self._results(number), self._content(outcome)),
        ]
        if self.folder.has(self._results(number)):
            self.folder.remove(self._receipt(number))
            files.reverse()  # so that the new receipt never vouches for the old results
        for name, content in files:
            self.folder.write(name, content)

    def _content(self, outcome: Outcome) -> bytes:
        if self.task.output.format != "parquet":
            return encoded("".join(outcome.pieces))
        from glossator.render.parquet import parquet_bytes

        return parquet_bytes(self.task.job.name, outcome.pieces)

    def _read(self, number: int) -> Receipt:
        fields = json.loads(self.folder.read(self._receipt(number)))
        failures = [Failure(**failure) for failure in fields["failures"]]
        documents = fields["documents"]
        found, passed_over = Counter(fields["found"]), Counter(fields["passed_over"])
        summary = Summary(documents, found, failures, documents, passed_over)
        return Receipt(summary, Limits(**fields["limits"]), fields["is_last"], fields["unreached"])

    def _may_do_better(self, receipt: Receipt) -> bool:
        was, now = receipt.limits, self.task.limits
        is_raised = now.seconds > was.seconds or now.gigabytes > was.gigabytes
        kinds = {failure.kind for failure in receipt.summary.failures}
        return "internal" in kinds or (is_raised and "resources" in kinds)

    def _results(self, number: int) -> str:
        suffix = "parquet" if self.task.output.format == "parquet" else "jsonl"
        return f"part-{self.key}-{number:05}.{suffix}"

    def _receipt(self, number: int) -> str:
        return f"{NOTES}/{self.key}/{number}.json"
