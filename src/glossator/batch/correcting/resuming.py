"""Each group's changes stay in the output folder until the run ends, for a rerun to take up."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256

from glossator.batch.destinations import Folder
from glossator.batch.parts import NOTES
from glossator.explain.repair.changes import Change

_PREFIX = f"{NOTES}/changes-"


@dataclass(frozen=True)
class FinishedGroups:
    folder: Folder
    settings: str  # all that the changes depend on, besides the documents

    def changes(
        self, contents: Iterable[bytes], find: Callable[[], list[list[Change]]]
    ) -> list[list[Change]]:
        """What an interrupted run found for these very contents, or else what `find` does."""
        key = sha256(self.settings.encode())
        for content in contents:
            key.update(sha256(content).digest())
        name = f"{_PREFIX}{key.hexdigest()[:32]}"
        if self.folder.has(name):
            return [[Change(*row) for row in rows] for rows in json.loads(self.folder.read(name))]
        found = find()
        self.folder.write(name, json.dumps(found).encode())
        return found


def forget_groups(folder: Folder) -> None:
    for name in folder.names():
        if name.startswith(_PREFIX):
            folder.remove(name)
