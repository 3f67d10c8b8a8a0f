"""One text, corrected in the caller's process."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from glossator.document import Document
from glossator.errors import UsageError
from glossator.explain.repair import changes
from glossator.readers.io.sources import find_sources
from glossator.render.corrected.edits import edited, edits_of

if TYPE_CHECKING:
    from glossator.explain.word_gloss import WordGloss
    from glossator.index.store import Index

Names: TypeAlias = "Iterable[str] | str | os.PathLike[str]"


def correct(
    text: str | Document,
    glosses: Iterable[WordGloss] | None = None,
    *,
    index: Index | None = None,
    names: Names = (),
    noise: str = "auto",
    sure: float | None = None,
) -> str:
    """The text with its garbled words put right, and nothing else changed.

    Given `glosses`, it puts in their readings and looks for no others. `names` is a list of
    names, or the path of a file with one on each line.
    """
    if not isinstance(text, str | Document):
        raise UsageError("correct takes a str or a Document; for a file, use correct_files")
    document = Document("", text) if isinstance(text, str) else text
    if glosses is not None:
        if index is not None or names or noise != "auto" or sure is not None:
            raise UsageError("glosses have their readings already; give no other option with them")
        return changes.correct(document.text, glosses)
    from glossator.explain.repair.corrector import Corrector

    corrector = Corrector(index, names=listed_names(names), noise=noise, sure=sure)
    return edited(document.text, edits_of(corrector.changes([document])[0]))


def listed_names(names: Names) -> tuple[str, ...]:
    if isinstance(names, str | os.PathLike):
        files = find_sources([names])
        names = [line for file in files for line in file.read_text().splitlines()]
    return tuple(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))
