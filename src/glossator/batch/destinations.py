"""Files that appear whole or not at all, on a disk or in object storage."""

from __future__ import annotations

import filecmp
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from glossator.errors import GlossatorError, UsageError
from glossator.readers.io.addresses import is_remote, scrubbed, without_secrets
from glossator.readers.io.remote import file_system
from glossator.readers.io.sources import Source

_DRAFT = re.compile(r"\.[0-9a-f]{16}\.unfinished")
_DESCRIPTORS = re.compile(r"/dev/fd|/proc/.*/fd")
_MOST_LINKS = 40


@contextmanager
def writing_to(
    name: str, faults: type[Exception] = Exception, remedy: str = "check -o"
) -> Iterator[None]:
    """Name the output in whatever a disk or a storage library raises."""
    try:
        yield
    except (GlossatorError, BrokenPipeError):
        raise
    except faults as error:
        reason = getattr(error, "strerror", None) or error
        raise GlossatorError(
            f"{without_secrets(name)}: could not be written: {scrubbed(reason)}; {remedy}"
        ) from error


def refuse_to_replace(target: str, sources: Sequence[Source]) -> None:
    is_file = not is_remote(target) and os.path.isfile(target)  # noqa: PTH113
    for source in sources:
        with suppress(OSError):
            if source.name == without_secrets(target) or (
                is_file and _is_read_from(source, Path(target))
            ):
                raise UsageError(
                    f"-o {without_secrets(target)} is also an input; write to another file"
                )


def _is_read_from(source: Source, file: Path) -> bool:
    """A pipe doesn't say which file it carries, so there the content tells."""
    if not source.is_piped:
        return source.is_same_file(file)
    if source.content is None:
        return filecmp.cmp(file, source.address, shallow=False)
    return file.stat().st_size == len(source.content) > 0 and file.read_bytes() == source.content


@contextmanager
def whole_file(target: str) -> Iterator[IO[bytes]]:
    """A file that takes the target's place only if the block ends well.

    A device, a pipe or an open descriptor such as /dev/stdout is written to as it stands.
    """
    if is_remote(target):
        with _uploading(target) as file:
            yield file
    elif _names_descriptor(target) or (Path(target).exists() and not Path(target).is_file()):
        with Path(target).open("ab") as stream:
            yield stream
    else:
        with _replacing(Path(target).resolve()) as file:
            yield file


def _names_descriptor(target: str) -> bool:
    path = Path(target).absolute()
    for _ in range(_MOST_LINKS):
        if _DESCRIPTORS.fullmatch(path.parent.resolve().as_posix()):
            return True
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return False


@contextmanager
def _uploading(target: str) -> Iterator[IO[bytes]]:
    from tempfile import TemporaryDirectory, gettempdir

    system, key = file_system(target)
    with (
        writing_to(f"a draft in {gettempdir()}", OSError, "free some space there, or set TMPDIR"),
        TemporaryDirectory(prefix="glossator-") as folder,
    ):
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file
        with writing_to(target):
            system.put_file(str(draft), key)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.unfinished")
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

    def __str__(self) -> str:
        return without_secrets(self.address)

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

    def remove_drafts(self) -> None:
        for name in self.names():
            if _DRAFT.fullmatch(name.rpartition("/")[2]):
                self.remove(name)
