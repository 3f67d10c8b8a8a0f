"""Where each corrected source goes: into a stream that it may share, or a mirrored folder."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import unquote, urlsplit

from glossator.batch.correcting.resuming import forget_groups
from glossator.batch.correcting.task import Piece
from glossator.batch.destinations import Folder, refuse_to_replace
from glossator.batch.locks import LOCK, locked
from glossator.errors import UsageError
from glossator.readers.io.addresses import is_remote, is_web, split_chain, without_secrets
from glossator.readers.io.sources import Source

_JOINABLE = ({".jsonl", ".ndjson"}, {".txt", ".text"})
# Endings that promise a format. Those of one set may stand for each other.
_ENDINGS = (
    {".html", ".htm", ".xhtml", ".hocr"},
    {".md", ".markdown", ".mdx"},
    {".jsonl", ".ndjson", ".json"},
    {".txt", ".text"},
    *({ending} for ending in (".srt", ".vtt", ".xml", ".csv", ".tsv", ".parquet", ".pdf", ".docx")),
)


def check_file(target: str, sources: Sequence[Source]) -> None:
    refuse_to_replace(target, [source for source in sources if not source.is_piped])
    shown, promised = without_secrets(target), Source(target).suffix
    endings = {source.suffix for source in sources}
    if len(sources) > 1 and not any(endings - {""} <= alike for alike in _JOINABLE):
        raise UsageError(f"these inputs can't share the file {shown}; give -o a FOLDER/")
    alike = next((alike for alike in _ENDINGS if promised in alike), None)
    if alike and (other := endings & set().union(*_ENDINGS) - alike):
        raise UsageError(
            f"-o {shown}: a {min(other)} file comes back in its own format; end the name in that"
        )


def mirrored(target: str, sources: Sequence[Source]) -> list[str]:
    """Each source's path within the folder: its own, below what all the inputs have in common."""
    if not is_remote(target) and os.path.isfile(target.rstrip("/")):  # noqa: PTH113
        raise UsageError(f"-o {target} is a file; name a folder, or leave out the slash")
    folder, paths = Folder.at(target), [_path(source) for source in sources]
    roots: dict[bool, list[list[str]]] = {}
    for source, path in zip(sources, paths, strict=True):
        root = path[: -len(PurePath(source.inner_path or "name").parts)]
        roots.setdefault(source.path is None, []).append(root)
        if source.is_listed and _lies_within(folder, source, root):
            raise UsageError(f"-o {folder} lies in a folder of inputs; name one outside it")
    shared = {kind: len(os.path.commonprefix(each)) for kind, each in roots.items()}  # noqa: RUF071
    names = ["/".join(p[shared[s.path is None] :]) for s, p in zip(sources, paths, strict=True)]
    inputs = {_identity(source.address): source for source in sources}
    written: dict[str, Source] = {}
    for name, source in zip(names, sources, strict=True):
        if same := inputs.get(_identity(f"{folder.address}/{name}")):
            raise UsageError(f"-o {folder} would replace the input {same.name}; name another")
        if (other := written.setdefault(name, source)).address != source.address:
            raise UsageError(f"{other.name} and {source.name} would both be {name}; do them apart")
    return names


@contextmanager
def held(target: str) -> Iterator[Folder]:
    """The folder, for this run alone. A run that ends well leaves only corrected files there."""
    folder = Folder.at(target)
    with ExitStack() as afterwards, locked(folder):
        afterwards.callback(_remove_lock, folder)
        folder.remove_drafts()
        yield folder
        forget_groups(folder)


def joined(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Sources that share a stream are in UTF-8 with no byte-order mark, each on a new line."""
    last = None
    for piece in pieces:
        content = piece.content
        if codecs.lookup(piece.encoding).name != "utf-8":
            content = content.decode(piece.encoding, "replace").encode()
        if last is None or last.place[0] != piece.place[0]:
            line_end = b"\n" if last and not last.content.endswith(b"\n") else b""
            content = line_end + content.removeprefix(codecs.BOM_UTF8)
        yield (last := piece._replace(content=content, encoding="utf-8"))


def _remove_lock(folder: Folder) -> None:
    if not is_remote(folder.address):
        lock = Path(folder.address, LOCK)
        with suppress(OSError):
            lock.unlink(missing_ok=True)
            lock.parent.rmdir()


def _path(source: Source) -> list[str]:
    if source.name == "-" or source.content is not None:
        raise UsageError(f"{source.name} has no name to take in a folder; give -o a file")
    if not is_remote(source.name):
        return list(Path(source.address).absolute().parts[1:])
    url = urlsplit(split_chain(source.name)[1])
    path = unquote(url.path) if is_web(source.name) else url.path
    path += "/index.html" if path.endswith("/") or not path else ""
    parts = f"{url.hostname or ''}/{path}".replace("\\", "/").split("/")
    return [part for part in parts if part not in ("", ".", "..")]


def _lies_within(folder: Folder, source: Source, root: list[str]) -> bool:
    """Whether the folder is in the one that was listed, where a rerun would read its files."""
    if source.path is None:
        return f"{folder}/".startswith(source.name.removesuffix(source.inner_path or ""))
    return Path(folder.address).is_relative_to(Path(Path(source.path).anchor, *root).resolve())


def _identity(address: str) -> object:
    """The same for every name of one file."""
    with suppress(OSError, ValueError):
        found = Path(address).stat()
        return found.st_dev, found.st_ino
    return without_secrets(address)
