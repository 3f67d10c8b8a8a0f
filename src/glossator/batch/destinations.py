"""Files that appear whole or not at all, on a disk or in object storage."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from glossator.errors import GlossatorError, UsageError
from glossator.readers.io.remote import file_system, is_remote
from glossator.readers.io.sources import Source

UNFINISHED = ".unfinished"


@contextmanager
def writing_to(name: str, faults: type[Exception] = Exception) -> Iterator[None]:
    """Name the output in whatever a disk or a storage library raises."""
    try:
        yield
    except (GlossatorError, BrokenPipeError):
        raise
    except faults as error:
        reason = getattr(error, "strerror", None) or error
        raise GlossatorError(f"{name}: could not be written: {reason}; check -o") from error


def refuse_to_replace(target: str, sources: Sequence[Source]) -> None:
    is_file = not is_remote(target) and os.path.isfile(target)  # noqa: PTH113
    for source in sources:
        with suppress(OSError):
            if source.name == target or (is_file and Path(target).samefile(source.address)):
                raise UsageError(f"-o {target} is also an input; write to another file")


@contextmanager
def whole_file(target: str) -> Iterator[IO[bytes]]:
    """A file that takes the target's place only if the block ends well."""
    if is_remote(target):
        from tempfile import NamedTemporaryFile

        system, key = file_system(target)
        with NamedTemporaryFile() as draft:
            yield draft
            draft.flush()
            with writing_to(target):
                system.put_file(draft.name, key)
    elif Path(target).exists() and not Path(target).is_file():  # a device or a pipe
        with Path(target).open("wb") as stream:
            yield stream
    else:
        with _replacing(Path(target).resolve()) as file:
            yield file


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}{UNFINISHED}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class Folder:
    """A local folder or a prefix in object storage, which every worker can reach."""

    address: str

    @classmethod
    def at(cls, name: str) -> Folder:
        return cls(name.rstrip("/") if is_remote(name) else str(Path(name).resolve()))

    def holds_own(self, source: Source) -> bool:
        """Whether the source lies in this folder and is named like a run's files."""
        address = source.address if source.path is None else Path(source.path).resolve().as_posix()
        root = self.address if is_remote(self.address) else Path(self.address).as_posix()
        return address.startswith((f"{root}/part-", f"{root}/_"))

    def names(self) -> set[str]:
        """Every file, by its path within the folder."""
        with writing_to(self.address):
            system, root = file_system(self.address)
            return {path.removeprefix(root).lstrip("/") for path in system.find(root)}

    def has(self, name: str) -> bool:
        with writing_to(self.address):
            system, root = file_system(self.address)
            return bool(system.isfile(f"{root}/{name}"))

    def read(self, name: str) -> bytes:
        with writing_to(self.address):
            system, root = file_system(self.address)
            return bytes(system.cat_file(f"{root}/{name}"))

    def write(self, name: str, content: bytes) -> None:
        with writing_to(self.address), whole_file(f"{self.address}/{name}") as file:
            file.write(content)

    def remove(self, name: str) -> None:
        with writing_to(self.address), suppress(FileNotFoundError):
            system, root = file_system(self.address)
            system.rm_file(f"{root}/{name}")
